// An action in the making: follows clicks through a turn's inputs until they spell one.

import { cellSet } from "./scene.js";

/** @typedef {import("./types.js").Piece} Piece */

/**
 * @typedef {object} Button
 * @property {string} key What it adds to the action, or the name of what it does.
 * @property {string} [action]
 * @property {boolean} [main] It is the expected next step.
 */

/**
 * How a half-made action looks.
 * @typedef {object} Sketch
 * @property {import("./scene.js").Pieces} pieces
 * @property {Set<number>} targets The cells that may be chosen next.
 * @property {number[]} [hints] Those of them to point out.
 * @property {number[]} [selected]
 * @property {number[]} [ghosts] Where pieces will be put.
 * @property {Set<number>} [marked] Picked, where any number may be. It stands in for the skin's mark.
 * @property {Set<number>} [barred] Pieces to fade, since they may not be chosen.
 * @property {Button[]} [buttons]
 * @property {Button[]} [choices] Actions that the same clicks spell, such as promotions.
 * @property {string} [prompt] The key of a string.
 */

/**
 * An Input, unpacked.
 * @typedef {object} Route
 * @property {string} key
 * @property {string} piece
 * @property {number[]} after
 * @property {Set<number>} cells
 * @property {number} min
 * @property {number} max
 * @property {(picks: number[]) => string} spell
 */

/**
 * @param {import("./types.js").Input} input
 * @param {string[]} names
 * @returns {Route}
 */
function routeOf({ prefix = "", afterCells = [], piece = "", cells, minPicks = 0, maxPicks = 0, suffix = "" }, names) {
  return {
    key: afterCells.reduce((text, cell) => text.replace(names[cell] ?? "", ""), prefix) + suffix,
    piece,
    after: afterCells,
    cells: cellSet(cells),
    min: minPicks,
    max: maxPicks,
    spell: (picks) => prefix + picks.map((cell) => names[cell]).join(",") + suffix,
  };
}

export class Picker {
  /** @type {number[]} */
  #clicks = [];
  #routes;
  /** The code of the piece in hand that is selected. */
  held = "";

  /**
   * @param {import("./types.js").Input[]} inputs
   * @param {import("./scene.js").Scene} scene
   */
  constructor(inputs, scene) {
    this.scene = scene;
    this.#routes = inputs.map((input) => routeOf(input, scene.layout.names));
    /** The input of which any number of cells may be picked. */
    this.marking = this.#routes.find(({ min, max, after }) => min < max && after.length === 0);
    const proposed = scene.marks.get(scene.layout.skin.marking?.mark ?? "") ?? [];
    if (this.marking) this.#clicks = [...proposed];
  }

