// The bar above every screen.

import { me, sessionEvents } from "../api/session.js";
import { LANGUAGES, chooseLanguage, language, t } from "../i18n/index.js";
import { address, revisit } from "../router.js";
import { openAccount } from "./account.js";
import { busy, button, select } from "./controls.js";
import { h, refill } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Language} from "../board/types.js" */

const header = /** @type {HTMLElement} */ (document.getElementById("header"));

/** Each link, with the screens that belong under it. */
const SECTIONS = /** @type {const} */ ([
  ["nav.play", ["", "play", "room", "join", "queue"]],
  ["nav.watch", ["watch"]],
  ["nav.leaders", ["leaders"]],
  ["nav.mine", ["mine", "import"]],
]);

export function startHeader() {
  draw();
  addEventListener("hashchange", draw);
  sessionEvents.addEventListener("player", draw);
}

function draw() {
  const { name } = address();
  const links = SECTIONS.map(([label, screens]) => {
    const current = screens.some((screen) => screen === name);
    return h("a", { href: `#/${screens[0]}`, "aria-current": current && "page" }, t(label));
  });
  const languages = select(Object.entries(LANGUAGES), language, { "aria-label": t("language") });
  for (const option of languages.options) option.lang = option.value;
  languages.addEventListener("change", () =>
    busy(languages, async () => {
      await chooseLanguage(/** @type {Language} */ (languages.value));
      draw();
      header.querySelector("select")?.focus();
      revisit();
    }),
  );
  refill(
    header,
    button(t("nav.skip"), () => document.querySelector("main")?.focus(), { class: "skip" }),
    h(
      "a",
      { class: "brand", href: "#/", "aria-label": "Qipan" },
      h("img", { src: "icon.svg", alt: "" }),
      h("b", {}, "Qipan"),
    ),
    h("nav", {}, ...links),
    h("div", { class: "language" }, icon("globe"), languages),
    button(me()?.displayName ?? t("account"), openAccount, { icon: "person", class: "quiet me", title: t("account") }),
  );
}
