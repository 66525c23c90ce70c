"""Importing, the position index, the explorer and observations, on generated games of chess."""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from report import row, spread
from stack import SCRIPTS, Stack, started

Json = dict[str, Any]
GAMES, PLIES = 100_000, 80
# The rest of the million are short, since importing takes most of the time and the explorer reads no log.
SHORT_FILES, SHORT_GAMES = [15, 16, 17], 300_000
COVERED = "SELECT coalesce(max(through_number), 0) FROM position_segments WHERE state = 'ready'"
STOP_INDEXER = "UPDATE position_lease SET holder = NULL, until_ms = 9000000000000000"
START_INDEXER = "UPDATE position_lease SET until_ms = 0"
SCID = Path("/usr/games/tkscid")
# Prints the games that reached each position, by their Site, and the microseconds that the search took.
SCID_SCRIPT = """
lassign $argv folder pgn
set base [sc_base create $folder/games]
sc_base import $base $pgn
set positions [open $folder/positions]
while {[gets $positions fen] > 0} {
    sc_game new
    sc_game startBoard $fen
    sc_filter reset $base dbfilter full
    set took [lindex [time {sc_search board RESET Exact false false}] 0]
    set sites {}
    foreach {number line deleted} [sc_base gameslist $base 0 1000000 dbfilter N+] { lappend sites [lindex $line 10] }
    puts "FOUND $took $sites"
}
exit
"""


def generated(games: int, plies: int) -> Path:
    """The file is kept for the next run."""
    path = SCRIPTS.parent / os.environ.get("CARGO_TARGET_DIR", "target") / f"tmp/chess-{games}-{plies}.pgn"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        command = ["cargo", "run", "--quiet", "--release", "--locked", "-p", "qipan-games", "--example", "chess_games"]
        with path.with_suffix(".new").open("w") as out:
            subprocess.run([*command, str(games), str(plies)], cwd=SCRIPTS.parent, stdout=out, check=True)
        path.with_suffix(".new").rename(path)
    return path


def run(stack: Stack, *args: str | Path) -> tuple[float, float]:
    """The command's seconds, and its peak memory in MB."""
    began, peak = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as said:
        command = subprocess.Popen(["qipan", *args], env=stack.environment, stdout=subprocess.DEVNULL, stderr=said)
        while command.poll() is None:
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{command.pid}/status").read_text()))])
            time.sleep(0.02)
        if command.returncode:
            said.seek(0)
            raise SystemExit(f"error: qipan {args[0]} failed: {said.read()}")
    return time.monotonic() - began, peak / 1024


def sign_in(stack: Stack) -> None:
    stack.environment["QIPAN_TOKEN"] = stack.qipan("token", "--role", "analyst").strip()


def wait_for_index(stack: Stack) -> float:
    began = time.monotonic()
    while stack.sql(f"SELECT number > ({COVERED}) OR holder IS NOT NULL FROM results_head, position_lease") == ["t"]:
        time.sleep(0.5)
    return time.monotonic() - began


def caller(stack: Stack) -> Callable[[str, Json], tuple[Json, float]]:
    """Calls ArchiveService through the gateway, as JSON, and gives the answer and its milliseconds."""
    connection = HTTPConnection(stack.environment["QIPAN_SERVER"].removeprefix("http://"))
    headers = {"content-type": "application/json", "authorization": f"Bearer {stack.environment['QIPAN_TOKEN']}"}

    def call(method: str, request: Json) -> tuple[Json, float]:
        began = time.monotonic()
        connection.request("POST", f"/qipan.v1.ArchiveService/{method}", json.dumps(request).encode(), headers)
        response = connection.getresponse()
        body, took = response.read(), time.monotonic() - began
        if response.status != 200:
            raise SystemExit(f"error: {method} failed: {body!r}")
        return json.loads(body), took * 1000

    return call


