// Chess. The pieces are paths, since fonts draw them unevenly or as emoji.

import { area, outline, rect, square, stroke, transformed } from "../shapes.js";
import { plainPiece } from "./plain.js";

/** @type {(x: number, y: number, r: number) => string} */
const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

/** @type {(y: number, width: number) => string} */
const collar = (y, width) => `M${50 - width / 2} ${y}h${width}a3.5 3.5 0 0 1 0 7h${-width}a3.5 3.5 0 0 1 0-7z`;

const BASE = "M23 89v-5q0-6 7-6h40q7 0 7 6v5z";

/**
 * In a square of 100: the shapes from back to front, and the lines cut into them.
 * @type {Record<string, {shapes: string[], cuts: string} | undefined>}
 */
const MEN = {
  p: {
    shapes: [
      "M34 79C42 70 44 60 44 51H56C56 60 58 70 66 79z",
      ball(50, 34, 12),
      collar(45, 22),
      "M28 89v-4q0-7 7-7h30q7 0 7 7v4z",
    ],
    cuts: "",
  },
  r: {
    shapes: ["M32 78L36 40H64L68 78z", "M28 17h10v8h7v-8h10v8h7v-8h10v16l-8 8H36l-8-8z", BASE],
    cuts: "M38 41H62M34 78H66",
  },
  n: {
    shapes: [
      "M31 78C31 66 43 61 48 48C43 52 38 52 34 56C31 61 27 62 24 59C19 58 16 54 18 49C22 42 27 35 30 28C32 24 35 22 38 21L39 10L48 19C69 19 77 43 72 78z",
      BASE,
    ],
    cuts: "M38 32l-2 3M24 51l-.5 1M55 27C64 34 67 50 66 68M34 78H68",
  },
  b: {
    shapes: [
      "M33 78C41 72 42 66 42 62H58C58 66 59 72 67 78z",
      "M50 19C62 28 69 38 67 47C66 53 62 57 60 58H40C38 57 34 53 33 47C31 38 38 28 50 19z",
      ball(50, 14, 5),
      collar(57, 26),
      BASE,
    ],
    cuts: "M50 33v16M43 40h14M40 57H60M35 78H65",
  },
  q: {
    shapes: [
      "M30 78L32 66L16 31L34 50L32 22L44 47L50 18L56 47L68 22L66 50L84 31L68 66L70 78z",
      ball(15, 28, 5) + ball(32, 19, 5) + ball(50, 15, 5) + ball(68, 19, 5) + ball(85, 28, 5),
      BASE,
    ],
    cuts: "M34 67Q50 62 66 67M33 78H67",
  },
  k: {
    shapes: [
      "M47 7h6v6h6v6h-6v11h-6V19h-6v-6h6z",
      "M50 27C61 27 62 40 50 58C38 40 39 27 50 27z",
      "M31 78L32 66C19 57 13 46 20 38C28 30 43 35 50 50C57 35 72 30 80 38C87 46 81 57 68 66L69 78z",
      BASE,
    ],
    cuts: "M50 51V63M34 67Q50 62 66 67M33 78H67",
  },
};

/** @returns {import("./index.js").Skin} */
export const chess = () => ({
  name: "chess",
  margin: [80],
  trays: true,
  coordinates: { shown: true, ink: "#f0dfc0", size: 20, inset: 15 },
  surface: (layout) => [
    rect(layout.box, "#5a3d28", { rx: 10 }),
    area(
      layout.points.map((point) => square(point)),
      "#efdcb8",
    ),
    area(
      layout.pointsIn("dark").map((point) => square(point)),
      "#b48860",
    ),
  ],
  piece(piece, layout) {
    const man = MEN[piece.code?.toLowerCase() ?? ""];
    if (!man) return plainPiece(piece, layout);
    const [body, cut] = piece.side ? ["#2e2c2b", "#dcd6cc"] : ["#fdfbf5", "#151413"];
    const shapes = man.shapes.map((shape) => area(shape, body, outline("#151413", 3)));
    return transformed("translate(-50 -49)", ...shapes, stroke(man.cuts, cut, 2.6));
  },
  button: (key, _, moved) =>
    MEN[key] && moved ? { piece: { code: moved.side ? key : key.toUpperCase(), side: moved.side } } : undefined,
});
