// Who is playing. A newcomer becomes a guest at the first call that needs a token; all tabs share that token.

import { recall, remember, storageName } from "../storage.js";
import { ApiError, isRefusal } from "./connect.js";
import { insist } from "./retry.js";

/** @import {GetMeResponseJson, PlayerJson, SessionJson} from "#api" */
/** @typedef {{token: string, player: PlayerJson}} Identity */

const SOONEST_REFRESH_MS = 60_000;
const LATEST_REFRESH_MS = 12 * 3_600_000;

/** Fires "player" when the player or their name changes, and "lost" when a token has stopped working. */
export const sessionEvents = new EventTarget();

/** @type {Promise<Identity> | undefined} */
let opening;
/** @type {Identity | undefined} */
let current;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let refreshTimer;

/** The player, once a call has signed in. */
export const me = () => current?.player;

/** @param {unknown} error */
export const isDeadToken = (error) => isRefusal(error, "TOKEN_INVALID", "TOKEN_EXPIRED", "TOKEN_REVOKED");

export function identity() {
  opening ??= open().catch((error) => {
    opening = undefined;
    throw error;
  });
  return opening;
}

/** @returns {Promise<Identity>} */
async function open() {
  const stored = recall("token");
  if (stored) {
    try {
      return await useToken(stored);
    } catch (error) {
      if (!isDeadToken(error)) throw error;
      sessionEvents.dispatchEvent(new Event("lost"));
    }
  }
  const guest = await insist("PlayerService/SignInGuest", {}, {}).catch((error) => {
    throw isRefusal(error, "NOT_ALLOWED") ? new ApiError(error.code, "NO_GUESTS", error.message) : error;
  });
  // Another tab may have signed in meanwhile.
  if (recall("token") !== stored) return open();
  return adopt(guest.token, guest);
}

/**
 * Becomes the player whose token this is, if it works.
 * @param {string} token
 */
export async function useToken(token) {
  // A header cannot hold anything else.
  if (!/^[!-~]+$/.test(token)) throw new ApiError("unauthenticated", "TOKEN_INVALID", "not a token");
  return adopt(token, await insist("PlayerService/GetMe", {}, { token }));
}

/**
 * @param {string} token
 * @param {GetMeResponseJson} who
 */
function adopt(token, { player = {}, session = {} }) {
  current = { token, player };
  opening = Promise.resolve(current);
  remember("token", token);
  clearTimeout(refreshTimer);
  if (session.kind === "TOKEN_KIND_GUEST" || session.kind === "TOKEN_KIND_ACCOUNT") refresh(current);
  sessionEvents.dispatchEvent(new Event("player"));
  return current;
}

/** @param {Identity} who */
async function refresh(who) {
  let waitMs = SOONEST_REFRESH_MS;
  try {
    /** @type {{token: string, session: SessionJson}} */
    const { token, session } = await insist("PlayerService/RefreshToken", {}, { token: who.token });
    if (who !== current) return;
    remember("token", (who.token = token));
    waitMs = Math.max(waitMs, Math.min((Number(session.expireTimeMs) - Date.now()) / 2, LATEST_REFRESH_MS));
  } catch (error) {
    // The next call meets the same refusal, and shows it.
    if (error instanceof ApiError && !error.passing) return;
  }
  if (who === current) refreshTimer = setTimeout(() => refresh(who), waitMs);
}

/**
 * After a call has found a token dead: the next one signs in afresh.
 * @param {string} token
 */
export function discard(token) {
  if (current?.token === token) current = opening = undefined;
}

/** @param {PlayerJson} player */
export function renamed(player) {
  if (current) current.player = player;
  sessionEvents.dispatchEvent(new Event("player"));
}

addEventListener("storage", async ({ key, newValue: token }) => {
  const who = current;
  if (key !== storageName("token") || !token || !who) return;
  // Another tab has refreshed the token, or signed in as someone else. If that cannot be told, this tab keeps its own.
  const other = await insist("PlayerService/GetMe", {}, { token }).catch(() => undefined);
  if (other?.player.id === who.player.id) who.token = token;
  else if (other) location.reload();
});
