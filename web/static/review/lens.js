// A finished game through one pair of eyes.

import { call, follow } from "../api/client.js";

/** @import {GameViewJson, ViewpointJson} from "#api" */

/**
 * @param {string} eyes A seat's number, "spectator", or "" for the truth.
 * @returns {ViewpointJson | undefined}
 */
function viewpointOf(eyes) {
  if (eyes === "spectator") return { spectator: true };
  return /^\d$/.test(eyes) ? { seat: Number(eyes) } : undefined;
}

/**
 * Gives the plies at once, and the positions as they arrive.
 * @param {string} gameId
 * @param {string} eyes
 * @param {object} listener
 * @param {AbortSignal} listener.signal
 * @param {(position: number) => void} listener.onPosition
 * @param {(error: unknown) => void} listener.onError
 */
export async function openLens(gameId, eyes, { signal, onPosition, onError }) {
  const viewpoint = viewpointOf(eyes);
  const review = await call("ReviewService/GetReview", { gameId, viewpoint }, { signal });
  const last = review.plies?.length ?? 0;
  /** @type {GameViewJson[]} */
  const positions = [];
  follow("ReviewService/StreamPositions", {
    signal,
    request: () => ({ gameId, viewpoint, firstPly: Math.min(positions.length, last) }),
    whileHidden: () => true,
    onMessage({ ply = 0, view = {} }) {
      positions[ply] = view;
      onPosition(ply);
    },
  }).catch(onError);
  return { eyes: viewpoint ? eyes : "", viewpoint, review, positions };
}

/** @typedef {Awaited<ReturnType<typeof openLens>>} Lens */
