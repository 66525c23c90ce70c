// Aeroplane chess: four hangars, a ring of coloured cells, the flights across, and the home columns.

import { SHADOW } from "../paint.js";
import { ORIGIN, area, arrowhead, at, bearing, between, boxAround, disc, group, label } from "../shapes.js";
import { outline, rect, shift, square, stroke, through, transformed, turned } from "../shapes.js";

/** @typedef {import("../layout.js").Layout} Layout */

/** It points to the right. */
const PLANE = "M32 0q0-5-9-5H9L-7-30h-7l7 25h-13l-6-9h-5l3 14l-3 14h5l6-9h13l-7 25h7L9 5h14q9 0 9-5z";
const PAPER = "#fbf7ea";

/** @type {(degrees: number, fill: string, scale?: number) => SVGElement} */
const plane = (degrees, fill, scale = 1) => transformed(`rotate(${degrees}) scale(${scale})`, area(PLANE, fill));

/**
 * One colour's part of the board.
 * @param {Layout} layout
 * @param {number} side
 */
function quarter(layout, side) {
  const { light, main, dark } = layout.colour(side);
  /** @param {string} kind */
  const own = (kind) => layout.regions(kind).flatMap((region) => (region.side === side ? region.points : []));
  const [[goal = ORIGIN], [start = ORIGIN]] = [own("goal"), own("take-off")];
  const cells = [...own("colour"), ...own("home")];
  const wedge = [ORIGIN, ...[-45, 45].map((degrees) => between(ORIGIN, turned(goal, degrees), 1.5 * Math.SQRT2))];
  const runway = layout.lines("track").find((line) => line.side === side && line.points[0] === start);
  return group(
    rect(boxAround(own("base"), 84), main, { rx: 28 }),
    area(
      cells.map((point) => square(point)),
      main,
      { ...outline(PAPER, 4), "fill-opacity": 0.62 },
    ),
    area(`${through(wedge)}z`, main, outline(PAPER, 4)),
    ...own("base").map((point) => disc(point, 50, PAPER)),
    ...[...cells, goal].map((point) => disc(point, 33, PAPER)),
    label(goal, "★", 46, main),
    disc(start, 42, light, outline(main, 5)),
    at(start, plane(bearing(start, runway?.points[1] ?? ORIGIN), dark, 0.8)),
  );
}

/** @param {import("../layout.js").Figure} flight @param {Layout} layout */
function drawFlight({ side, points: [from = ORIGIN, to = ORIGIN] }, layout) {
  const { main, dark } = layout.colour(side);
  const tip = between(from, to, 0.91);
  return group(
    stroke(through([between(from, to, 0.1), between(from, to, 0.86)]), main, 9, { "stroke-dasharray": "16 20" }),
    arrowhead(from, tip, 36, main),
    at(from, plane(bearing(from, to), dark, 0.8)),
  );
}

/** @type {(description: import("../types.js").Description) => import("./index.js").Skin} */
export function aeroplane({ board }) {
  const parked = new Set(board?.regions?.flatMap(({ kind, cells = [] }) => (kind === "base" ? cells : [])));
  return {
    name: "aeroplane",
    margin: [66],
    round: true,
    trail: true,
    hint: () =>
      group(disc(ORIGIN, 56, "none", outline("#17202a", 17)), disc(ORIGIN, 56, "none", outline("#fff36b", 9))),
    // Planes in a base stand apart, in the middle of their hangar.
    arrange(point, cell) {
      if (!parked.has(cell)) return point;
      const corner = { x: Math.sign(point.x) * 650, y: Math.sign(point.y) * 650 };
      return shift(between(corner, point, 1.2), -Math.sign(point.x) * 44, -Math.sign(point.y) * 44);
    },
    surface(layout) {
      const ring = layout.lines("track").find(({ side }) => side === undefined)?.points ?? [];
      const flown = new Set(layout.lines("flight").map(({ points }) => points[0]));
      const ways = ring.slice(1).flatMap((to, i) => {
        const from = ring[i] ?? to;
        return flown.has(from)
          ? []
          : [at(from, stroke("M-5-10L6 0L-5 10", "#0000002e", 5, { transform: `rotate(${bearing(from, to)})` }))];
      });

      return [
        rect(layout.box, "#dcecf5", { rx: 24 }),
        stroke(through(ring), "#9db6c6", 40),
        ...layout.regions("base").map(({ side = 0 }) => quarter(layout, side)),
        ...ways,
        ...layout.lines("flight").map((flight) => drawFlight(flight, layout)),
      ];
    },
    piece(piece, layout) {
      const { main, dark, ink } = layout.colour(piece.side);
      return group(
        disc({ x: 2, y: 5 }, 46, SHADOW),
        disc(ORIGIN, 45, "#fff", outline("#17202a", 4)),
        disc(ORIGIN, 39, main),
        plane(-45, ink),
        disc({ x: 30, y: 30 }, 16, "#fff", outline(dark, 2)),
        label({ x: 30, y: 30 }, layout.label(piece), 25, "#222", { class: "board-bold" }),
      );
    },
    button: (key, layout, moved) =>
      moved && layout.kinds.has(key) ? { piece: { code: key, side: moved.side } } : undefined,
  };
}
