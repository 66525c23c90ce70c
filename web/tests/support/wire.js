// A proxy between one browser and the test's server, which records every answer and can break the connection.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { test as base } from "./fixtures.js";

/** @typedef {{method: string, streamed: boolean, sent: Buffer[], received: Buffer[]}} Exchange */

/**
 * The whole messages among a body's chunks.
 * @param {Buffer[]} chunks
 * @param {boolean} streamed
 * @returns {any[]}
 */
function messagesOf(chunks, streamed) {
  let bytes = Buffer.concat(chunks);
  if (!streamed) return bytes.length ? [JSON.parse(bytes.toString())] : [];
  const messages = [];
  while (bytes.length >= 5 && bytes.length >= 5 + bytes.readUInt32BE(1)) {
    const end = 5 + bytes.readUInt32BE(1);
    messages.push(JSON.parse(bytes.subarray(5, end).toString()));
    bytes = bytes.subarray(end);
  }
  return messages;
}

/** @param {string} target */
async function openWire(target) {
  /** @type {Exchange[]} */
  const exchanges = [];
  /** @type {Set<import("node:http").ServerResponse>} */
  const streams = new Set();
  let broken = false;
  let losing = "";
  const proxy = createServer((request, response) => {
    if (broken) return void request.socket.destroy();
    const method = request.url?.split("/qipan.v1.")[1] ?? "";
    const streamed = request.headers["content-type"] === "application/connect+json";
    /** @type {Exchange} */
    const exchange = { method, streamed, sent: [], received: [] };
    if (method) exchanges.push(exchange);
    if (streamed) streams.add(response);
    const headers = { ...request.headers, "accept-encoding": "identity" };
    const upstream = forward(target + request.url, { method: request.method, headers }, (answer) => {
      if (method && method === losing) {
        losing = "";
        return void response.writeHead(502).end("Bad Gateway");
      }
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.on("data", (chunk) => exchange.received.push(chunk)).pipe(response);
    });
    upstream.on("error", () => response.destroy());
    response.on("close", () => {
      streams.delete(response);
      if (!response.writableFinished) upstream.destroy();
    });
    request.on("data", (chunk) => exchange.sent.push(chunk)).pipe(upstream);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (proxy.address());
  return {
    url: `http://127.0.0.1:${port}`,
    /** Every message that the browser has been sent, streams included. */
    received: () =>
      exchanges.flatMap(({ method, streamed, received }) =>
        messagesOf(received, streamed).map((message) => ({ method, message })),
      ),
    /** @param {string} method */
    sent: (method) =>
      exchanges
        .filter((exchange) => exchange.method === method)
        .flatMap(({ sent, streamed }) => messagesOf(sent, streamed)),
    openStreams: () => streams.size,
    /** @param {string} method Its next call reaches the server, but the answer is lost. */
    loseAnswer: (method) => void (losing = method),
    cut() {
      broken = true;
      proxy.closeAllConnections();
    },
    mend: () => void (broken = false),
    close() {
      proxy.close();
      proxy.closeAllConnections();
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof openWire>>} Wire */

/** @type {typeof base.extend<{newWire: () => Promise<Wire>}>} */
const extend = base.extend;

export const test = extend({
  newWire: async ({ server }, use) => {
    /** @type {Wire[]} */
    const wires = [];
    await use(async () => wires[wires.push(await openWire(server.url)) - 1]);
    for (const wire of wires) wire.close();
  },
});
