// A new game from a position of a finished one.

import { t } from "../i18n/index.js";
import { botField, clockFields, seatField } from "../lobby/fields.js";
import { startButtons } from "../lobby/start.js";
import { seatLabel } from "../table/seats.js";
import { form, openDialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @import {DescribeGameResponseJson, GameViewJson, OriginJson} from "#api" */

/**
 * @param {OriginJson} origin
 * @param {GameViewJson | undefined} view Of that position.
 * @param {DescribeGameResponseJson} description
 * @param {AbortSignal} signal
 */
export function openCarryOn(origin, view, description, signal) {
  const { game: kind = {}, teams = [] } = description;
  const toAct = view?.table?.seats?.findIndex((status) => status.toAct) ?? 0;
  const seat = seatField(
    teams.map((_, seat) => seatLabel(description, view, seat)),
    Math.max(0, toAct),
  );
  const [clock, bot] = [clockFields(kind), botField()];
  const settings = form({ class: "fields" }, () => {}, seat.element, bot.element, ...clock.elements);
  const chosen = () =>
    settings.reportValidity()
      ? { origin, terms: { clock: clock.value() }, seat: seat.value(), botLevel: bot.value() }
      : undefined;
  const ways = startButtons(kind, chosen, signal);
  openDialog(
    t("review.carryOn"),
    h("p", {}, t("origin.help", { position: origin.ply ?? 0 })),
    kind.hiddenInformation && h("p", {}, t("origin.dealKnown")),
    settings,
    h("div", { class: "ways" }, ways.bot, ways.friend, ways.room, ways.device),
  );
}
