// The parts of the page around the board.

/** @typedef {import("@playwright/test").Page} Page */

/**
 * @param {Page | import("@playwright/test").Locator} scope
 * @param {string} name
 */
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

/** @param {Page} page */
export const statusOf = (page) => page.locator(".status");

/** @param {Page} page */
export const movesOn = (page) => page.locator(".moves .action");

/**
 * @param {Page} page
 * @param {number} seat
 */
export const seatOf = (page, seat) => page.locator(`.seat[data-seat="${seat}"]`);

/** @param {Page} page */
export const gameIdOf = (page) => new URL(page.url()).hash.split(/[/?]/)[2];
