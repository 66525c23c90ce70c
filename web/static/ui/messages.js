// Telling the reader what happened.

import { ApiError } from "../api/connect.js";
import { maybe, t } from "../i18n/index.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const NOTE_MS = 5000;
const REFUSAL_MS = 12_000;
const MOST_TOASTS = 3;

/** The refusals whose cause only the server's own words give. */
const DETAILED = /^(INVALID_|ILLEGAL_|MALFORMED_|LIMIT_REACHED|GAME_SUSPENDED|BANNED|COOLDOWN|NOT_ALLOWED|NOT_NOW)/;

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * A failure as a sentence in the reader's language, followed by the server's words where they add something.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ApiError)) return h("p", {}, t("refusal.page"));
  const sentence = maybe(`refusal.${error.reason}`);
  const detailed = (!sentence || DETAILED.test(error.reason)) && error.message;
  return h("p", {}, sentence ?? t("refusal.other"), detailed && h("small", { lang: "en" }, error.message));
}

/**
 * @param {HTMLElement} content
 * @param {boolean} urgent
 */
function toast(content, urgent) {
  const container = /** @type {HTMLElement} */ (document.getElementById("toasts"));
  const close = () => element.remove();
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: urgent ? "toast urgent" : "toast", role: urgent && "alert" },
    content,
    h("button", { type: "button", class: "quiet", "aria-label": t("close"), onclick: close }, icon("close")),
  );
  // A modal dialog hides all that is not inside it, from eyes and from screen readers.
  const dialog = urgent && [...document.querySelectorAll("dialog[open] > div")].at(-1);
  if (dialog) dialog.querySelector(".toast")?.remove();
  (dialog || container).append(element);
  if (container.childElementCount > MOST_TOASTS) container.firstElementChild?.remove();
  setTimeout(close, urgent ? REFUSAL_MS : NOTE_MS);
}

/** @param {string} text */
export const tell = (text) => toast(h("p", {}, text), false);

/**
 * Shows a failure, unless it only means that the reader has left the screen.
 * @param {unknown} error
 */
export function complain(error) {
  if (isAbort(error)) return;
  toast(explain(error), true);
  if (!(error instanceof ApiError)) reportError(error);
}

/**
 * Says something to a screen reader alone.
 * @param {string} text
 */
export function announce(text) {
  document.getElementById("announcer")?.replaceChildren(h("p", {}, text));
}
