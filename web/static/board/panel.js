// The elements round the picture of a board that is played on or watched.

import { drawDie, drawTrays, noteOn, pieceIcon } from "./beside.js";
import { fill, html, set } from "./dom.js";

/** @typedef {import("./picker.js").Button} Button */
/** @typedef {import("./picker.js").Sketch} Sketch */
/** @typedef {import("./scene.js").Scene} Scene */

export class Panel {
  #far = html("div", { class: "board-trays" });
  #near = html("div", { class: "board-trays" });
  #chooser = html("div", { class: "board-chooser", role: "group", hidden: "" });
  #die = html("span", { class: "board-dice" });
  #note = html("span", { class: "board-note", role: "status" });
  #buttons = html("span", { class: "board-buttons" });

  /** @type {Scene | undefined} */
  #shown;

  /**
   * @param {Element} picture
   * @param {HTMLElement | undefined} toggle The switch for coordinates.
   * @param {(button: Button) => void} press
   */
  constructor(picture, toggle, press) {
    this.press = press;
    this.element = html(
      "div",
      { class: "board-column" },
      this.#far,
      html("div", { class: "board-stage" }, picture, this.#chooser),
      html("div", { class: "board-bar" }, this.#near, this.#die, this.#note, this.#buttons, toggle),
    );
  }

  /**
   * @param {Scene} scene
   * @param {Sketch} sketch
   * @param {{over: boolean, seat?: number, picker?: import("./picker.js").Picker}} state `seat` is the one acting.
   */
  draw(scene, sketch, { over, seat: acting, picker }) {
    const { layout } = scene;
    const hidden = layout.skin.trays || scene.trays.length > 0 ? undefined : "";
    /** @param {number} seat */
    const trays = (seat) => drawTrays(scene, seat, seat === acting ? picker : undefined);
    const seats = layout.description.teams?.length ?? 2;
    // From the left, as they sit when play goes anticlockwise.
    const others = Array.from({ length: seats - 1 }, (_, i) => (layout.seat + seats - 1 - i) % seats);
    set(fill(this.#far, others.map(trays)), { hidden });
    set(fill(this.#near, [trays(layout.seat)]), { hidden });

    this.#roll(scene);
    const note = layout.say(sketch.prompt ?? "") || noteOn(scene, over);
    // A live region that is written again is read out again.
    if (this.#note.textContent !== note) this.#note.textContent = note;

    fill(
      this.#buttons,
      (sketch.buttons ?? []).map((button) => this.#button(scene, button)),
    );

    const { choices = [], selected = [] } = sketch;
    const [piece] = sketch.pieces.get(selected.at(-1) ?? -1) ?? [];
    const offered = choices.length > 0 ? [...choices, { key: "cancel" }] : [];
    fill(
      this.#chooser,
      offered.map((choice) => this.#button(scene, choice, piece)),
    );
    set(this.#chooser, { hidden: offered.length > 0 ? undefined : "", "aria-label": layout.say("prompt.choose") });
  }

  /** @param {Scene} scene */
  #roll(scene) {
    const die = drawDie(scene);
    const rolled = scene !== this.#shown && scene.follows && scene.lastFacts.has("die");
    if (rolled) die?.classList.add("board-rolled");
    // A die that is tumbling is left to finish.
    if (rolled || die?.textContent !== this.#die.textContent) fill(this.#die, [die]);
    this.#shown = scene;
  }

  /**
   * @param {Scene} scene
   * @param {Button} button
   * @param {import("./types.js").Piece} [moved] The piece that a choice is about.
   */
  #button({ layout }, button, moved) {
    const { key, action, main } = button;
    const look = action === undefined ? undefined : layout.skin.button?.(key, layout, moved);
    const text = look?.text ?? (look?.piece ? layout.kindName(look.piece) : layout.say(`button.${key}`) || key);
    const element = html(
      "button",
      { type: "button", class: main ? "board-button board-main" : "board-button", "data-button": key },
      look?.piece && pieceIcon(layout, look.piece),
      text,
    );
    element.addEventListener("click", () => this.press(button));
    return element;
  }
}
