// The explorer: what finished games played from the position on a review's board.

import { t as sharedText } from "../../i18n/index.js";
import { recall, remember } from "../../storage.js";
import { notations } from "../../table/notation.js";
import { seatLabel } from "../../table/seats.js";
import { button } from "../../ui/controls.js";
import { fill, h, loadStyle, refill, setText } from "../../ui/dom.js";
import { explain } from "../../ui/messages.js";
import { actionTable, gamesText } from "./actions.js";
import { createFilters } from "./filters.js";
import { createLookup } from "./lookup.js";
import { sampleList } from "./samples.js";
import { t } from "./text.js";

await loadStyle(import.meta.resolve("./explorer.css"));

/** @import {DescribeGameResponseJson, GameViewJson, GetReviewResponseJson, PlyJson, SideActionJson} from "#api" */
/** @import {Child} from "../../ui/dom.js" */
/** @import {Playback} from "../playback.js" */
/** @import {Finding} from "./lookup.js" */

/**
 * What the board shows.
 * @typedef {object} Place
 * @property {Playback} playback
 * @property {number} ply
 * @property {SideActionJson[]} sideLine
 * @property {GameViewJson} view
 * @property {PlyJson} [next] What the game played from here.
 */

const FOLDED = "explorer.folded";
const INDEXED_PLIES = 400;
const MOST_ACTIONS = 500;

/**
 * @param {object} game
 * @param {string} game.gameId
 * @param {GetReviewResponseJson} game.review
 * @param {DescribeGameResponseJson} game.description
 * @param {(action: string, seat: number, isOwn: boolean) => void} game.onPick `isOwn`: the game played it.
 * @param {AbortSignal} game.signal
 */
export function createExplorer({ gameId, review, description, onPick, signal }) {
  /** @type {Place | undefined} */
  let place;
  let listsAll = false;
  const lookup = createLookup(showFinding);
  const filters = createFilters(review, update, signal);
  const basis = h("p", { class: "basis" });
  const news = h("div", { class: "news", role: "status" });
  const found = h("div", { class: "found", tabindex: -1 });
  const body = h("div", { class: "body" }, basis, filters.element, news, found);
  const element = h("details", { class: "explorer", open: !recall(FOLDED) }, h("summary", {}, t("title")), body);

  /** Asks about the place, unless the answer could tell what its viewpoint hides. */
  function update() {
    if (!element.open || !place || signal.aborted) return showNothing(loading());
    const { playback, ply, sideLine, view } = place;
    const hasSecrets = description.game?.hiddenInformation;
    const viewpoint = hasSecrets ? playback.viewpoint : undefined;
    const seenBy = viewpoint?.seat;
    const name = seatLabel(description, view, seenBy ?? 0);
    if (viewpoint && (seenBy === undefined || !view.table?.seats?.[seenBy]?.toAct)) {
      showNothing();
      return refill(news, h("p", {}, seenBy === undefined ? t("spectator") : t("notToAct", { name })));
    }
    if (hasSecrets) setText(basis, viewpoint ? t("bySeat", { name }) : t("byTruth"));
    const filter = { ...filters.value(), position: viewpoint && { seenBy } };
    lookup.want({ gameId, ply, sideLine, filter, maxActions: listsAll ? MOST_ACTIONS : 0, notations: notations() });
  }

  const loading = () => h("p", { class: "loading" }, sharedText("loading"));

  /** @param {Child} [placeholder] */
  function showNothing(placeholder) {
    lookup.stop();
    setText(basis, "");
    fill(news);
    showFound(placeholder);
  }

  /** @param {Finding} finding */
  function showFinding({ answer, error }) {
    if (error) {
      refill(news, explain(error));
      return showFound(button(sharedText("retry"), retry));
    }
    if (!answer || !place) {
      // The last table stays, dimmed, so that stepping does not flicker.
      if (!found.querySelector("table")) {
        fill(news);
        showFound(loading());
      }
      found.ariaBusy = "true";
      return;
    }
    const { total: { games } = {}, actionsLeftOut: count, sampleGames, pending } = answer;
    const depth = place.ply + place.sideLine.length;
    const { viewpointKey } = place.playback;
    const none = t(filters.count() ? "noneFiltered" : "none");
    refill(
      news,
      games
        ? h("p", { class: "unseen" }, t("reached", { count: Number(games), games: gamesText(games) }))
        : h("p", {}, none),
      depth >= INDEXED_PLIES && h("p", {}, t("tooDeep", { count: INDEXED_PLIES })),
      pending && h("p", {}, t("pending")),
    );
    showFound(
      ...(games ? actionTable(answer, description, place, pick) : []),
      Boolean(count && !listsAll) && button(t("more", { count: count ?? 0 }), listAll),
      sampleGames && sampleList(sampleGames, gameId, `ply=${depth}${viewpointKey && `&as=${viewpointKey}`}`),
    );
  }

  /**
   * Keeps the focus among the actions, so that a line can be followed with Enter.
   * @param {...Child} children
   */
  function showFound(...children) {
    const before = document.activeElement;
    const hadFocus = found.contains(before);
    refill(found, ...children);
    found.ariaBusy = null;
    if (!hadFocus || (before !== found && found.contains(before))) return;
    const buttons = [...found.querySelectorAll("button")];
    const same = buttons.find(({ value }) => value === before?.getAttribute("value"));
    (same ?? buttons[0] ?? found).focus({ preventScroll: true });
  }

  /** @type {typeof onPick} */
  function pick(action, seat, isOwn) {
    if (!found.ariaBusy) onPick(action, seat, isOwn);
  }

  function retry() {
    lookup.stop();
    update();
  }

  function listAll() {
    listsAll = true;
    update();
  }

  element.addEventListener("toggle", () => {
    remember(FOLDED, element.open ? "" : "yes");
    update();
  });
  signal.addEventListener("abort", lookup.stop);

  return {
    element,
    /** @param {Place | undefined} next Nothing, while the position has yet to arrive. */
    show(next) {
      if (next?.playback !== place?.playback) showNothing();
      if (next?.view !== place?.view) {
        listsAll = false;
        if (!filters.element.open) body.scrollTop = 0;
      }
      place = next;
      update();
    },
  };
}
