// A board that is played on or watched: joins the picture, the cells and the panel to the action in the making.

import { Cells } from "./cells.js";
import { recallCoordinates, rememberCoordinates } from "./coordinates.js";
import { Deployment } from "./deployment.js";
import { flag, html, set } from "./dom.js";
import { Layout } from "./layout.js";
import { drawAim } from "./marks.js";
import { Panel } from "./panel.js";
import { Picker } from "./picker.js";
import { Picture, drawGhost, drawPiece } from "./picture.js";
import { Scene } from "./scene.js";
import { at } from "./shapes.js";

export class LiveBoard {
  element = html("div", { class: "board" });
  #picture = new Picture();
  #listening = new AbortController();
  #over = false;
  /** @type {import("./types.js").Turn | undefined} */
  #turn;
  /** @type {Picker | Deployment | undefined} */
  #draft;
  /** An action has gone, and the board shows it as it was made until the answer comes. */
  #sent = false;
  /**
   * Where the pointer, the keyboard's cursor or a first tap is.
   * @type {number | undefined}
   */
  #aim;
  #confirming = false;
  #scene;
  #cells;
  #panel;
  #onAction;
  #coordinates;

  /**
   * @param {Layout} layout
   * @param {import("./index.js").BoardOptions["onAction"]} onAction
   */
  constructor(layout, onAction) {
    const { description, skin } = layout;
    this.#onAction = onAction;
    this.#scene = new Scene(layout, {});
    this.#coordinates = Boolean(skin.coordinates && (recallCoordinates(description) ?? skin.coordinates.shown));
    this.#cells = new Cells(layout, {
      choose: (cell, unsure) => this.#choose(cell, unsure),
      hover: (cell) => this.#hover(cell),
      lift: (cell) => this.#lift(cell),
      drag: (cell, point) => this.#drag(cell, point),
      drop: (cell) => (cell === undefined ? this.#draw() : this.#drop(cell)),
    });
    set(this.#picture.element, { role: "group", "aria-label": layout.say("board") }).append(this.#cells.element);
    this.#panel = new Panel(this.#picture.element, skin.coordinates && this.#toggle(), (button) => this.#press(button));
    this.element.append(this.#panel.element);
    this.#listen();
    this.#arrange(layout);
  }

  #toggle() {
    const { layout } = this.#scene;
    const box = html("input", { type: "checkbox", checked: flag(this.#coordinates) });
    box.addEventListener("change", () => {
      this.#coordinates = box.checked;
      rememberCoordinates(layout.description, box.checked);
      this.#picture.drawCoordinates(this.#scene.layout, box.checked);
    });
    return html("label", { class: "board-toggle" }, box, layout.say("coordinates"));
  }

  #listen() {
    this.element.addEventListener("contextmenu", (event) => this.#cancel() && event.preventDefault());
    const { signal } = this.#listening;
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#cancel(), { signal });
    this.element.addEventListener("click", ({ target }) => {
      const code = target instanceof Element ? target.closest("[data-hand]")?.getAttribute("data-hand") : undefined;
      if (!code) return;
      this.#picker?.hold(code);
      this.#draw();
    });
  }

  /** @param {Layout} layout */
  #arrange(layout) {
    this.element.style.setProperty("--board-aspect", String(layout.box.width / layout.box.height));
    this.#picture.drawSurface(layout);
    this.#picture.drawCoordinates(layout, this.#coordinates);
    this.#cells.arrange(layout);
  }

  /** @param {import("./index.js").BoardState} state */
  update({ view, seat = 0, interactive = false, over = false }) {
    const before = this.#scene;
    let { layout } = before;
    const side = view.surroundings?.sides?.[seat] ?? seat;
    if (seat !== layout.seat || side !== layout.side) {
      layout = new Layout(layout.description, layout.skin, layout.language, seat, side);
      this.#arrange(layout);
    }
    this.#scene = new Scene(layout, view);
    this.#scene.compare(before);
    this.#over = over;
    // A piece that was sent from one cell to another already stands there.
    const arrived = this.#sent && (this.#draft?.sketch().selected?.length ?? 0) > 1;
    const turn = interactive && !over ? view.table?.turns?.[0] : undefined;
    const same =
      JSON.stringify(turn) === JSON.stringify(this.#turn) && !(this.#sent && this.#scene.plies !== before.plies);
    this.#turn = turn;
    if (!same) this.#begin();
    else if (this.#draft) this.#draft.scene = this.#scene;
    this.#draw();
    if (this.#scene.follows && !arrived) this.#picture.slide(before, this.#scene);
  }

  reset() {
    // A deployment took work, so it is kept to be sent again.
    if (this.#draft instanceof Deployment) this.#sent = false;
    else this.#begin();
    this.#draw();
  }

  destroy() {
    this.#listening.abort();
    this.element.remove();
  }

  #begin() {
    const { inputs = [], seat = 0 } = this.#turn ?? {};
    const stocked = inputs.find(({ stock }) => stock?.length);
    const buttons = inputs.filter(({ maxPicks }) => !maxPicks);
    if (stocked) this.#draft = new Deployment(stocked, buttons, this.#scene, seat);
    else this.#draft = this.#turn && new Picker(inputs, this.#scene);
    this.#sent = false;
    this.#confirming = false;
    this.#aim = undefined;
  }

  /** The draft, while it takes input. */
  get #open() {
    return this.#sent ? undefined : this.#draft;
  }

  get #picker() {
    return this.#open instanceof Picker ? this.#open : undefined;
  }

  /** @returns {import("./types.js").Piece} */
  get #ghost() {
    const scene = this.#scene;
    const side = scene.layout.skin.nextSide?.(scene) ?? scene.sides[this.#turn?.seat ?? 0];
    return { code: this.#draft instanceof Picker ? this.#draft.held : "", side };
  }

  #draw() {
    const scene = this.#scene;
    /** @type {import("./picker.js").Sketch} */
    let sketch = this.#draft?.sketch() ?? { pieces: scene.pieces, targets: new Set() };
    if (this.#sent)
      sketch = { ...sketch, targets: new Set(), barred: undefined, hints: [], buttons: [], choices: [], prompt: "" };
    if (this.#confirming) sketch.prompt = "prompt.confirm";
    const focused = this.element.querySelector(":focus-visible");
    this.#picture.drawPosition(scene, sketch, this.#ghost);
    this.#cells.describe(scene, sketch);
    this.#panel.draw(scene, sketch, { over: this.#over, seat: this.#turn?.seat ?? 0, picker: this.#picker });
    this.#hover(this.#aim);
    set(this.element, { "data-ready": flag(this.#open), "data-seat": scene.layout.seat });
    if (focused) this.#refocus(focused);
  }

  /**
   * Keeps a keyboard user's place when the buttons are drawn again, and takes them to a choice.
   * @param {Element} focused
   */
  #refocus(focused) {
    const same = ["data-button", "data-hand"]
      .filter((name) => focused.hasAttribute(name))
      .map((name) => `[${name}="${CSS.escape(focused.getAttribute(name) ?? "")}"]`);
    const next = [...same, ".board-chooser button"]
      .map((selector) => this.element.querySelector(selector))
      .find(Boolean);
    if (next instanceof HTMLElement) next.focus();
    else if (!focused.isConnected) this.#cells.focus();
  }

  /** @param {number | undefined} cell */
  #hover(cell) {
    this.#aim = cell;
    const { layout } = this.#scene;
    if (cell !== undefined && this.#picker?.places(cell)) this.#picture.follow(drawGhost(layout, cell, this.#ghost));
    else this.#picture.follow(cell !== undefined && this.#confirming ? drawAim(layout, cell) : undefined);
  }

  /**
   * @param {number} cell
   * @param {boolean} unsure
   */
  #choose(cell, unsure) {
    const confirmed = this.#confirming && this.#aim === cell;
    this.#confirming = unsure && !confirmed && Boolean(this.#picker?.ends(cell));
    this.#aim = cell;
    this.#send(this.#confirming ? undefined : this.#open?.choose(cell));
  }

  /** @param {number} cell */
  #lift(cell) {
    const draft = this.#open;
    if (!draft?.lifts(cell)) return false;
    draft.cancel();
    this.#choose(cell, false);
    return !this.#sent;
  }

  /**
   * @param {number} cell
   * @param {import("./shapes.js").Point} point
   */
  #drag(cell, point) {
    const [piece] = this.#open?.sketch().pieces.get(cell) ?? [];
    this.#picture.follow(piece && at(point, drawPiece(this.#scene.layout, piece)));
  }

  /** @param {number} cell */
  #drop(cell) {
    const { selected, targets } = this.#open?.sketch() ?? {};
    if (selected?.length && targets?.has(cell)) this.#choose(cell, false);
    else if (!this.#cancel()) this.#draw();
  }

  /** @param {import("./picker.js").Button} button */
  #press({ key, action }) {
    if (action !== undefined) return this.#send(action);
    if (key === "shuffle" && this.#open instanceof Deployment) this.#open.shuffle();
    else this.#cancel();
    this.#draw();
  }

  #cancel() {
    if (!this.#open?.cancel() && !this.#confirming) return false;
    this.#confirming = false;
    this.#aim = undefined;
    this.#draw();
    return true;
  }

  /** @param {string | undefined} action */
  #send(action) {
    const { seat = 0, token = 0 } = this.#turn ?? {};
    if (action !== undefined) this.#sent = true;
    this.#draw();
    if (action !== undefined) this.#onAction?.(action, { seat, token });
  }
}
