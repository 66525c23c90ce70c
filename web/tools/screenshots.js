// Takes pictures of the page, with the binary that QIPAN names:
//   node tools/screenshots.js FOLDER [GAME...]   each game in mid-play, at desktop and phone width
//   node tools/screenshots.js --readme FILE      one fog game as both sides see it

import { chromium } from "@playwright/test";
import { join } from "node:path";
import config from "../playwright.config.js";
import { boardOf } from "../tests/support/board.js";
import { call, startServer } from "../tests/support/server.js";
import { FOG_OPENING, SCENES, stage } from "../tests/support/showcase.js";

/** @typedef {import("../tests/support/fixtures.js").Guest} Guest */

const NAMES = [1, 2, 3, 4, 5, 6].map((number) => `Player ${number}`);
const WIDTHS = { desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 740 } };

const [target, ...rest] = process.argv.slice(2);
if (!target || (target === "--readme" && rest.length !== 1)) {
  console.error("usage: screenshots.js FOLDER [GAME...] | --readme FILE");
  process.exit(2);
}

const server = await startServer();
try {
  const browser = await chromium.launch(config.use?.launchOptions);
  try {
    const guests = await Promise.all(NAMES.map(signIn));
    await (target === "--readme" ? bothSides(browser, guests, rest[0]) : everyGame(browser, guests, target, rest));
  } finally {
    await browser.close();
  }
} finally {
  await server.stop();
}

/**
 * @param {string} displayName
 * @returns {Promise<Guest>}
 */
async function signIn(displayName) {
  const { token, player } = await call(server.url, "PlayerService/SignInGuest", { displayName });
  return { id: player.id, token, call: (method, request = {}) => call(server.url, method, request, token) };
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {Guest} guest
 */
async function pageOf(browser, guest) {
  const page = await browser.newPage({ baseURL: server.url, viewport: WIDTHS.desktop, reducedMotion: "reduce" });
  await page.addInitScript((token) => (localStorage["qipan.token"] = token), guest.token);
  return page;
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} gameId
 */
async function show(page, gameId) {
  const old = await boardOf(page).elementHandles();
  await page.goto(`/#/game/${gameId}`);
  for (const board of old) await board.waitForElementState("hidden");
  await boardOf(page).waitFor();
  await page.waitForFunction(() =>
    [...document.querySelectorAll("link[rel=stylesheet]")].every((link) => "sheet" in link && link.sheet),
  );
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {Guest[]} guests
 * @param {string} folder
 * @param {string[]} only
 */
async function everyGame(browser, guests, folder, only) {
  const page = await pageOf(browser, guests[0]);
  const { games } = await guests[0].call("CatalogueService/ListGames");
  for (const game of only.length > 0 ? only : games.map((/** @type {{id: string}} */ { id }) => id)) {
    for (const scene of SCENES[game] ?? [{ random: 30 }]) {
      await show(page, (await stage(guests, game, scene)).gameId);
      for (const [width, size] of Object.entries(WIDTHS)) {
        await page.setViewportSize(size);
        await page.screenshot({ path: join(folder, `${[game, scene.name, width].filter(Boolean).join(".")}.png`) });
      }
    }
  }
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {Guest[]} guests
 * @param {string} path
 */
async function bothSides(browser, guests, path) {
  const { gameId, players } = await stage(guests, "fog-xiangqi", { actions: FOG_OPENING });
  const figures = [];
  for (const [seat, player] of players.entries()) {
    const page = await pageOf(browser, player);
    await show(page, gameId);
    const picture = await boardOf(page).locator(".board-picture").screenshot();
    const image = `<img width="350" src="data:image/png;base64,${picture.toString("base64")}">`;
    figures.push(`<figure>${image}<figcaption>What ${["Red", "Black"][seat]} sees</figcaption></figure>`);
  }
  const sheet = await browser.newPage();
  await sheet.setContent(`<style>
    main { display: inline-flex; gap: 24px; padding: 20px 20px 12px; background: #f6f1e7; color: #28221b }
    figure { margin: 0; font: 17px/2 system-ui; text-align: center }
    img { display: block }
  </style><main>${figures.join("")}</main>`);
  await sheet.locator("main").screenshot({ path });
}
