// What a seat's clock reads at an instant. Only the server decides that time has run out.

/** @import {SeatStatusJson, TimeControlJson} from "#api" */

/**
 * @typedef {object} Reading
 * @property {number} ms The total time left or, without any, the time for this move.
 * @property {number} [periods] The byo-yomi periods left, the running one included.
 * @property {number} [moveMs] The time for this move, where that ends before `ms` does.
 * @property {number} [deadlineInMs] While it runs: until the flag falls.
 */

/**
 * @param {TimeControlJson} control
 * @param {SeatStatusJson} status
 * @param {number | undefined} now Undefined for the clock as the turn began.
 * @param {boolean} hasActed
 * @returns {Reading | undefined} Nothing in a game without a clock.
 */
export function readClock(control, status, now, hasActed) {
  const { totalMs, byoYomiMs = 0, perMoveMs, deploymentMs, daysPerMove = 0 } = control;
  const since = Number(status.runningSinceMs ?? 0);
  const usedMs = since && now ? Math.max(0, now - since) : 0;
  const allowedMs = status.deadlineMs ? Number(status.deadlineMs) - since : undefined;
  const deadlineInMs = allowedMs === undefined ? undefined : Math.max(0, allowedMs - usedMs);
  if (deadlineInMs !== undefined && !hasActed && allowedMs === deploymentMs) return { ms: deadlineInMs, deadlineInMs };
  if (!totalMs && !byoYomiMs) {
    const limitMs = perMoveMs ?? daysPerMove * 86_400_000;
    return limitMs ? { ms: deadlineInMs ?? limitMs, deadlineInMs } : undefined;
  }
  let ms = (status.remainingMs ?? 0) - usedMs;
  let periods = byoYomiMs ? (status.periods ?? 0) : undefined;
  if (ms <= 0 && periods) {
    periods = Math.max(0, periods - Math.floor(-ms / byoYomiMs));
    ms = periods ? byoYomiMs - (-ms % byoYomiMs) : 0;
  }
  const moveMs = deadlineInMs !== undefined && deadlineInMs < ms ? deadlineInMs : undefined;
  return { ms: Math.max(0, ms), periods, moveMs, deadlineInMs };
}

/**
 * "1:02:03" or "2:03", rounded up, so that "0:00" means that no time is left.
 * @param {number} ms
 */
export function digits(ms) {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (/** @type {number} */ value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
