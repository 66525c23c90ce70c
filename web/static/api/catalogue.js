// The games, asked for once.

import { call } from "./client.js";

/** @import {DescribeGameResponseJson, GameKindJson, TermsJson} from "#api" */

/** @type {GameKindJson[] | undefined} */
let kinds;
/** @type {Map<string, DescribeGameResponseJson>} */
const descriptions = new Map();

export async function loadCatalogue() {
  kinds ??= (await call("CatalogueService/ListGames", {})).games ?? [];
}

/** Every game, once the catalogue is loaded. */
export const allKinds = () => kinds ?? [];

/** @param {string | undefined} id */
export const kindOf = (id) => allKinds().find((kind) => kind.id === id);

/** @param {TermsJson} terms */
export async function describe({ game, options }) {
  const key = JSON.stringify([game, options]);
  const description = descriptions.get(key) ?? (await call("CatalogueService/DescribeGame", { game, options }));
  descriptions.set(key, description);
  return description;
}
