// Each game's rules for people, and the labels of its options. A language is fetched when it is first asked for.

/** @typedef {import("../board/types.js").Language} Language */

/**
 * An option's label, and its values' where they are not plain numbers or booleans.
 * @typedef {{label: string, values?: Record<string, string>}} OptionText
 */

/**
 * @typedef {object} GameText
 * @property {string} summary
 * @property {string[]} rules
 * @property {Record<string, OptionText>} [options]
 */

/**
 * For a game, option or value that it does not know, each function gives nothing, or the name that it was given.
 * @typedef {object} Rulebook
 * @property {(game: string) => string} summary One line, for a game's card.
 * @property {(game: string) => string[]} rules Short paragraphs of plain text.
 * @property {(game: string, option: string) => string} optionLabel For a boolean, it reads as a checkbox's label.
 * @property {(game: string, option: string, value: string) => string} valueLabel
 */

/** @type {Record<Language, () => Promise<{games: Record<string, GameText | undefined>}>>} */
const BOOKS = {
  en: () => import("./en.js"),
  "zh-Hans": () => import("./zh-hans.js"),
  "zh-Hant": () => import("./zh-hant.js"),
};

/**
 * @param {Language} language
 * @returns {Promise<Rulebook>}
 */
export async function loadRules(language) {
  const { games } = await BOOKS[language]();
  return {
    summary: (game) => games[game]?.summary ?? "",
    rules: (game) => games[game]?.rules ?? [],
    optionLabel: (game, option) => games[game]?.options?.[option]?.label ?? option,
    valueLabel: (game, option, value) => games[game]?.options?.[option]?.values?.[value] ?? value,
  };
}
