// The table of the actions that were played from a position.

import { language } from "../../i18n/index.js";
import { plyText } from "../../table/notation.js";
import { colourOf, seatLabel } from "../../table/seats.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { resultBar, resultLegend, resultsIn } from "./results.js";
import { t } from "./text.js";

/** @import {DescribeGameResponseJson, ExploredActionJson, ExplorePositionResponseJson, GameTallyJson} from "#api" */
/** @import {Place} from "./index.js" */

/** @param {string | undefined} games */
export const gamesText = (games) => Number(games ?? 0).toLocaleString(language);

/**
 * @param {ExplorePositionResponseJson} answer
 * @param {DescribeGameResponseJson} description
 * @param {Place} place
 * @param {(action: string, seat: number, isOwn: boolean) => void} onPick
 */
export function actionTable({ actions = [], total = {} }, description, { view, next }, onPick) {
  const results = resultsIn(total, description, view);
  const hasRatings = total.meanRating !== undefined;
  const bySeveral = new Set(actions.map(({ seat = 0 }) => seat)).size > 1;

  /** @param {GameTallyJson} tally */
  const cells = (tally) => [
    h("td", {}, gamesText(tally.games)),
    h("td", {}, resultBar(results, tally)),
    hasRatings && h("td", {}, tally.meanRating === undefined ? "–" : String(Math.round(Number(tally.meanRating)))),
  ];

  /** @param {ExploredActionJson} explored */
  function row({ seat = 0, action = "", text, tally = {} }) {
    const isOwn = next?.action === action && (next.seat ?? 0) === seat;
    const written = plyText({ action, text }, description.game);
    const who = { role: "img", "aria-label": seatLabel(description, view, seat) };
    const pick = h(
      "button",
      { type: "button", value: `${seat} ${action}` },
      bySeveral && h("span", { class: "dot", "data-colour": colourOf(description, view, seat), ...who }),
      h("span", { class: "action", title: written, translate: "no" }, written),
      isOwn && h("span", { class: "mark", role: "img", "aria-label": t("played"), title: t("played") }, icon("check")),
    );
    const onclick = () => onPick(action, seat, isOwn);
    return h("tr", { class: isOwn && "played", onclick }, h("th", { scope: "row" }, pick), ...cells(tally));
  }

  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, t("action")),
    h("th", { scope: "col" }, t("games")),
    h("th", { scope: "col", class: "widest" }, t("results")),
    hasRatings && h("th", { scope: "col", title: t("meanRating") }, t("rating")),
  );
  return [
    resultLegend(results),
    h(
      "table",
      { "aria-label": t("actions") },
      h("thead", {}, head),
      h("tbody", {}, ...actions.map(row)),
      h("tfoot", {}, h("tr", {}, h("th", { scope: "row" }, t("total")), ...cells(total))),
    ),
  ];
}
