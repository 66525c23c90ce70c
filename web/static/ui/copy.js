import { t } from "../i18n/index.js";
import { field, openDialog } from "./controls.js";
import { h } from "./dom.js";
import { tell } from "./messages.js";

/**
 * Copies text or, where the browser will not (as on plain HTTP), shows it selected.
 * @param {string} text
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    tell(t("copied"));
  } catch {
    const box = h("input", { value: text, readonly: true });
    openDialog(t("copy"), field(t("copy.byHand"), box));
    box.focus();
    box.select();
  }
}