def sampled_positions(stack: Stack, pgn: Path, plies: list[int]) -> list[str]:
    """For each of `plies`, the position there in another of the file's games."""
    with pgn.open() as file:
        head = file.read(2_000_000).rpartition("[Event")[0]
    convert = ["qipan", "convert", "-", "--to", "actions"]
    lines = subprocess.run(convert, env=stack.environment, input=head, capture_output=True, text=True, check=True).stdout
    games = [json.loads(line)["actions"] for line in lines.splitlines()]
    rng = random.Random(1)
    chosen = [rng.choice([actions for actions in games if len(actions) >= ply])[:ply] for ply in plies]
    requests = "".join(json.dumps({"game": "chess", "actions": actions}) + "\n" for actions in chosen)
    replies = subprocess.run(["qipan", "analyze"], env=stack.environment, input=requests, capture_output=True, text=True, check=True)
    return [json.loads(line)["position"] for line in replies.stdout.splitlines()]


def at(fen: str, **more: Any) -> Json:
    return {"filter": {"game": "chess", "position": {"text": fen}, **more}}


def positions(rounds: int) -> None:
    pgn = generated(GAMES, PLIES)
    with started() as stack:
        sign_in(stack)
        converting = median(run(stack, "convert", pgn, "--to", "actions")[0] for _ in range(rounds))
        before = stack.sample(os.getpid()).cpu
        importing = run(stack, "import", pgn)[0]
        after, indexing = stack.sample(os.getpid()).cpu, wait_for_index(stack)
        cpu = ", ".join(f"{name} {(after[name] - before[name]) / 1e6:.0f}" for name in ["client", "archive", "postgres"])
        result = f"{importing / converting:.1f}x: {importing:.0f} s against {converting:.1f} s; seconds of CPU: {cpu}"
        row(f"importing {GAMES:,} games, against converting them", result, "5x", importing <= 5 * converting)
        row("the index had them all", f"{indexing:.0f} s later")
        index_size(stack)
        stack.sql("VACUUM ANALYZE; CHECKPOINT")
        beside_scid(stack, pgn)
        observations(stack)


def index_size(stack: Stack) -> None:
    # Replaced segments are soon removed, and their pages used again. This counts only those in use.
    script = """CREATE TEMPORARY TABLE kept (LIKE position_blocks INCLUDING ALL);
        INSERT INTO kept SELECT blocks.* FROM position_blocks AS blocks JOIN position_segments ON id = segment_id
            WHERE state = 'ready' ORDER BY segment_id, last_key;
        SELECT pg_total_relation_size('kept') + sum(length(games)) FROM position_segments WHERE state = 'ready';
        SELECT pg_total_relation_size('position_blocks') + pg_total_relation_size('position_segments');
        SELECT sum(plies + 1) FROM finished_games"""
    in_use, on_disk, count = map(int, stack.sql(script))
    result = f"{in_use / count:.1f} bytes for each of {count:,} positions; {on_disk / count:.1f} with the space of replaced segments"
    row("the index", result, "40", in_use / count < 40)


def scid_finds(stack: Stack, pgn: Path, fens: list[str]) -> Iterator[tuple[float, set[str]]]:
    folder = stack.folder / "scid"
    folder.mkdir()
    (folder / "positions").write_text("".join(fen + "\n" for fen in fens))
    (folder / "search.tcl").write_text(SCID_SCRIPT)
    command = [SCID, folder / "search.tcl", folder, pgn]
    for line in subprocess.run(command, capture_output=True, text=True, check=True, timeout=1200).stdout.splitlines():
        if line.startswith("FOUND"):
            _, micros, *sites = line.split()
            yield float(micros) / 1000, set(sites)


def sites_found(stack: Stack, *flags: str) -> set[str]:
    games = map(json.loads, stack.qipan("export", "--game", "chess", *flags).splitlines())
    return {game["notes"]["tags"]["Site"] for game in games}


