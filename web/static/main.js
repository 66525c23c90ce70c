// Starts the page.

import { sessionEvents } from "./api/session.js";
import { loadLanguage, preferredLanguage, t } from "./i18n/index.js";
import { homeScreen } from "./lobby/home.js";
import { leadersScreen } from "./lobby/leaders.js";
import { liveScreen } from "./lobby/live.js";
import { myGamesScreen } from "./lobby/mine.js";
import { queueScreen } from "./lobby/queue.js";
import { inviteScreen, roomScreen } from "./lobby/room.js";
import { setupScreen } from "./lobby/setup.js";
import { reviewScreen } from "./review/screen.js";
import { startRouter } from "./router.js";
import { gameScreen } from "./table/screen.js";
import { applyTheme } from "./ui/account.js";
import { startHeader } from "./ui/header.js";
import { tell } from "./ui/messages.js";

applyTheme();
await loadLanguage(preferredLanguage());
sessionEvents.addEventListener("lost", () => tell(t("account.lost")));
startHeader();
startRouter({
  "": homeScreen,
  play: setupScreen,
  room: roomScreen,
  join: inviteScreen,
  queue: queueScreen,
  game: gameScreen,
  review: reviewScreen,
  watch: liveScreen,
  leaders: leadersScreen,
  mine: myGamesScreen,
});
