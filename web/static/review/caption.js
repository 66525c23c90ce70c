// What is said about the position on a review's board.

import { t } from "../i18n/index.js";
import { h } from "../ui/dom.js";
import { noticeText, plyText, span, verdict, verdictDetail } from "../ui/words.js";

/** @import {GameViewJson, OutcomeJson, PlyJson} from "#api" */
/** @import {Playback} from "./playback.js" */

/**
 * @param {Playback} playback
 * @param {number} position
 * @param {PlyJson[]} line The side line from there.
 * @param {GameViewJson | undefined} view
 * @param {(seat: number) => string} nameOf
 */
export function caption({ review, viewpoint }, position, line, view, nameOf) {
  /** @param {OutcomeJson | undefined} outcome */
  const result = (outcome) =>
    outcome && h("b", {}, [verdict(outcome, nameOf), verdictDetail(outcome)].filter(Boolean).join(" · "));
  if (line.length) {
    const heading = h("strong", {}, t("review.line", { position }));
    return [heading, h("small", {}, line.map(plyText).join(t("comma"))), result(view?.table?.outcome)];
  }
  const { plies = [], closingNotices = [], outcome, rulingReason } = review;
  const { ply, thinkMs, comment = "", notices = [] } = position ? plies[position - 1] : { comment: review.comment };
  const atEnd = position === plies.length;
  const played = ply && t("pair", { name: nameOf(ply.seat ?? 0), value: plyText(ply) });
  const facts = [
    played ?? t(viewpoint ? "review.keys" : "review.hint"),
    thinkMs !== undefined && span(thinkMs),
    ...[...notices, ...(atEnd ? closingNotices : [])].map((notice) => noticeText(notice, nameOf)),
    atEnd && rulingReason && t("table.ruling", { reason: rulingReason }),
  ];
  return [
    h("strong", {}, position ? t("review.at", { position, count: plies.length }) : t("review.start")),
    h("small", {}, facts.filter(Boolean).join(" · ")),
    atEnd && result(outcome),
    comment && h("blockquote", { dir: "auto" }, comment),
  ];
}
