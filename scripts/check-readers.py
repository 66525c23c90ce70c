#!/usr/bin/env python3
"""Check that python-chess, sgfmill, cshogi and DuckDB read what Qipan writes.

Each library plays seeded random games. Qipan exports them, and the library must find the same
start, moves, players, comments and result. DuckDB must find the same in the tables and the JSON
Lines of `qipan export`. Needs `pip install chess sgfmill cshogi duckdb`.
"""

import argparse
import io
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import chess
import chess.pgn
import cshogi
import duckdb
from cshogi import CSA, KI2, KIF
from sgfmill import boards, common, sgf, sgf_moves

Json = dict[str, Any]
# What was compared, what the library found, and what it should have found.
Findings = Iterator[tuple[str, Any, Any]]

CHESS_STARTS = [chess.STARTING_FEN, "r3k2r/1P4p1/8/3N1N2/8/3N1N2/1p4P1/R3K2R b Kq - 4 30"]
SHOGI_STARTS = [
    ("none", None, cshogi.STARTING_SFEN),
    ("bishop", None, "lnsgkgsnl/1r7/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"),
    ("none", "4k4/2g1g1g2/9/9/9/9/2S1S1S2/9/1+R2K2+R1 w 2B11PGs3n 1", None),
]


def export(binary: str, game: Json, target: str) -> bytes:
    command = [binary, "convert", "-", "--to", target]
    line = json.dumps(game).encode()
    done = subprocess.run(command, input=line, capture_output=True, timeout=60, check=False)
    if done.returncode != 0:
        raise SystemExit(f"cannot export as {target}: {done.stderr.decode(errors='replace')}")
    return done.stdout


def check_chess(binary: str, rng: random.Random) -> Findings:
    start = rng.choice(CHESS_STARTS)
    sans: list[str]
    board, sans = chess.Board(start), []
    while len(sans) < 200 and not board.is_game_over():
        sans.append(board.san_and_push(rng.choice(list(board.legal_moves))))
    actions = [move.uci() for move in board.move_stack]
    players, comment = ["O'Neil [Zoë]", "王; 1-0"], "a (b) {c; [d]"
    game: Json = {"game": "chess", "position": start, "actions": actions, "players": players}
    game |= {"comments": [comment] * len(actions), "think_ms": [1500] * len(actions)}
    text = export(binary, game, "pgn").decode()
    found: Any = chess.pgn.read_game(io.StringIO(text))
    yield "errors", found.errors, []
    yield "start", found.board().fen(), start
    yield "moves", [move.uci() for move in found.mainline_moves()], actions
    yield "SAN", [san for san in sans if f" {san} " not in text.replace("\n", " ")], []
    yield "players", [found.headers["White"], found.headers["Black"]], players
    yield "result", found.headers["Result"], board.result()
    yield "think time", found.end().emt(), 1.5
    last = found.end()
    # Version 2 of python-chess keeps a list of comments.
    comments = last.comments if hasattr(last, "comments") else [last.comment]
    yield "comment", comments, [f"[%emt 0:00:01.500] {comment}"]


