// Some of the games that reached a position.

import { isolate, language, t as sharedText } from "../../i18n/index.js";
import { verdict } from "../../table/endings.js";
import { h } from "../../ui/dom.js";
import { playerName, versus } from "../../ui/words.js";
import { t } from "./text.js";

/** @import {GameSummaryJson} from "#api" */

/**
 * @param {GameSummaryJson[]} games
 * @param {string} reviewedId
 * @param {string} query Says where each game's review opens.
 */
export function sampleList(games, reviewedId, query) {
  // As in the filters. An imported record's date is the start of a day in UTC.
  const day = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" });

  /** @param {GameSummaryJson} game */
  function item({ gameId, seats = [], outcome = {}, endTimeMs, imported, undated }) {
    const named = new Set(seats.map(({ playerId }) => playerId)).size > 1;
    const names = seats.map(
      ({ playerId = "", name = "" }, seat) =>
        (imported ? isolate(name) : named && playerName(playerId)) || sharedText("seat.number", { number: seat + 1 }),
    );
    const players = seats.map(({ ratingBefore }, seat) =>
      ratingBefore === undefined
        ? names[seat]
        : t("rated", { name: names[seat], rating: Math.round(Number(ratingBefore)) }),
    );
    const details = [
      gameId === reviewedId && t("thisGame"),
      verdict(outcome, (seat) => names[seat]),
      !undated && day.format(Number(endTimeMs ?? 0)),
    ];
    const link = h("a", { href: `#/review/${gameId}?${query}` }, versus(players));
    return h("li", {}, link, h("small", {}, details.filter(Boolean).join(" · ")));
  }

  return h("div", { class: "samples" }, h("h2", {}, t("samples")), h("ul", {}, ...games.map(item)));
}
