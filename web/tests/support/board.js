// Plays on the page's board as a person does, by clicking.

import { expect } from "@playwright/test";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * The board that is played on, as opposed to any still picture.
 * @param {Page} page
 */
export const boardOf = (page) => page.locator(".board:not(.board-still)");

/**
 * A cell. `data-pieces` holds the codes of what stands on it, and `data-fog` is present if it is in fog.
 * @param {Page} page
 * @param {string} name As in action text.
 */
export const cellOf = (page, name) => boardOf(page).locator(`[data-cell="${name}"]`);

/**
 * Waits until the board takes input.
 * @param {Page} page
 */
export const awaitTurn = (page) => expect(boardOf(page)).toHaveAttribute("data-ready");

/**
 * Waits for the turn, then clicks each step: a cell (`"h2"`), a piece in hand (`"hand:P"`), or a button by the text
 * that it adds to the action (`"button:pass"`, `"button:q"`). A xiangqi move is `play(page, "h2", "e2")`.
 * @param {Page} page
 * @param {...string} steps
 */
export async function play(page, ...steps) {
  await awaitTurn(page);
  for (const step of steps) {
    const [kind, name] = step.split(/:(.*)/);
    const target = name === undefined ? cellOf(page, step) : boardOf(page).locator(`[data-${kind}="${name}"]`);
    await target.click();
  }
}
