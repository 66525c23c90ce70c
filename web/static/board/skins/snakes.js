// Snakes and ladders: a hundred numbered squares, and whichever snakes and ladders the game was given.

import { SHADOW } from "../paint.js";
import { ORIGIN, area, bearing, disc, distance, label, outline, rect, shift } from "../shapes.js";
import { square, stroke, through, transformed } from "../shapes.js";

/** @typedef {import("../shapes.js").Point} Point */

const SQUARES = ["#fdf3d3", "#d6ebd0", "#fbdcc8", "#d5e6f5"];
const SCALES = ["#3d9a4c", "#c8508f", "#7e5bc4", "#1f97a0", "#dd7426"];

/**
 * Draws along the x axis, from one point toward another.
 * @type {(points: Point[], draw: (length: number) => SVGElement[]) => SVGElement}
 */
const along = ([from = ORIGIN, to = ORIGIN], draw) =>
  transformed(`translate(${from.x} ${from.y}) rotate(${bearing(from, to)})`, ...draw(distance(from, to)));

/** @param {number} length */
function ladder(length) {
  const count = Math.max(2, Math.round(length / 32));
  const rungs = Array.from({ length: count }, (_, i) => `M${((i + 0.5) * length) / count}-14v28`);
  const parts = [...rungs, `M0-14H${length}M0 14H${length}`];
  return [stroke(parts, "#5d3a14", 8), stroke(parts, "#d19a4e", 4.5)];
}

/**
 * @param {number} length
 * @param {string} colour
 */
function snake(length, colour) {
  const [steps, bends] = [Math.ceil(length / 8), Math.max(2, Math.round(length / 110))];
  const spine = Array.from({ length: steps + 1 }, (_, i) => {
    const share = i / steps;
    return {
      x: share * length,
      y: 20 * Math.sin(share * bends * Math.PI) * Math.min(1, share * 6),
      girth: 12 * Math.min(1, 2.2 * (1.02 - share)),
    };
  });
  /** @param {number} side */
  const flank = (side) => spine.map((point) => shift(point, 0, side * point.girth));
  return [
    stroke("M-18 0h-12l-7-5m7 5l-7 5", "#d3261b", 3),
    area(`${through([...flank(1), ...flank(-1).reverse()])}z`, colour, outline("#00000080", 2)),
    stroke(through(spine.slice(0, -4)), "#fff7c9", 5, { "stroke-dasharray": "2 15" }),
    area("M-22 0C-22-12-4-19 8-16C22-13 22 13 8 16C-4 19-22 12-22 0z", colour, outline("#00000080", 2)),
    ...[-8, 8].flatMap((y) => [disc({ x: -3, y }, 5, "#fff"), disc({ x: -4, y }, 2.5, "#111")]),
  ];
}

const PAWN = "M-27 38C-27 22-12 16-9-6A19 19 0 1 1 9-6C12 16 27 22 27 38Q0 46-27 38z";

/** @returns {import("./index.js").Skin} */
export const snakes = () => ({
  name: "snakes",
  margin: [64],
  fixed: true,
  surface: (layout) => [
    rect(layout.box, "#7a4a25", { rx: 14 }),
    ...SQUARES.map((fill, i) =>
      area(
        layout.points.filter((_, cell) => cell % SQUARES.length === i).map((point) => square(point)),
        fill,
      ),
    ),
    area(
      [...layout.pointsIn("start"), ...layout.pointsIn("goal")].map((point) => square(point)),
      "#ffd75e",
    ),
    stroke(
      layout.points.map((point) => square(point)),
      "#7a4a2566",
      1.5,
    ),
    ...layout.pointsIn("goal").map((point) => label(shift(point, 6, 12), "★", 60, "#c9860a")),
    ...layout.lines("ladder").map(({ points }) => along(points, ladder)),
    ...layout
      .lines("snake")
      .map(({ points }, i) => along(points, (length) => snake(length, SCALES[i % SCALES.length] ?? ""))),
    ...layout.names.map((name, cell) =>
      label(shift(layout.point(cell), -45, -33), name, 25, "#43301a", {
        "text-anchor": "start",
        class: "board-bold",
        "paint-order": "stroke",
        ...outline("#ffffffcc", 4),
      }),
    ),
  ],
  piece({ side }, layout) {
    const { gloss, dark } = layout.colour(side);
    return transformed(
      "translate(11 6) scale(.88)",
      area(PAWN, SHADOW, { transform: "translate(4 4)" }),
      stroke(PAWN, "#fff", 9),
      area(PAWN, gloss, outline(dark, 3)),
    );
  },
  phase: ({ layout, facts }) =>
    facts.get("phase") === "opening"
      ? layout.say("opening-rolls", facts.get("opening")?.replaceAll(",", " · ") ?? "")
      : "",
});
