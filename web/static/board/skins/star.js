// Chinese checkers: marbles in the holes of a six-pointed star.

import { INK, stone } from "../paint.js";
import { ORIGIN, area, disc, distance, outline, stroke, through, turned } from "../shapes.js";

/** @typedef {import("../shapes.js").Point} Point */

const BOARD = "#e4bc79";

/**
 * Path data for the triangle that holds a corner's holes.
 * @param {Point[]} points
 */
function triangle(points) {
  const tip = points.reduce((a, b) => (distance(a, ORIGIN) > distance(b, ORIGIN) ? a : b), ORIGIN);
  const feet = [...points].sort((a, b) => distance(b, tip) - distance(a, tip)).slice(0, 2);
  return `${through([tip, ...feet])}z`;
}

/** @returns {import("./index.js").Skin} */
export const star = () => ({
  name: "star",
  margin: [78, 78],
  round: true,
  trail: true,
  coordinates: {},
  piece: ({ side }, layout) => stone(layout.colour(side), 41),
  surface(layout) {
    const tip = { x: 0, y: Math.max(...layout.points.map(({ y }) => y)) };
    const rim = `${through([0, 1, 2, 3, 4, 5].map((i) => turned(tip, 60 * i)))}z`;
    // A corner takes the colour of whoever starts there, or else of whoever is bound for it.
    const tinted = [...layout.regions("target"), ...layout.regions("home")];
    return [
      area(rim, "#b98843", outline("#b98843", 156)),
      area(rim, BOARD, outline(BOARD, 140)),
      ...tinted.map(({ side, points }) =>
        area(triangle(points), layout.colour(side).light, outline(layout.colour(side).light, 84)),
      ),
      stroke(
        layout.lines().map(({ points }) => through(points)),
        INK,
        3,
        { opacity: 0.45 },
      ),
      ...layout.points.map((point) => disc(point, 22, "#6f4a1e", outline("#f6dfb0", 3))),
    ];
  },
});
