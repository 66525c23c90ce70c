// Starts the page.

import { me, sessionEvents } from "./api/session.js";
import { loadLanguage, preferredLanguage, t } from "./i18n/index.js";
import { homeScreen } from "./lobby/home.js";
import { leadersScreen } from "./lobby/leaders.js";
import { liveScreen } from "./lobby/live.js";
import { myGamesScreen } from "./lobby/mine.js";
import { queueScreen } from "./lobby/queue.js";
import { inviteScreen, roomScreen } from "./lobby/room.js";
import { setupScreen } from "./lobby/setup.js";
import { importScreen } from "./review/import.js";
import { revisit, startRouter } from "./router.js";
import { applyTheme } from "./ui/account.js";
import { startHeader } from "./ui/header.js";
import { tell } from "./ui/messages.js";

// The board is half of the page's code, so the first screen does not wait for it.
const loadTable = () => import("./table/screen.js");
const loadReview = () => import("./review/screen.js");

applyTheme();
await loadLanguage(preferredLanguage());
sessionEvents.addEventListener("lost", () => tell(t("account.lost")));
let playerId = "";
sessionEvents.addEventListener("player", () => {
  // What is on the screen was another player's.
  if (playerId && playerId !== me()?.id) revisit();
  playerId = me()?.id ?? "";
});
startHeader();
startRouter({
  "": homeScreen,
  play: setupScreen,
  room: roomScreen,
  join: inviteScreen,
  queue: queueScreen,
  game: async (visit) => (await loadTable()).gameScreen(visit),
  review: async (visit) => (await loadReview()).reviewScreen(visit),
  import: importScreen,
  watch: liveScreen,
  leaders: leadersScreen,
  mine: myGamesScreen,
});
// Fetched now, so that a tab left open through an upgrade does not mix releases. A failure shows when they are needed.
Promise.allSettled([loadTable(), loadReview()]);
