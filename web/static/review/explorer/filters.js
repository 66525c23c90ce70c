// Which games the explorer counts.

import { button, field, form } from "../../ui/controls.js";
import { h, setText } from "../../ui/dom.js";
import { createPlayerFilter } from "./player-filter.js";
import { t } from "./text.js";

/** @import {GameFilterJson, GetReviewResponseJson} from "#api" */

const DAY_MS = 86_400_000;
const SPEEDS = /** @type {const} */ ([
  "SPEED_BULLET",
  "SPEED_BLITZ",
  "SPEED_RAPID",
  "SPEED_CLASSICAL",
  "SPEED_CORRESPONDENCE",
  "SPEED_UNTIMED",
]);

/** @param {HTMLInputElement} input */
const numberIn = (input) => (input.value ? input.valueAsNumber : undefined);

/**
 * @param {GetReviewResponseJson} review
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export function createFilters(review, onChange, signal) {
  const [least, most] = [0, 1].map(() => h("input", { type: "number", min: 0, step: "any", inputmode: "numeric" }));
  const [from, to] = [0, 1].map(() => h("input", { type: "date", max: "9999-12-31" }));
  const speeds = SPEEDS.map(() => h("input", { type: "checkbox" }));
  const playedHere = h("input", { type: "checkbox" });
  const player = createPlayerFilter(review, changed, signal);
  const summary = h("summary", {}, t("filters"));

  /** @returns {GameFilterJson} */
  function value() {
    const [first, last] = [numberIn(from), numberIn(to)];
    const chosen = SPEEDS.filter((_, index) => speeds[index].checked);
    return {
      ...player.value(),
      minRating: numberIn(least),
      maxRating: numberIn(most),
      fromTimeMs: first?.toString(),
      toTimeMs: last === undefined ? undefined : String(last + DAY_MS),
      speeds: chosen.length ? chosen : undefined,
      imported: playedHere.checked ? false : undefined,
    };
  }

  /** What is half typed does not count, even if the reader steps meanwhile. */
  let applied = value();
  const count = () => Object.values(applied).filter((part) => part !== undefined).length;

  function changed() {
    applied = value();
    setText(summary, count() ? t("filtersSet", { count: count() }) : t("filters"));
    onChange();
  }

  function clear() {
    fields.reset();
    player.clear();
    changed();
  }

  const fields = form(
    { class: "fields", onchange: changed },
    changed,
    player.element,
    field(t("minRating"), least),
    field(t("maxRating"), most),
    field(t("from"), from),
    field(t("to"), to),
    h(
      "fieldset",
      { class: "whole" },
      h("legend", {}, t("speeds")),
      ...SPEEDS.map((speed, index) => field(t(speed), speeds[index])),
    ),
    h("fieldset", { class: "whole" }, field(t("playedHere"), playedHere)),
    button(t("clear"), clear, { class: "whole" }),
  );
  return { element: h("details", { class: "filters" }, summary, fields), value: () => applied, count };
}
