// Finds legal actions in a view, with the clicks that make them, and plays them through the API.

/** @typedef {import("./fixtures.js").Guest} Guest */
/** @typedef {{action: string, steps: string[]}} Move `steps` are for `play` in board.js. */

/**
 * Numbers below a bound, the same on every run.
 * @param {number} seed
 * @returns {(bound: number) => number}
 */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

/**
 * Every action of a turn that names at most one picked cell, and a run of neighbours in the list where it picks more.
 * @param {any} turn
 * @param {string[]} names The cells' names.
 * @returns {Move[]}
 */
export function movesOf({ inputs }, names) {
  /** @type {(Move & {key: string})[]} */
  const moves = [];
  for (const { prefix = "", suffix = "", afterCells = [], piece, cells = "", minPicks = 0, stock } of inputs) {
    if (stock) continue;
    const bytes = Buffer.from(cells, "base64");
    const free = names.filter((_, cell) => (bytes[cell >> 3] >> (cell & 7)) & 1);
    const before = piece ? [`hand:${piece}`] : afterCells.map((/** @type {number} */ cell) => names[cell]);
    if (minPicks === 0)
      moves.push({ action: prefix, steps: before.length ? before : [`button:${prefix}`], key: prefix });
    for (let i = 0; minPicks > 0 && i + minPicks <= free.length; i++) {
      const picks = free.slice(i, i + minPicks).sort();
      moves.push({
        action: prefix + picks.join(",") + suffix,
        steps: [...before, ...picks],
        key: prefix.replace(before.join(""), "") + suffix,
      });
    }
  }
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { steps } of moves) counts.set(String(steps), (counts.get(String(steps)) ?? 0) + 1);
  return moves.map(({ action, steps, key }) => ({
    action,
    steps: counts.get(String(steps)) === 1 ? steps : [...steps, `button:${key}`],
  }));
}

/**
 * @param {Guest} guest
 * @param {string} gameId
 */
export const viewOf = async (guest, gameId) => (await guest.call("ViewService/GetGame", { gameId })).view;

/**
 * The names of a game's cells.
 * @param {Guest} guest
 * @param {{game: string, options?: Record<string, string>}} terms
 * @returns {Promise<string[]>}
 */
export async function cellNames(guest, { game, options }) {
  const { board } = await guest.call("CatalogueService/DescribeGame", { game, options });
  return board.cells.map((/** @type {{name: string}} */ cell) => cell.name);
}

/**
 * Whoever may act, with their view and turn; nothing once the game is over.
 * @param {Guest[]} guests
 * @param {string} gameId
 */
export async function nextTurn(guests, gameId) {
  for (const guest of guests) {
    const view = await viewOf(guest, gameId);
    if (view.table.turns) return { guest, view, turn: view.table.turns[0] };
  }
  return undefined;
}

/**
 * @param {Guest} guest
 * @param {string} gameId
 * @param {any} turn
 * @param {string} action
 */
export const submit = (guest, gameId, turn, action) =>
  guest.call("PlayService/SubmitAction", { gameId, action, turn: turn.token, seat: turn.seat ?? 0 });

/**
 * Plays actions, each by whoever is to act.
 * @param {Guest[]} guests
 * @param {string} gameId
 * @param {string} actions Split by spaces.
 */
export async function playThrough(guests, gameId, actions) {
  for (const action of actions.split(" ").filter(Boolean)) {
    const next = await nextTurn(guests, gameId);
    if (!next) throw new Error(`the game ended before ${action}`);
    await submit(next.guest, gameId, next.turn, action);
  }
}