  /** The routes that the clicks so far are on. */
  #open() {
    return this.#routes.filter(
      ({ piece, after, cells, max }) =>
        piece === this.held &&
        this.#clicks.length <= after.length + max &&
        this.#clicks.every((cell, i) => (i < after.length ? after[i] === cell : cells.has(cell))),
    );
  }

  #targets() {
    const count = this.#clicks.length;
    const next = this.#open().flatMap(({ after, cells, max }) =>
      count < after.length ? after.slice(count, count + 1) : count < after.length + max ? [...cells] : [],
    );
    return new Set(this.marking ? this.marking.cells : next.filter((cell) => !this.#clicks.includes(cell)));
  }

  /** @returns {Button[]} */
  #spelt() {
    return this.#open()
      .filter(({ after, min }) => this.#clicks.length >= after.length + min)
      .map(({ key, after, spell }) => ({ key, action: spell(this.#clicks.slice(after.length)) }));
  }

  /**
   * Whether a piece may be picked up from a cell.
   * @param {number | undefined} cell
   */
  lifts(cell) {
    return this.scene.on(cell).length > 0 && this.#routes.some(({ after }) => after[0] === cell);
  }

  /**
   * Whether choosing a cell would put a new piece on it.
   * @param {number} cell
   */
  places(cell) {
    return this.scene.on(cell).length === 0 && !this.lifts(this.#clicks[0]) && this.#targets().has(cell);
  }

  /**
   * Whether choosing a cell could send the action.
   * @param {number} cell
   */
  ends(cell) {
    return (
      !this.marking &&
      this.#open().some(({ after, cells, max }) => this.#clicks.length + 1 === after.length + max && cells.has(cell))
    );
  }

  /** @param {string} code */
  drops(code) {
    return this.#routes.some(({ piece }) => piece === code);
  }

  /** @param {string} code A piece in hand, to take up or put back. */
  hold(code) {
    this.#clicks = [];
    this.held = this.held === code ? "" : code;
  }

  /**
   * @param {number} cell
   * @returns {string | undefined} The action, if this completes it.
   */
  choose(cell) {
    const targets = this.#targets();
    if (this.marking) {
      if (targets.has(cell)) this.#toggle(cell);
    } else if (targets.has(cell)) {
      this.#clicks.push(cell);
      const [only, another] = this.#spelt();
      if (!another && this.#targets().size === 0) return only?.action;
    } else if (this.#clicks.includes(cell)) {
      this.#clicks.length = this.#clicks.indexOf(cell);
    } else if (this.held || targets.size === 0 || (this.#clicks.length === 1 && this.lifts(this.#clicks[0]))) {
      this.cancel();
      if (this.lifts(cell)) this.#clicks = [cell];
    }
    return undefined;
  }

  /** @param {number} cell */
  #toggle(cell) {
    const together = this.scene.layout.skin.marking?.group(this.scene, cell) ?? [cell];
    const others = this.#clicks.filter((other) => !together.includes(other));
    this.#clicks = this.#clicks.includes(cell) ? others : [...others, ...together];
  }

  /** Forgets the clicks, and tells whether there were any. */
  cancel() {
    const begun = this.#clicks.length > 0 || this.held !== "";
    this.#clicks = [];
    this.held = "";
    return begun;
  }

  /** @returns {Sketch} */
  sketch() {
    const { scene } = this;
    const [clicks, targets, spelt] = [this.#clicks, this.#targets(), this.#spelt()];
    const plain = { pieces: scene.pieces, targets };
    if (this.marking) {
      const others = this.#routes.filter(({ max }) => max === 0).map(({ key, spell }) => ({ key, action: spell([]) }));
      const buttons = [...others, { key: this.marking.key, action: this.marking.spell(clicks), main: true }];
      return { ...plain, marked: new Set(clicks), buttons, prompt: "prompt.mark" };
    }
    const [from, to] = clicks;
    if (from === undefined) return { ...plain, ...this.#opening(targets, spelt) };

    const moving = this.lifts(from);
    const removing = (!moving || to !== undefined) && [...targets].some((cell) => scene.on(cell).length > 0);
    const pieces = new Map(scene.pieces);
    if (moving && to !== undefined) pieces.set(to, scene.on(from)).delete(from);
    return {
      pieces,
      targets,
      hints: moving || removing ? [...targets] : [],
      selected: moving ? [...clicks] : [],
      ghosts: moving ? [] : clicks.filter((cell) => scene.on(cell).length === 0),
      choices: targets.size === 0 && spelt.length > 1 ? spelt : [],
      buttons: targets.size > 0 && (!moving || removing) ? [...spelt, { key: "cancel" }] : [],
      prompt: removing ? "prompt.remove" : moving || targets.size === 0 ? "" : "prompt.next",
    };
  }

  /**
   * Before the first click. Where most of the board may be played, dots would only hide it.
   * @param {Set<number>} targets
   * @param {Button[]} spelt
   * @returns {Partial<Sketch>}
   */
  #opening(targets, spelt) {
    const { layout, pieces } = this.scene;
    const buttons = spelt.map((button) => ({ ...button, main: this.#routes.length === 1 }));
    if (targets.size > 0 && this.#routes.every(({ max }) => max === 0)) {
      return { buttons, hints: [...targets], prompt: "prompt.piece" };
    }
    const empty = [...targets].filter((cell) => !pieces.has(cell));
    const few = empty.length * 4 < layout.names.length - pieces.size;
    return { buttons, hints: this.held || few || layout.skin.hints ? empty : [] };
  }
}
