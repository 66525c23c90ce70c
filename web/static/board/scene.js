// A view, unpacked for drawing.

/** @typedef {import("./types.js").Piece} Piece */
/** @typedef {Map<number, Piece[]>} Pieces */

/**
 * The cells of a bitmap in base64, in ascending order.
 * @param {string} [bitmap]
 * @returns {Set<number>}
 */
export function cellSet(bitmap = "") {
  const bytes = atob(bitmap);
  const cells = new Set();
  for (let cell = 0; cell < bytes.length * 8; cell++) {
    if (bytes.charCodeAt(cell >> 3) & (1 << (cell & 7))) cells.add(cell);
  }
  return cells;
}

export class Scene {
  /**
   * @param {import("./layout.js").Layout} layout
   * @param {import("./types.js").View} view
   */
  constructor(layout, view) {
    this.layout = layout;
    /** @type {Pieces} */
    this.pieces = new Map();
    for (const { cell = 0, piece = {} } of view.pieces ?? []) this.pieces.set(cell, [...this.on(cell), piece]);
    this.fog = cellSet(view.fog);
    this.marks = new Map(view.surroundings?.marks?.map(({ name = "", cells }) => [name, cellSet(cells)]));
    this.facts = new Map(view.surroundings?.facts?.map(({ name = "", value = "" }) => [name, value]));
    this.trays = view.surroundings?.trays ?? [];
    /** The side of each seat; empty while colours are undecided. */
    this.sides = view.surroundings?.sides ?? [];
    this.seq = view.table?.seq ?? NaN;
    this.plies = view.history?.length ?? 0;
    this.last = view.history?.at(-1);
    this.lastFacts = new Map(this.last?.facts?.map(({ name = "", value = "" }) => [name, value]));
    /** @type {number[]} Where an unseen move took a piece. */
    this.fallen = [];
    /** It is one ply on from the scene that was shown before it. */
    this.follows = false;
  }

  /**
   * Works out what only the scene before can tell. A capture out of the fog has no path, but a piece is missing.
   * @param {Scene} before
   */
  compare(before) {
    const samePly = this.plies === before.plies && JSON.stringify(this.last) === JSON.stringify(before.last);
    this.follows = this.seq === before.seq + 1 && this.plies >= before.plies && !samePly;
    if (samePly && this.pieces.size === before.pieces.size) this.fallen = before.fallen;
    if (!this.follows || this.last?.path || !this.lastFacts.has("captured")) return;
    const mover = this.sides[this.last?.seat ?? 0];
    /** @type {(scene: Scene, cell: number) => boolean} */
    const holdsPrey = (scene, cell) => scene.on(cell).some(({ side }) => side !== mover);
    this.fallen = [...before.pieces.keys()].filter((cell) => holdsPrey(before, cell) && !holdsPrey(this, cell));
  }

  /** @param {number | undefined} cell */
  on(cell) {
    return this.pieces.get(cell ?? -1) ?? [];
  }

  /** @param {number} [seat] */
  seatName(seat = 0) {
    return this.layout.sideName(this.sides[seat]);
  }

  /**
   * The cells that a fact of the last ply names.
   * @param {string} fact
   */
  cellsNamedBy(fact) {
    const names = this.lastFacts.get(fact)?.split(",") ?? [];
    return names.map((name) => this.layout.names.indexOf(name)).filter((cell) => cell >= 0);
  }
}
