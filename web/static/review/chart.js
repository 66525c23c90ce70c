// How long each action took, as bars.

import { t } from "../i18n/index.js";
import { h, svg } from "../ui/dom.js";
import { span } from "../ui/words.js";

/** @import {ReviewedPlyJson} from "#api" */

const HEIGHT = 100;
/** A short game's bars are no wider than if it had this many. */
const FEWEST_COLUMNS = 20;

/**
 * With two seats, the first's bars rise and the second's hang, so that colour is not all that tells them apart.
 * @param {ReviewedPlyJson[]} plies
 * @param {{name: string, colour: string}[]} seats
 * @param {(position: number) => void} onPick
 */
export function createChart(plies, seats, onPick) {
  const longestMs = plies.reduce((most, { thinkMs = 0 }) => Math.max(most, thinkMs), 0);
  if (!longestMs) return undefined;
  const columns = Math.max(plies.length, FEWEST_COLUMNS);
  const base = seats.length === 2 ? HEIGHT / 2 : HEIGHT;
  const paths = seats.map(() => "");
  const totals = seats.map(() => 0);
  plies.forEach(({ ply: { seat = 0 } = {}, thinkMs = 0 }, index) => {
    const length = Math.max(1, (thinkMs / longestMs) * (base - 2)) * (base < HEIGHT && seat === 1 ? 1 : -1);
    paths[seat] += `M${index + 0.1} ${base}v${length.toFixed(1)}h0.8V${base}z`;
    totals[seat] += thinkMs;
  });
  const cursor = svg("rect", { class: "cursor", width: 1, height: HEIGHT });
  const label = t("review.longest", { span: span(longestMs) });
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${columns} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": label },
    cursor,
    svg("path", { class: "axis", d: `M0 ${base}H${columns}` }),
    ...paths.map((d, seat) => svg("path", { class: "bars", d, "data-colour": seats[seat].colour })),
  );
  picture.addEventListener("click", ({ clientX }) => {
    const { left, width } = picture.getBoundingClientRect();
    onPick(Math.floor(((clientX - left) / width) * columns) + 1);
  });
  const legend = seats.map(({ name, colour }, seat) =>
    h("li", {}, h("span", { class: "dot", "data-colour": colour }), t("pair", { name, value: span(totals[seat]) })),
  );
  return {
    element: h(
      "figure",
      { class: "chart" },
      h("figcaption", {}, h("b", {}, t("review.thinkTime")), h("small", {}, label)),
      picture,
      h("ul", {}, ...legend),
    ),
    /** @param {number} position */
    mark: (position) => cursor.setAttribute("x", String(position - 1)),
  };
}
