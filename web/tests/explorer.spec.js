// The explorer in a review. Other tests' games share the server, so these start with moves that no other plays.

import { cellOf } from "./support/board.js";
import { expect, startGame, test } from "./support/fixtures.js";
import { playThrough } from "./support/moves.js";
import { press, statusOf } from "./support/page.js";

/** @typedef {import("@playwright/test").Page} Page */

const NAME = "<b>Ada</b>";

/** @param {Page} page */
const explorerOn = (page) => page.locator(".explorer");

/** @param {Page} page */
const rowsOn = (page) => page.locator(".explorer .found:not([aria-busy]) :is(tbody, tfoot) tr");

/**
 * Gathers the explorer's requests.
 * @param {Page} page
 */
function requestsOf(page) {
  /** @type {any[]} */
  const requests = [];
  page.on("request", (request) => request.url().endsWith("/ExplorePosition") && requests.push(request.postDataJSON()));
  return requests;
}

test("the explorer counts games, plays their moves, filters and folds", async ({ newPlayer }) => {
  const { page, call } = await newPlayer();
  const pgn = [
    [NAME, 2000, "1-0", "h5 3. b3"],
    ["Cy", 1600, "1/2-1/2", "h5 3. g3"],
    [NAME, 1500, "0-1", "a5 3. b3"],
  ].map(
    ([name, rating, result, moves]) =>
      `[White "${name}"]\n[Black "Bo"]\n[WhiteElo "${rating}"]\n[BlackElo "${rating}"]\n[Result "${result}"]\n\n` +
      `1. Na3 Nf6 2. Rb1 ${moves} ${result}\n\n`,
  );
  const { games } = await call("ArchiveService/ImportGames", { file: btoa(pgn.join("")) });
  const [explorer, rows, requests] = [explorerOn(page), rowsOn(page), requestsOf(page)];
  await page.goto(`/#/review/${games[0].gameId}?ply=3`);
  await expect(rows).toHaveText(["h52①50%=50%1800", "a51②100%1500", "Total3①33%=33%②33%1700"]);
  await expect(rows.first().getByRole("button")).toHaveAccessibleName("h5 played in this game");
  await expect(rows.first().getByRole("img", { name: "White wins: 50%, Draw: 50%" })).toBeVisible();
  const sample = explorer.getByRole("link", { name: `${NAME} (1500) vs Bo (1500)` });
  await expect(sample).toHaveAttribute("href", `#/review/${games[2].gameId}?ply=3`);

  await test.step("another game's move starts a side line, and this game's steps on", async () => {
    await explorer.getByRole("button", { name: "a5" }).press("Enter");
    await expect(statusOf(page)).toHaveText("Side line from move 3a5");
    await expect(explorer.getByRole("button", { name: "b3", exact: true })).toBeFocused();
    await page.keyboard.press("ArrowLeft");
    await rows.filter({ hasText: "h5" }).click();
    await expect(statusOf(page)).toContainText("Move 4 of 5");
    await expect(rows).toHaveText([/^b31/, /^g31/, /^Total2/]);
  });

  await test.step("filters last while stepping", async () => {
    await explorer.getByText("Filters", { exact: true }).click();
    await explorer.getByLabel("Player", { exact: true }).selectOption({ label: NAME });
    await press(page, "Previous move");
    await expect(rows).toHaveText([/^a51/, /^h51/, /^Total2/]);
    await explorer.getByLabel("Leave out imported games").check();
    await expect(explorer).toContainText("No game that passes the filters");
    await explorer.getByLabel("Leave out imported games").uncheck();
    await expect(rows).toHaveCount(3);
    await explorer.getByLabel("Lowest rating").fill("2100");
    await page.keyboard.press("Enter");
    await expect(explorer).toContainText("No game that passes the filters");
  });

  await test.step("folded, it asks nothing", async () => {
    await explorer.getByText("Explorer").click();
    await expect(explorer.locator(".loading")).toBeAttached();
    requests.length = 0;
    await page.reload();
    await press(page, "End");
    await expect(page).toHaveURL(/ply=5$/);
    expect(requests).toEqual([]);
    await explorer.getByText("Explorer").click();
    await expect(rows).toHaveText([/^Total1/]);
  });
});

test("the explorer tells nothing that the viewpoint hides", async ({ newPlayer, newGuest }) => {
  const [ada, bo] = [await newPlayer("Ada"), await newGuest("Bo")];
  const { page } = ada;
  let gameId = "";
  // Red sees none of Black's moves.
  for (const moves of ["i0i2 i9i8 i2i1 a9a8 a0a1", "i0i2 i9i8 i2i1 a9a7 a0a2"]) {
    gameId = await startGame({ game: "fog-xiangqi" }, [ada, bo]);
    await playThrough([ada, bo], gameId, moves);
    await bo.call("PlayService/Resign", { gameId });
    await ada.call("ResultService/GetResult", { gameId });
  }
  const [explorer, rows, requests] = [explorerOn(page), rowsOn(page), requestsOf(page)];
  await page.goto(`/#/review/${gameId}?ply=4&as=0`);
  await expect(explorer).toContainText("As Red saw it");
  await expect(rows).toHaveText([/./, /./, /^Total2/]);
  await explorer.locator('[value="0 a0a1"]').click();
  await expect(cellOf(page, "a1")).toHaveAttribute("data-pieces", "R");
  await expect(cellOf(page, "a7")).toHaveAttribute("data-fog");
  await expect(explorer).toContainText("Red is not to move");
  await expect(explorer.locator("table")).toHaveCount(0);

  await press(page, "Spectator");
  await expect(explorer).toContainText("what a spectator cannot see");
  await expect(page).toHaveURL(/as=spectator$/);
  for (const request of requests) expect(request).toMatchObject({ sideLine: [], filter: { position: { seenBy: 0 } } });

  await press(page, "Truth");
  await expect(explorer).toContainText("By the truth");
  await expect(rows).toHaveText([/./, /^Total1/]);
});
