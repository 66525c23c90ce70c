"use strict";
const slider = document.getElementById("ply");
const selector = document.getElementById("selector");
const viewpoints = Array.from(document.querySelectorAll("section"), (section) => {
  const marks = [];
  for (const mark of section.querySelectorAll("[data-mark]")) {
    mark.classList.add("off");
    marks[mark.dataset.mark] = mark;
  }
  const rows = Array.from(section.querySelectorAll("li"));
  rows.forEach((row, ply) => row.querySelector("button").addEventListener("click", () => show(ply)));
  return { section, marks, rows, steps: JSON.parse(section.dataset.steps), ply: -1 };
});

function show(wanted) {
  slider.value = wanted;
  const ply = Number(slider.value);
  const shown = viewpoints[selector.selectedIndex];
  for (const viewpoint of viewpoints) viewpoint.section.hidden = viewpoint !== shown;
  shown.rows[shown.ply]?.removeAttribute("aria-current");
  // A step is its own undoing.
  while (shown.ply !== ply) {
    const step = shown.steps[shown.ply < ply ? ++shown.ply : shown.ply--];
    for (const mark of step) shown.marks[mark].classList.toggle("off");
  }
  shown.rows[ply].setAttribute("aria-current", "step");
  shown.rows[ply].scrollIntoView({ block: "nearest" });
}

const move = (plies) => show(Number(slider.value) + plies);
document.getElementById("back").addEventListener("click", () => move(-1));
document.getElementById("on").addEventListener("click", () => move(1));
slider.addEventListener("input", () => move(0));
selector.addEventListener("change", () => move(0));
document.addEventListener("keydown", (event) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1, Home: -slider.max, End: Number(slider.max) }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "v") selector.selectedIndex = (selector.selectedIndex + 1) % viewpoints.length;
  else if (plies === undefined) return;
  event.preventDefault();
  move(plies ?? 0);
});
move(0);
