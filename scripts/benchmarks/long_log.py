"""Appending to a long log, and loading games from it."""

import http.client
import time
from statistics import median

from report import row
from stack import Stack, started

SIZES = [1_000_000, 10_000_000]
LOADS = 2000
# Copies the finished games in `seeds` under ids of the last day. The entries of 200 games are written in turn, so that
# a game lies over as many pages as one that was played.
FILL = """
SET client_min_messages = warning;
SET synchronous_commit = off;
SET work_mem = '256MB';
CREATE TABLE IF NOT EXISTS seeds AS SELECT row_number() OVER () - 1 AS number, id, head FROM games WHERE head > 20;
CREATE TEMPORARY TABLE seed_log AS SELECT game_log.* FROM game_log JOIN seeds ON id = game_id;
CREATE TEMPORARY TABLE copies AS SELECT n, id AS original,
    (left(first_game_id(now() - interval '1 day' + n * interval '10 ms')::text, 13)
        || substr(gen_random_uuid()::text, 14))::uuid AS copy
FROM generate_series(1, (({size} - (SELECT count(*) FROM game_log)) / (SELECT avg(head) FROM seeds))::bigint) AS n
JOIN seeds ON number = n % (SELECT count(*) FROM seeds);
ANALYZE seed_log, copies;
INSERT INTO game_log SELECT copy, seq, at, seat, kind, action, entry FROM copies JOIN seed_log ON game_id = original
    ORDER BY n / 200, seq, n;
INSERT INTO games SELECT copy, head_ms, deadline_ms, ended_ms, head, plies, to_act, expected, absent, winners,
    spectators, seats, game, players, reason FROM copies JOIN games ON id = original;
VACUUM ANALYZE;
CHECKPOINT;
SELECT count(*) FROM game_log;
SELECT sum(pg_total_relation_size(relid)) FROM pg_partition_tree('game_log');
SHOW shared_buffers;
"""
COPIES = f"SELECT id FROM games WHERE id < first_game_id(now() - interval '12 hours') ORDER BY random() LIMIT {LOADS}"


def cold_load_ms(stack: Stack) -> float:
    """The median time of GetGame, for games that no service holds."""
    headers = {"authorization": f"Bearer {stack.qipan('token').strip()}", "content-type": "application/proto"}
    gateway = http.client.HTTPConnection(stack.environment["QIPAN_SERVER"].removeprefix("http://"))
    times = []
    for game in stack.sql(COPIES):
        began = time.perf_counter()
        gateway.request("POST", "/qipan.v1.ViewService/GetGame", b"\x0a\x24" + game.encode(), headers)
        reply = gateway.getresponse()
        body = reply.read()
        times.append((time.perf_counter() - began) * 1000)
        if reply.status != 200:
            raise SystemExit(f"error: a game was not loaded: {body!r}")
    return median(times)


def measure(seconds: int) -> None:
    rates, loads = [], []
    with started() as stack:
        stack.load("gomoku", 200, 5)
        for size in SIZES:
            events, stored, buffers = stack.sql(FILL.format(size=size))
            loads.append(cold_load_ms(stack))
            run = stack.load("gomoku", 200, seconds)
            rates.append(run.rate)
            result = f"{run.rate:,.0f} actions a second at {run.cpu()['postgres']:.0f} µs in Postgres"
            log = f"log of {int(events):,} events ({int(stored) / 1e6:,.0f} MB; {buffers} of buffers)"
            row(log, f"{result}; a cold load takes {loads[-1]:.2f} ms")
    appends, reads = rates[0] / rates[1], loads[1] / loads[0]
    result = f"appends cost {appends:.2f}x, cold loads {reads:.2f}x"
    row("ten times the log", result, "1.5x", max(appends, reads) <= 1.5)
