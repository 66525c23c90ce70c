// Queues for each game that is named, and plays it at random. It knows no game's rules.

import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { type Board, CatalogueService } from "./generated/qipan/v1/catalogue_pb.js";
import { PlayService } from "./generated/qipan/v1/play_pb.js";
import { PlayerService } from "./generated/qipan/v1/player_pb.js";
import { QueueService } from "./generated/qipan/v1/queue_pb.js";
import { type Input, ViewService } from "./generated/qipan/v1/view_pb.js";

const { values: flags, positionals: games } = parseArgs({
  allowPositionals: true,
  options: {
    server: { type: "string", default: "127.0.0.1:7700" },
    "resign-after": { type: "string", default: "500" },
    "grpc-web": { type: "boolean", default: false },
  },
});
const transport = (flags["grpc-web"] ? createGrpcWebTransport : createConnectTransport)({
  baseUrl: `http://${flags.server}`,
  // It also replaces a stream whose connection has died in silence.
  defaultTimeoutMs: 30_000,
});
// A broken connection is Unknown to fetch.
const PASSING = [Code.Unavailable, Code.Unknown, Code.DeadlineExceeded, Code.ResourceExhausted];
// The game moved on before the request arrived. The stream will say how.
const OUTDATED = [Code.Aborted, Code.FailedPrecondition];

/** Asks again after each passing failure. A request is sent unchanged, so its requestId has it carried out once. */
async function retrying<T>(ask: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof ConnectError && PASSING.includes(error.code))) throw error;
      console.log("retrying:", Code[error.code]);
      await sleep(100 + Math.random() * 400);
    }
  }
}

const below = (limit: number) => Math.floor(Math.random() * limit);
const sample = <T>(from: T[], count: number) =>
  Array.from({ length: count }, () => from.splice(below(from.length), 1)).flat();
const cells = (bitmap: Uint8Array) =>
  [...Array(bitmap.length * 8).keys()].filter((n) => (bitmap[n >> 3] >> (n % 8)) & 1);

/** Any legal action. Put your own player here. */
function choose(inputs: Input[], board: Board): string {
  const weighted = inputs.flatMap((input) => Array<Input>(cells(input.cells).length || 1).fill(input));
  const choice = weighted[below(weighted.length)];
  if (choice.stock.length > 0) {
    const placed: string[] = [];
    for (const stock of choice.stock) {
      const free = cells(stock.cells).filter((cell) => !placed[cell]);
      for (const cell of sample(free, stock.count)) placed[cell] = stock.piece;
    }
    return choice.prefix + placed.join("");
  }
  const picked = sample(cells(choice.cells), choice.minPicks + below(choice.maxPicks - choice.minPicks + 1));
  return choice.prefix + picked.map((cell) => board.cells[cell].name).join(",") + choice.suffix;
}

const guest = await retrying(() => createClient(PlayerService, transport).signInGuest({ displayName: "TypeScript" }));
const signedIn = { headers: { authorization: `Bearer ${guest.token}` } };

async function find(game: string): Promise<string> {
  const queue = createClient(QueueService, transport);
  const request = { terms: { game }, requestId: crypto.randomUUID() };
  let { ticket } = await retrying(() => queue.joinQueue(request, signedIn));
  await retrying(async () => {
    for await ({ ticket } of queue.watchTicket({ ticketId: ticket?.id }, signedIn));
  });
  return ticket?.gameId || find(game);
}

async function play(game: string): Promise<void> {
  const { board } = await retrying(() => createClient(CatalogueService, transport).describeGame({ game }));
  const [gameId, referee, answered] = [await find(game), createClient(PlayService, transport), new Set<number>()];
  console.log(game, gameId, "started");
  // A new stream goes on from the last table.
  let cursor = {};
  await retrying(async () => {
    const hangUp = new AbortController();
    const options = { ...signedIn, signal: hangUp.signal };
    for await (const { kind } of createClient(ViewService, transport).watchGame({ gameId, ...cursor }, options)) {
      const table = kind.case === "snapshot" || kind.case === "update" ? kind.value.table : undefined;
      if (!table || !board) continue;
      cursor = { afterSeq: table.seq, afterTimeMs: table.timeMs };
      if (table.outcome) {
        console.log(game, gameId, table.outcome.reason, "winners:", ...table.outcome.winners);
        return hangUp.abort();
      }
      for (const turn of table.turns.filter((turn) => !answered.has(turn.token))) {
        const resigns = answered.add(turn.token).size > Number(flags["resign-after"]);
        const request = { gameId, requestId: crypto.randomUUID() };
        const move = { ...request, action: choose(turn.inputs, board), turn: turn.token };
        const send = async () => (resigns ? referee.resign(request, signedIn) : referee.submitAction(move, signedIn));
        await retrying(send).catch((error: unknown) => {
          if (!OUTDATED.includes(ConnectError.from(error).code)) throw error;
        });
      }
    }
  });
}

for (const game of games) await play(game);