def check_go(binary: str, rng: random.Random) -> Findings:
    size, handicap = rng.choice([9, 13, 19]), rng.choice([0, 2, 5])
    game = {"game": "go", "options": {"size": size, "komi": 6.5, "handicap": handicap}}
    empty = sgf.Sgf_game.from_bytes(export(binary, game | {"actions": []}, "sgf"))
    board: boards.Board = sgf_moves.get_setup_and_moves(empty)[0]
    yield "handicap stones", len(board.list_occupied_points()), handicap
    plays = []
    for number in range(40):
        colour = "bw"[(number + (handicap > 0)) % 2]
        point = rng.choice([point for point in board.board_points if not board.get(*point)])
        near = [(point[0] + a, point[1] + b) for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
        has_liberty = any(other in board.board_points and not board.get(*other) for other in near)
        plays.append((colour, point if has_liberty and number != 20 else None))
        if plays[-1][1]:
            board.play(*point, colour)
    players, comment = ["a]b\\", "能:表 (;B[aa])"], "one\\]\ntwo"
    game |= {"actions": [common.format_vertex(point) for _, point in plays], "players": players}
    game |= {"comments": [comment] * len(plays), "result": {"winners": [1], "margin": 2.5}}
    found = sgf.Sgf_game.from_bytes(export(binary, game, "sgf"))
    yield "size and komi", (found.get_size(), found.get_komi()), (size, 6.5)
    yield "handicap", found.get_handicap() or 0, handicap
    yield "moves", sgf_moves.get_setup_and_moves(found)[1], plays
    yield "players", [found.get_player_name(colour) for colour in "bw"], players
    yield "result", found.get_root().get("RE"), "W+2.5"
    yield "comment", found.get_last_node().get("C"), comment


def check_gomoku(binary: str, rng: random.Random) -> Findings:
    points = rng.sample([(row, column) for row in range(15) for column in range(15)], 8)
    actions = [f"{chr(ord('a') + column)}{row + 1}" for row, column in points]
    found = sgf.Sgf_game.from_bytes(export(binary, {"game": "gomoku", "actions": actions}, "sgf"))
    yield "moves", [point for _, point in sgf_moves.get_setup_and_moves(found)[1]], points


def check_shogi(binary: str, rng: random.Random) -> Findings:
    handicap, position, usual = rng.choice(SHOGI_STARTS)
    actions: list[str]
    board, actions, ki2_moves = cshogi.Board(position or usual), [], []
    start = board.sfen()
    while len(actions) < 120 and not board.is_game_over():
        move = rng.choice(list(board.legal_moves))
        actions.append(cshogi.move_to_usi(move))
        ki2_moves.append(KI2.move_to_ki2(move, board))
        board.push(move)
    players, winner = ["能表 一郎", "Bo, Jr."], 1 - board.turn
    game: Json = {"game": "shogi", "options": {"handicap": handicap}, "position": position}
    game |= {"actions": actions, "players": players, "think_ms": [3000] * len(actions)}
    game |= {"result": {"winners": [winner], "reason": "resignation"}}
    parsed = {"csa": CSA.Parser.parse_str(export(binary, game, "csa").decode())[0]}
    # cshogi does not read a board that is drawn in KIF.
    if position is None:
        parsed["kif"] = KIF.Parser.parse_str(export(binary, game, "kif").decode("cp932"))
        parsed["kifu"] = KIF.Parser.parse_str(export(binary, game, "kifu").decode())
    for name, found in parsed.items():
        yield f"{name} start", cshogi.Board(found.sfen).sfen(), start
        yield f"{name} moves", [cshogi.move_to_usi(move) for move in found.moves], actions
        yield f"{name} players", list(found.names), players
        yield f"{name} result", found.win, [cshogi.BLACK_WIN, cshogi.WHITE_WIN][winner]
    # cshogi writes KI2 but does not read it, so here the roles are reversed.
    head = export(binary, game | {"actions": [], "think_ms": []}, "ki2u").decode().split("まで")[0]
    command = [binary, "convert", "-", "--to", "actions"]
    text = (head + " ".join(ki2_moves)).encode()
    done = subprocess.run(command, input=text, capture_output=True, timeout=60, check=False)
    yield "ki2 moves", json.loads(done.stdout)["actions"] if done.stdout else done.stderr, actions


def check_tables(binary: str, rng: random.Random) -> Findings:
    board = chess.Board()
    while len(board.move_stack) < 30 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    actions = [move.uci() for move in board.move_stack]
    thinks = [rng.randrange(60_000) for _ in actions]
    players, comment, roll = ["=1+1", '王, "Bo"'], 'one,\n"two"', rng.randint(1, 6)
    first: Json = {"game": "chess", "actions": actions, "think_ms": thinks, "players": players}
    first |= {"comments": [comment] * len(actions), "tags": {"Date": "1851.06.21"}}
    first |= {"result": {"winners": [1], "reason": "resignation"}}
    second = {"game": "snakes-and-ladders", "actions": ["roll"], "dice": [roll]}
    lines = "".join(json.dumps(game) + "\n" for game in [first, second]).encode()
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:

        def ask(name: str, grain: str, query: str) -> list[Any]:
            path = f"{folder}/{name}"
            command = [binary, "export", "--input", "-", "-o", path, "--force"]
            command += ["--by", grain] if grain else []
            subprocess.run(command, input=lines, capture_output=True, timeout=60, check=True)
            return database.execute(query.replace("$file", f"'{path}'")).fetchall()

        for name, formula in [("rows.parquet", "=1+1"), ("rows.csv", "'=1+1")]:
            query = "SELECT name_0, name_1, epoch_ms(started_at), plies, imported FROM $file"
            wanted = (formula, players[1], -3_740_515_200_000, len(actions), True)
            yield f"{name} by game", ask(name, "game", query)[0], wanted
            query = "SELECT winners::text, revision, bots, ended_at IS NULL FROM $file"
            yield f"{name} results", ask(name, "game", query), [("1", 1, 0, False), (None, 1, 0, True)]
            found = ask(name, "seat", "SELECT result, think_ms FROM $file WHERE game = 'chess'")
            yield f"{name} by seat", found, [("lost", sum(thinks[::2])), ("won", sum(thinks[1::2]))]
            query = "SELECT action, think_ms, comment, dice::integer FROM $file WHERE NOT taken_back"
            rows = [(action, think, comment, None) for action, think in zip(actions, thinks, strict=True)]
            yield f"{name} by action", ask(name, "action", query), [*rows, ("roll", None, None, roll)]
        query = """SELECT list_contains(legal, action), observation->>'$.cells.e1', json_array_length(witnessed)
            FROM $file WHERE ply = 1 AND game = 'chess'"""
        yield "by observation", ask("rows.parquet", "observation", query), [(True, "K", 0)]
        query = "SELECT winners_list, dice_list FROM $file"
        yield "lists", ask("rows.parquet", "game", query), [([1], []), (None, [roll])]
        command = [binary, "export", "--input", "-", "--folder", f"{folder}/lake"]
        subprocess.run(command, input=lines, capture_output=True, timeout=60, check=True)
        found = database.execute(f"SELECT month, plies FROM '{folder}/lake/*/*/*.parquet' ORDER BY month").fetchall()
        yield "a folder", found, [("1851-06", len(actions)), ("undated", 1)]
        query = """SELECT entry.events[1].acted.action, summary.seats[entry.events[1].acted.seat + 1].name
            FROM (SELECT summary, unnest(log) AS entry FROM $file)
            WHERE entry.events[1].acted IS NOT NULL AND summary.terms.game = 'chess' ORDER BY entry.seq"""
        named = [(action, players[ply % 2]) for ply, action in enumerate(actions)]
        yield "JSON Lines", ask("logs.jsonl", "", query), named


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the path of qipan")
    parser.add_argument("--games", type=int, default=20, help="of each kind (default: 20)")
    args = parser.parse_args()
    passed = failed = 0
    for check in [check_chess, check_go, check_gomoku, check_shogi, check_tables]:
        for seed in range(args.games):
            faults = [item for item in check(args.binary, random.Random(seed)) if item[1] != item[2]]
            for what, found, wanted in faults:
                print(f"FAIL {check.__name__}, seed {seed}, {what}: {found!r}, not {wanted!r}")
            passed, failed = passed + (not faults), failed + bool(faults)
    print(f"{passed} games passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
