// What the page remembers. Where the browser forbids storage, that lasts until the tab closes.

/** @typedef {"token" | "language" | "theme" | "sound"} Key */

/** @type {Map<Key, string>} */
const fallback = new Map();

/** @param {Key} key */
export const storageName = (key) => `qipan.${key}`;

/** @param {Key} key */
export function recall(key) {
  try {
    return fallback.get(key) ?? localStorage.getItem(storageName(key)) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {Key} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(storageName(key), value);
  } catch {
    fallback.set(key, value);
  }
}