def beside_scid(stack: Stack, pgn: Path) -> None:
    measure = "finding a position, against Scid"
    if not SCID.exists():
        return row(measure, "not measured: Debian's scid is not installed")
    fens, call = sampled_positions(stack, pgn, [3, 4, 6, 8, 10, 14, 20, 30, 50, 80] * 6), caller(stack)
    theirs = list(scid_finds(stack, pgn, fens))
    ours = [call("CountGames", at(fen))[1] for fen in fens]
    same = but_for_rights = 0
    for fen, (_, sites) in zip(fens, theirs, strict=True):
        found = sites_found(stack, "--position", fen)
        same += found == sites
        # Scid looks only at the pieces and the turn.
        if found < sites:
            board, turn, rights = fen.split()[:3]
            fewer = {"".join(letter for bit, letter in enumerate(rights) if kept >> bit & 1) or "-" for kept in range(16)}
            but_for_rights += set().union(*(sites_found(stack, "--position", f"{board} {turn} {some} -") for some in fewer)) | found == sites
    result = f"the same games for {same} of {len(fens)} positions, and for {but_for_rights} more but for castling rights"
    row(measure, result, "the same", same == len(fens))
    times = [took for took, _ in theirs]
    row("its time", f"{spread(ours, 1)} ms against Scid's {spread(times, 1)}", "no slower", median(ours) <= median(times))
    took = run(stack, "count", "--game", "chess", "--material", "Q=0,q=0,R=1,r=1")[0]
    return row("a scan of every game for a pattern", f"{took:.1f} s")


def observations(stack: Stack) -> None:
    peaks = []
    for flags, games in [(["--since", "2023-07-01"], "ended_ms >= 1688169600000"), ([], "true")]:
        took, peak = run(stack, "export", "--by", "observation", "-o", stack.folder / "rows.parquet", "--force", *flags)
        rows = int(stack.sql(f"SELECT sum(plies) FROM finished_games WHERE {games}")[0])
        peaks.append(f"{peak:.0f} MB for {rows:,} rows")
    row("observations exported as Parquet", f"{rows / took:,.0f} rows a second; at most {', and '.join(peaks)}", "200,000", rows / took >= 200_000)


def explorer() -> None:
    files = [generated(GAMES, PLIES), *(generated(SHORT_GAMES, plies) for plies in SHORT_FILES)]
    with started() as stack:
        sign_in(stack)
        run(stack, "import", *files)
        wait_for_index(stack)
        stack.sql("VACUUM ANALYZE; CHECKPOINT")
        fens, call = sampled_positions(stack, files[0], list(range(20)) * 25), caller(stack)
        answer, first = call("ExplorePosition", at(fens[0]))
        games = int(answer["total"]["games"])
        narrow = {"minRating": 1800, "fromTimeMs": 1_500_000_000_000, "speeds": ["SPEED_BLITZ", "SPEED_RAPID"]}
        filters: dict[str, Json] = {"": {}, " by rating, date and clock": narrow, " by player": {"importedName": "Player 7"}}
        for name, more in filters.items():
            times = [call("ExplorePosition", at(fen, **more))[1] for fen in fens]
            p95 = quantiles(times, n=20)[-1]
            result = f"p50 {median(times):.1f} ms, p95 {p95:.1f} ms; the start {median(times[::20]):.1f} ms, and at first {times[0]:.0f} ms"
            row(f"exploring {games:,} games{name}, at plies 0 to 19", result, "p95 10 ms", p95 <= 10)
        # Each filter is new, so no count that was kept can answer it.
        times = [call("ExplorePosition", at(fen, fromTimeMs=number))[1] for number, fen in enumerate(fens)]
        row("the same, each with a filter never used before", f"p50 {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
        index_size(stack)
        [segments] = stack.sql("SELECT count(*) FROM position_segments WHERE state = 'ready'")
        row("a replica's first query", f"{first:.0f} ms, over {segments} segments")


def indexing(seconds: int, rounds: int) -> None:
    """Play with the indexer stopped, and with it working off a backlog, in turns on one stack."""
    with started() as stack:
        sign_in(stack)
        stack.sql(STOP_INDEXER)
        run(stack, "import", generated(GAMES // 2, PLIES))
        stack.sql("VACUUM ANALYZE; CHECKPOINT")
        del stack.environment["QIPAN_TOKEN"]
        stopped, working = [], []

        def start_indexer() -> None:
            stack.sql(START_INDEXER)

        for _ in range(rounds):
            stopped.append(stack.load("gomoku", 1000, seconds, "--multiplex").rate)
            working.append(stack.load("gomoku", 1000, seconds, "--multiplex", fault=start_indexer).rate)
            stack.sql(STOP_INDEXER)
        covered = int(stack.sql(COVERED)[0])
    share = median(working) / median(stopped)
    result = f"{share:.1%}: {spread(working)} a second against {spread(stopped)}; {covered:,} games were indexed"
    row("play while the index is built", result, "95%", share >= 0.95)
