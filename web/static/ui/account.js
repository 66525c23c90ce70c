// The reader's name, token and preferences.

import { call } from "../api/client.js";
import { identity, me, renamed, useToken } from "../api/session.js";
import { t } from "../i18n/index.js";
import { recall, remember } from "../storage.js";
import { soundIsOn } from "../table/sound.js";
import { button, field, form, openDialog, select } from "./controls.js";
import { copy } from "./copy.js";
import { h } from "./dom.js";

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme");
}

export function openAccount() {
  const name = h("input", { value: me()?.displayName, required: true, autocomplete: "nickname" });
  const rename = async () => {
    const { player = {} } = await call("PlayerService/RenamePlayer", { displayName: name.value });
    renamed(player);
    dialog.close();
  };

  const theme = select(
    [
      ["", t("theme.system")],
      ["light", t("theme.light")],
      ["dark", t("theme.dark")],
    ],
    recall("theme"),
  );
  theme.addEventListener("change", () => {
    remember("theme", theme.value);
    applyTheme();
  });
  const sound = h("input", { type: "checkbox", checked: soundIsOn() });
  sound.addEventListener("change", () => remember("sound", sound.checked ? "on" : "off"));

  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  const signIn = async () => {
    await useToken(token.value.trim());
    location.reload();
  };

  const dialog = openDialog(
    t("account"),
    me() &&
      form({ class: "inline" }, rename, field(t("account.name"), name), h("button", { class: "primary" }, t("save"))),
    field(t("theme"), theme),
    field(t("account.sound"), sound),
    h(
      "details",
      { open: !me() },
      h("summary", {}, t("account.elsewhere")),
      h(
        "div",
        { class: "stack" },
        h("small", {}, t("account.tokenHelp")),
        me() && button(t("account.copyToken"), async () => copy((await identity()).token)),
        form({ class: "inline" }, signIn, field(t("account.token"), token), h("button", {}, t("account.useToken"))),
      ),
    ),
  );
}
