// How games ended, as a bar and its legend. Each part has a sign as well as a colour.

import { language, listOf, t as sharedText } from "../../i18n/index.js";
import { t as endingText } from "../../table/endings-text.js";
import { colourOf, seatLabel } from "../../table/seats.js";
import { h } from "../../ui/dom.js";

/** @import {DescribeGameResponseJson, GameTallyJson, GameViewJson} from "#api" */
/** @typedef {{sign: string, label: string, colour: string, count: (tally: GameTallyJson) => number}} Result */

const SEAT_SIGNS = "①②③④⑤⑥";

/**
 * The results that some of the games had, in the bar's order.
 * @param {GameTallyJson} total
 * @param {DescribeGameResponseJson} description
 * @param {GameViewJson} view A seat goes by the side that it has here.
 * @returns {Result[]}
 */
export function resultsIn(total, description, view) {
  const { wins = [] } = total;
  const { teams = [] } = description;
  const seats = [...wins.keys()];
  // Games under other options may have had other teams, or more seats.
  /** @param {number} seat */
  const alliesOf = (seat) =>
    seats.filter(
      (other) => other === seat || (seat in teams && teams[other] === teams[seat] && wins[other] === wins[seat]),
    );
  /** @type {Result[]} */
  const won = seats
    .map(alliesOf)
    .filter(([first], seat) => first === seat)
    .map((allies) => ({
      sign: allies.map((seat) => SEAT_SIGNS[seat]).join(""),
      label: endingText("result.wins", {
        count: allies.length,
        names: listOf(allies.map((seat) => seatLabel(description, view, seat))),
      }),
      colour: colourOf(description, view, allies[0]),
      count: (tally) => Number(tally.wins?.[allies[0]] ?? 0),
    }));
  /** @type {Result[]} */
  const [drawn, unfinished] = [
    { sign: "=", label: endingText("result.draw"), colour: "draw", count: ({ draws }) => Number(draws ?? 0) },
    { sign: "?", label: endingText("result.none"), colour: "none", count: ({ noResult }) => Number(noResult ?? 0) },
  ];
  const ordered = won.length === 2 ? [won[0], drawn, won[1], unfinished] : [...won, drawn, unfinished];
  return ordered.filter(({ count }) => count(total));
}

/**
 * @param {Result[]} results
 * @param {GameTallyJson} tally
 */
export function resultBar(results, tally) {
  const percent = new Intl.NumberFormat(language, { style: "percent" });
  const shares = results
    .map((result) => ({ ...result, share: result.count(tally) / Number(tally.games) }))
    .filter(({ share }) => share > 0);
  const parts = shares.map(({ sign, colour, share }) => {
    const part = h("span", { class: "result", "data-colour": colour }, sign, h("span", {}, percent.format(share)));
    part.style.flexGrow = String(100 * share);
    part.style.setProperty("--signs", String(sign.length));
    return part;
  });
  const words = shares
    .map(({ label, share }) => sharedText("pair", { name: label, value: percent.format(share) }))
    .join(sharedText("comma"));
  return h("div", { class: "result-bar", role: "img", "aria-label": words, title: words }, ...parts);
}

/**
 * A screen reader has no need of it, since each bar is put into words.
 * @param {Result[]} results
 */
export const resultLegend = (results) =>
  h(
    "ul",
    { class: "legend", "aria-hidden": "true" },
    ...results.map(({ sign, colour, label }) =>
      h("li", {}, h("span", { class: "result", "data-colour": colour }, sign), label),
    ),
  );
