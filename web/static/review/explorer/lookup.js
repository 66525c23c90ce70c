// Asking the archive about one position after another, without flooding it.

import { call } from "../../api/client.js";
import { learnPlayers } from "../../api/players.js";

/** @import {ExplorePositionRequestJson, ExplorePositionResponseJson} from "#api" */
/** @typedef {{answer?: ExplorePositionResponseJson, error?: unknown}} Finding Neither, while it loads. */

const DEBOUNCE_MS = 200;
/** The pauses before asking again, while some results are too new to be counted. */
const PENDING_MS = [1000, 2000, 4000, 8000];
const MOST_KEPT = 500;

/** @param {(finding: Finding) => void} onFinding Told only of the request that is wanted now. */
export function createLookup(onFinding) {
  /** @type {Map<string, {answer: ExplorePositionResponseJson, repeats: number}>} */
  const kept = new Map();
  let wantedKey = "";
  let asking = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function stop() {
    wantedKey = "";
    clearTimeout(timer);
    asking.abort();
  }

  /** @param {ExplorePositionRequestJson} request */
  function report(request) {
    const known = kept.get(wantedKey);
    const pause = known ? known.answer.pending && PENDING_MS[known.repeats] : DEBOUNCE_MS;
    if (pause) timer = setTimeout(() => ask(request), pause);
    onFinding({ answer: known?.answer });
  }

  /** @param {ExplorePositionRequestJson} request */
  async function ask(request) {
    const { signal } = (asking = new AbortController());
    try {
      const answer = await call("ArchiveService/ExplorePosition", request, { signal });
      const seats = (answer.sampleGames ?? []).flatMap(({ seats = [] }) => seats);
      await learnPlayers(seats.map(({ playerId = "" }) => playerId));
      signal.throwIfAborted();
      kept.set(wantedKey, { answer, repeats: (kept.get(wantedKey)?.repeats ?? -1) + 1 });
      if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
    } catch (error) {
      // If asking again fails, the earlier answer stands.
      if (!signal.aborted && !kept.has(wantedKey)) onFinding({ error });
      return;
    }
    report(request);
  }

  return {
    stop,
    /** @param {ExplorePositionRequestJson} request */
    want(request) {
      const key = JSON.stringify(request);
      if (key === wantedKey) return;
      stop();
      wantedKey = key;
      report(request);
    },
  };
}
