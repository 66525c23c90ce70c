// For a game that no skin knows: the catalogue's cells, lines, regions and labels as they come.

import { cellShape } from "../marks.js";
import { INK, SHADOW } from "../paint.js";
import { ORIGIN, disc, group, label, outline, rect, stroke, through } from "../shapes.js";

/** @type {import("./index.js").Skin["piece"]} */
export function plainPiece(piece, layout) {
  const [{ main, dark, ink }, text] = [layout.colour(piece.side), layout.label(piece)];
  return group(
    disc({ x: 1, y: 3 }, 42, SHADOW),
    disc(ORIGIN, 41, main, outline(dark, 3)),
    label(ORIGIN, text, text.length > 1 ? 34 : 50, ink),
  );
}

/** @returns {import("./index.js").Skin} */
export const plain = () => ({
  name: "plain",
  margin: [90],
  coordinates: { shown: true, ink: INK },
  trail: true,
  piece: plainPiece,
  surface(layout) {
    const points = layout.description.board?.shape === "CELL_SHAPE_POINT";
    return [
      rect(layout.box, "#ece2cc", { rx: 12 }),
      ...layout
        .regions()
        .flatMap(({ side, cells }) =>
          cells.map((cell) => cellShape(layout, cell, layout.colour(side).main, { opacity: 0.25 })),
        ),
      ...layout.points.map((point, cell) =>
        points ? disc(point, 7, INK) : cellShape(layout, cell, "none", outline(INK, 2)),
      ),
      ...layout
        .lines()
        .map(({ side, points }) => stroke(through(points), side === undefined ? INK : layout.colour(side).dark, 3)),
    ];
  },
});
