// Whose games the explorer counts.

import { call } from "../../api/client.js";
import { me } from "../../api/session.js";
import { isolate } from "../../i18n/index.js";
import { field, select } from "../../ui/controls.js";
import { h, setText } from "../../ui/dom.js";
import { complain } from "../../ui/messages.js";
import { playerName } from "../../ui/words.js";
import { t } from "./text.js";

/** @import {GameFilterJson, GetReviewResponseJson} from "#api" */
/** @typedef {[label: string, filter: GameFilterJson]} Choice */

const BY_HANDLE = "handle";

/**
 * @param {GetReviewResponseJson} review
 * @returns {Choice[]}
 */
function choicesIn({ imported, playerNames = [], info }) {
  const own = me()?.id ?? "";
  /** @type {Choice[]} */
  const seated = imported
    ? [...new Set(playerNames)].filter(Boolean).map((name) => [isolate(name), { importedName: name }])
    : [...new Set(info?.playerIds)].filter((id) => id !== own).map((id) => [playerName(id), { playerIds: [id] }]);
  return [[t("anyone"), {}], ...seated, [t("me"), { playerIds: [own] }]];
}

/**
 * @param {GetReviewResponseJson} review
 * @param {() => void} onFound A handle has been looked up.
 * @param {AbortSignal} signal
 */
export function createPlayerFilter(review, onFound, signal) {
  const choices = choicesIn(review);
  const menu = select([
    ...choices.map(([label], index) => /** @type {[string, string]} */ ([String(index), label])),
    [BY_HANDLE, t("byHandle")],
  ]);
  const box = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 40 });
  const note = h("small", { role: "status" });
  const handleField = field(t("handle"), box);
  handleField.append(note);
  handleField.hidden = true;
  const typed = () => box.value.normalize("NFKC").trim().replace(/^@/, "").toLowerCase();
  /** @type {string | undefined} */
  let foundId;

  async function lookUp() {
    const prefix = typed();
    foundId = undefined;
    // Of the handles that start with it, the same one comes first.
    const { players = [] } = prefix
      ? await call("DirectoryService/SearchPlayers", { prefix, pageSize: 1 }, { signal })
      : {};
    if (prefix !== typed()) return;
    foundId = players.find(({ handle }) => handle === prefix)?.id;
    setText(note, prefix && !foundId ? t("noHandle") : "");
    onFound();
  }

  menu.addEventListener("change", () => (handleField.hidden = menu.value !== BY_HANDLE));
  box.addEventListener("change", () => lookUp().catch(complain));

  return {
    element: h("div", { class: "whole stack" }, field(t("player"), menu), handleField),
    /** @returns {GameFilterJson} */
    value() {
      if (menu.value !== BY_HANDLE) return choices[menu.selectedIndex][1];
      return foundId ? { playerIds: [foundId] } : {};
    },
    /** For when its form has been reset. */
    clear() {
      foundId = undefined;
      handleField.hidden = true;
      setText(note, "");
    },
  };
}
