// The editor for an input with a stock: it starts from a legal deployment, and every swap keeps it legal.

import { cellSet } from "./scene.js";

export class Deployment {
  /**
   * The code on each cell.
   * @type {Map<number, string>}
   */
  #placed = new Map();
  /** @type {number | undefined} */
  #selected;

  /**
   * @param {import("./types.js").Input} input
   * @param {import("./types.js").Input[]} buttons The turn's other inputs.
   * @param {import("./scene.js").Scene} scene
   * @param {number} seat
   */
  constructor(input, buttons, scene, seat) {
    this.scene = scene;
    this.seat = seat;
    this.prefix = input.prefix ?? "";
    this.cells = cellSet(input.cells);
    this.stock = new Map(
      input.stock?.map(({ piece = "", count = 0, cells }) => [piece, { count, cells: cellSet(cells) }]),
    );
    this.others = buttons.map(({ prefix = "" }) => ({ key: prefix, action: prefix }));
    this.shuffle();
  }

  shuffle() {
    this.cancel();
    this.#placed.clear();
    for (const [code, { count, cells }] of this.stock) {
      const free = [...cells].filter((cell) => !this.#placed.has(cell));
      // An opponent must not be able to work out the shuffle.
      for (const random of crypto.getRandomValues(new Uint32Array(count))) {
        for (const cell of free.splice(random % free.length, 1)) this.#placed.set(cell, code);
      }
    }
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #mayGo(from, to) {
    return this.stock.get(this.#placed.get(from) ?? "")?.cells.has(to) ?? false;
  }

  #targets() {
    const from = this.#selected;
    if (from === undefined) return this.cells;
    return new Set([...this.cells].filter((to) => to !== from && this.#mayGo(from, to) && this.#mayGo(to, from)));
  }

  /** @param {number} cell */
  lifts(cell) {
    return this.cells.has(cell);
  }

  /** @param {number} cell */
  choose(cell) {
    const from = this.#selected;
    if (from !== undefined && this.#targets().has(cell)) {
      const [moved = "", displaced = ""] = [this.#placed.get(from), this.#placed.get(cell)];
      this.#placed.set(cell, moved).set(from, displaced);
      this.cancel();
    } else {
      this.#selected = cell !== from && this.lifts(cell) ? cell : undefined;
    }
    return undefined;
  }

  /** Puts down the selected piece, and tells whether there was one. */
  cancel() {
    const begun = this.#selected !== undefined;
    this.#selected = undefined;
    return begun;
  }

  /** @returns {import("./picker.js").Sketch} */
  sketch() {
    const pieces = new Map(this.scene.pieces);
    for (const [cell, code] of this.#placed) pieces.set(cell, [{ code, side: this.scene.sides[this.seat] }]);
    const action = this.prefix + [...this.cells].map((cell) => this.#placed.get(cell)).join("");
    const targets = this.#targets();
    return {
      pieces,
      targets,
      selected: [...this.cells].filter((cell) => cell === this.#selected),
      barred: new Set([...this.cells].filter((cell) => cell !== this.#selected && !targets.has(cell))),
      buttons: [...this.others, { key: "shuffle" }, { key: "ready", action, main: true }],
      prompt: "prompt.deploy",
    };
  }
}
