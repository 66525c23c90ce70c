// Keeps a table in step with its game's stream.

import { describe } from "../api/catalogue.js";
import { follow } from "../api/client.js";
import { learnPlayers } from "../api/players.js";
import { keepTime } from "../api/time.js";
import { redirect } from "../router.js";
import { createTable } from "./table.js";
import { applyUpdate, mustStayConnected } from "./view.js";

/** @import {GameViewJson} from "#api" */
/** @import {Visit} from "../router.js" */

/** @param {Visit} visit */
export async function gameScreen({ id: gameId, signal, show, onLink }) {
  /** @type {GameViewJson | undefined} */
  let view;
  /** @type {ReturnType<typeof createTable> | undefined} */
  let table;
  signal.throwIfAborted();
  keepTime(signal);
  await follow("ViewService/WatchGame", {
    signal,
    request: () => ({ gameId, afterSeq: view?.table?.seq, afterTimeMs: view?.table?.timeMs }),
    whileHidden: () => view !== undefined && mustStayConnected(view),
    onLink,
    async onMessage({ snapshot, update }) {
      const next = snapshot ?? (view && update && applyUpdate(view, update));
      if (!next) return;
      if (table) {
        table.update(next, update?.notices ?? []);
        const nextGameId = next.table?.nextGameId;
        if (nextGameId && !view?.table?.nextGameId) redirect(`#/game/${nextGameId}`);
      } else {
        const [description] = await Promise.all([
          describe(next.info?.terms ?? {}),
          learnPlayers(next.info?.playerIds ?? []),
        ]);
        signal.throwIfAborted();
        table = createTable(description, next, signal);
        show(table.element);
      }
      view = next;
    },
  });
  table?.close();
}
