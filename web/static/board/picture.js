// The SVG drawing of a board, in layers.

import { drawCoordinates } from "./coordinates.js";
import { fill, set, svg } from "./dom.js";
import { UNKNOWN } from "./layout.js";
import { drawFog, drawHint, drawLastMove, drawLastStones, drawMark, drawSelected } from "./marks.js";
import { DIM } from "./paint.js";
import { at, shift, transformed, turned } from "./shapes.js";

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./shapes.js").Point} Point */
/** @typedef {import("./types.js").Piece} Piece */

/**
 * A piece, centred on the origin.
 * @param {Layout} layout
 * @param {Piece} piece
 */
export const drawPiece = (layout, piece, draw = layout.skin.piece) =>
  svg("g", piece.wasHidden ? { class: "board-was-hidden", filter: DIM } : {}, draw(piece, layout));

export class Picture {
  #surface = svg("g");
  #coordinates = svg("g", { class: "board-coordinates" });
  #position = svg("g");
  #pointer = svg("g");
  /** @type {Map<Piece, SVGElement>} */
  #drawn = new Map();

  constructor() {
    const layers = svg("g", { "aria-hidden": "true" }, this.#surface, this.#coordinates, this.#position, this.#pointer);
    this.element = svg("svg", { class: "board-picture" }, layers);
  }

  /** @param {Layout} layout */
  drawSurface(layout) {
    const { x, y, width, height } = layout.box;
    set(this.element, { viewBox: `${x} ${y} ${width} ${height}` });
    fill(this.#surface, layout.skin.surface(layout));
  }

  /**
   * @param {Layout} layout
   * @param {boolean} shown
   */
  drawCoordinates(layout, shown) {
    fill(this.#coordinates, shown ? drawCoordinates(layout) : (layout.skin.legend?.(layout) ?? []));
  }

  /**
   * @param {Scene} scene
   * @param {import("./picker.js").Sketch} sketch
   * @param {Piece} ghost What the seat to act would put down.
   */
  drawPosition(scene, { pieces, selected = [], hints = [], ghosts = [], marked, barred }, ghost) {
    const { layout } = scene;
    const marks = new Map(scene.marks);
    if (marked) marks.set(layout.skin.marking?.mark ?? "", marked);
    const faded = marks.get(layout.skin.marking?.mark ?? "");
    this.#drawn.clear();
    fill(this.#position, [
      ...drawFog(scene),
      ...drawLastMove(scene),
      ...selected.map((cell) => drawSelected(layout, cell)),
      ...[...pieces].map(([cell, stack]) =>
        set(at(layout.point(cell), ...this.#stack(layout, stack)), {
          opacity: faded?.has(cell) ? 0.5 : undefined,
          filter: barred?.has(cell) ? DIM : undefined,
        }),
      ),
      ...drawLastStones(scene),
      ...[...marks].flatMap(([name, cells]) => [...cells].map((cell) => drawMark(layout, name, cell))),
      ...ghosts.map((cell) => drawGhost(layout, cell, ghost)),
      ...hints.map((cell) => drawHint(layout, cell, pieces.has(cell))),
    ]);
  }

  /**
   * Pieces that share a cell shrink and stand round its centre, unless the skin draws them as one.
   * @param {Layout} layout
   * @param {Piece[]} stack
   */
  #stack(layout, stack) {
    const pieces = layout.skin.merge?.(stack) ?? stack;
    return pieces.map((piece, i) => {
      const drawn = drawPiece(layout, piece);
      this.#drawn.set(piece, drawn);
      if (pieces.length === 1) return drawn;
      const { x, y } = turned({ x: -19, y: -19 }, (360 * i) / pieces.length);
      return transformed(`translate(${x} ${y}) scale(0.66)`, drawn);
    });
  }

  /** @param {SVGElement} [follower] What goes with the pointer. */
  follow(follower) {
    fill(this.#pointer, [follower]);
  }

  /**
   * Slides the piece that the last ply moved along its path.
   * @param {Scene} before
   * @param {Scene} scene
   */
  slide(before, { layout, last, pieces }) {
    const path = last?.path ?? [];
    if (path.length < 2 || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const end = path.at(-1) ?? 0;
    const left = before.on(path[0]);
    const arrived = (pieces.get(end) ?? []).filter(({ side }) => left.some((piece) => piece.side === side));
    const mover = arrived.find(({ code }) => left.some((piece) => [code, UNKNOWN].includes(piece.code))) ?? arrived[0];
    const { x, y } = layout.point(end);
    const frames = path
      .map((cell) => shift(layout.point(cell), -x, -y))
      .map((offset) => ({ transform: `translate(${offset.x}px, ${offset.y}px)` }));
    const duration = Math.min(80 + 100 * (path.length - 1), 800);
    if (mover) this.#drawn.get(mover)?.animate(frames, { duration, easing: "ease-out" });
  }
}

/**
 * @param {Layout} layout
 * @param {number} cell
 * @param {Piece} piece
 */
export const drawGhost = (layout, cell, piece) =>
  set(at(layout.point(cell), drawPiece(layout, piece)), { "data-ghost": layout.names[cell], opacity: 0.55 });
