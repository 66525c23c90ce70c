// Draws the lobby's picture of each game into static/pictures.

import { writeFile } from "node:fs/promises";
import { test } from "../tests/support/fixtures.js";
import { viewOf } from "../tests/support/moves.js";
import { SCENES, stage } from "../tests/support/showcase.js";

const SIZE = 400;

/** @type {Record<string, import("../tests/support/showcase.js").Scene | undefined>} Where a small picture needs its own. */
const SMALL_SCENES = {
  go: { options: { size: "9" }, actions: "E5 G4 G6 C4 E3 C6 F4 D7 G3 F7 G7 F8 D3 C3 G8 D5" },
  taiji: { options: { rings: "5" }, random: 30 },
};

test("the lobby's pictures", async ({ newGuest, newVisitor }) => {
  const guests = await Promise.all(Array.from({ length: 6 }, () => newGuest()));
  const page = await newVisitor({ viewport: { width: SIZE, height: SIZE }, colorScheme: "light" });
  await page.goto("/#/nowhere");
  await page.getByRole("alert").first().waitFor({ state: "attached" });
  const { games } = await guests[0].call("CatalogueService/ListGames");
  for (const { id: game } of games) {
    const scene = SMALL_SCENES[game] ?? SCENES[game]?.[0] ?? { random: 30 };
    const { gameId, players } = await stage(guests, game, scene);
    const description = await guests[0].call("CatalogueService/DescribeGame", { game, options: scene.options });
    await page.evaluate(
      async ({ module, description, view }) => {
        const board = (await import(module)).createBoard({ description, language: "zh-Hant", still: true });
        board.update({ view });
        document.documentElement.style.background = "none";
        document.body.style.height = "100vh";
        document.body.replaceChildren(...document.querySelectorAll(".board-paint"), board.element);
      },
      { module: "/board/index.js", description, view: await viewOf(players[0], gameId) },
    );
    await page.waitForFunction(() => document.querySelector(".board")?.clientHeight === innerHeight);
    const png = await page.screenshot({ omitBackground: true });
    const webp = await page.evaluate(
      async (bytes) => {
        const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
        canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
        const blob = await canvas.convertToBlob({ type: "image/webp", quality: 0.8 });
        return [...new Uint8Array(await blob.arrayBuffer())];
      },
      [...png],
    );
    await writeFile(new URL(`../static/pictures/${game}.webp`, import.meta.url), Buffer.from(webp));
  }
});
