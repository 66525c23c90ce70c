// The server's clock, and its word for this connection's lag.

import { call } from "./client.js";

/** A lag ticket lasts two minutes. */
const SYNC_EVERY_MS = 60_000;

let offsetMs = 0;
let ticket = "";

export const serverNow = () => Date.now() + offsetMs;
export const lagTicket = () => ticket;

/**
 * Measures now and every minute, until the signal aborts.
 * @param {AbortSignal} signal
 */
export function keepTime(signal) {
  const sync = async () => {
    const { probe } = await call("ClockService/SyncTime", {}, { signal });
    const reply = await call("ClockService/SyncTime", { probe }, { signal });
    // A retry would pass for a long round trip.
    offsetMs = Number(reply.serverTimeMs) + Math.min(reply.roundTripMs ?? 0, 1000) / 2 - Date.now();
    ticket = reply.lagTicket ?? "";
  };
  // Until a measurement succeeds the last one serves, and the game's stream reports a lost connection.
  const trySync = () => sync().catch((error) => signal.aborted || console.warn("the clock is not in step", error));
  const timer = setInterval(trySync, SYNC_EVERY_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  trySync();
}
