"""A server and a file answer alike."""

import _thread
import json
import signal
import socket
import threading
from datetime import date, datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import Server
from support import after, command

import qipan
from qipan import Archive, Client, Game, GameFile, ServerError, _arrow
from qipan.filters import Filter
from qipan.types import Grain


@pytest.fixture(scope="module")
def small_file(collection: Path) -> GameFile:
    """The collection without its tic-tac-toe."""
    return GameFile(qipan.dumps(GameFile(collection).export(min_plies=4, reason=["checkmate", "unfinished"]), "jsonl"))


@pytest.fixture(scope="module", params=["server", "file"])
def archive(request: pytest.FixtureRequest, server: Server, small_file: GameFile) -> Archive:
    return Client(server.url, server.token) if request.param == "server" else small_file


@pytest.mark.parametrize(
    ("filter", "count"),
    [
        ({}, 3),
        ({"game": Game("chess", variant="chess960")}, 0),
        ({"options": {"auto_end": True}, "name": "Bo 2", "rated": None}, 1),
        ({"result": "decisive", "winner": 1, "reason": "checkmate"}, 1),
        ({"imported": True, "bots": False, "rated": False, "min_plies": 5, "max_plies": 5}, 1),
        ({"since": date(2024, 3, 2), "before": "2024-03-03T00:00:00Z"}, 1),
        ({"before": datetime(2024, 3, 2, 1, tzinfo=timezone(timedelta(hours=8)))}, 1),
        ({"speed": "blitz"}, 0),
        ({"min_rating": 1500}, 0),
        ({"player": "0190a0a0-0000-7000-8000-000000000000"}, 0),
        ({"after": "1. e4 e5 2.Nf3 2...Nc6"}, 2),
        ({"position": after(Game("chess"), "f3").position, "after": ["e5"]}, 1),
        ({"game": "fog-chess", "seen_by": 0}, 2),
        ({"pieces": {"b5": "B|N", "f1": "."}, "material": {"Q": 1, "p": (8, None)}}, 1),
    ],
)
def test_filters_choose_the_same_games_for_every_call(archive: Archive, filter: Filter, count: int) -> None:
    chess: Filter = {"game": "chess"}
    chess.update(filter)
    assert archive.count(**chess) == len(archive.search(**chess)) == len(archive.export(**chess).table()) == count


@pytest.mark.parametrize(
    ("filter", "words"),
    [
        ({"colour": "red"}, "no filter 'colour'"),
        ({"result": "win"}, "result: must be one of"),
        ({"since": "03/01/2024"}, "since"),
        ({"min_plies": -1}, "min_plies"),
        ({"rated": "false"}, "rated: must be True or False"),
        ({"game": "chess", "after": "e5"}, "action 1"),
        ({"after": "e4"}, "game"),
    ],
)
def test_a_bad_filter_is_explained(archive: Archive, filter: dict[str, Any], words: str) -> None:
    with pytest.raises((TypeError, ValueError, ServerError), match=words):
        archive.count(**filter)


def test_a_search_lists_the_latest_first(archive: Archive) -> None:
    found = archive.search(2, game="chess").to_pylist()
    assert [game["names"] for game in found] == [["Ada", "Bo 3"], ["Ada", "Bo 2"]]
    assert (found[0]["ended_at"].date(), found[0]["winners"]) == (date(2024, 3, 3), None)


def test_a_search_follows_its_pages(server: Server) -> None:
    assert len(set(Client(server.url, "").search(999, game="tic-tac-toe")["game_id"].to_pylist())) == 205


def test_the_explorer_counts_what_was_played(archive: Archive) -> None:
    explored = archive.explore(game="chess", after="f3 e5 g4")
    assert [(it["text"], it["tally"]["wins"]) for it in explored["actions"]] == [("Qh4#", [0, 1])]
    start = archive.explore(2, "canonical", game="chess")
    assert (start["total"]["games"], start["actions_left_out"], start["actions"][0]["text"]) == (3, 1, "e2e4")


def test_observations_are_the_views_of_a_replay(archive: Archive) -> None:
    export = archive.export(game="fog-chess")
    rows = export.table("observation", truth=False).to_pylist()
    plies = [ply for record in export for ply in record.replay()]
    assert len(rows) == 24
    for row, (state, seat, action) in zip(rows, plies, strict=True):
        assert json.loads(row["observation"]) == state.view(seat)
        assert (row["legal"], row["action"]) == (state.legal_actions(), action)
    assert set(export.table("observation").column_names) - rows[0].keys() == {"true_position", "true_cells"}


@pytest.mark.parametrize("by", ["game", "seat", "action", "observation"])
def test_tables_are_those_of_the_command(server: Server, tmp_path: Path, by: Grain) -> None:
    path, export = tmp_path / "games.parquet", Client(server.url, server.token).export(game="chess")
    command("export", "--game", "chess", "--by", by, "-o", path, "--server", server.url, "--token", server.token)
    batches = list(export.batches(by, rows=1))
    assert len(batches) == 3
    assert export.table(by) == pa.Table.from_batches(batches) == pq.read_table(path)


def test_of_two_versions_of_a_game_the_later_stands() -> None:
    parts = [pa.table({"game_id": ["a", "b", "a"], "version": [4, 9, 4]}), pa.table({"game_id": ["a"], "version": [5]})]
    assert _arrow.latest_versions(_arrow.joined(parts)).to_pydict() == {"game_id": ["b", "a"], "version": [9, 5]}


def test_a_cursor_gives_only_what_is_new(server: Server) -> None:
    client = Client(server.url, server.token)
    first = client.export(game="jungle")
    assert list(first) == []
    for line in ("a3a4", "g3g4"):
        text = qipan.dumps(after(Game("jungle"), line).to_record(), "text").decode()
        command("import", "-", "--server", server.url, "--token", server.token, stdin=text)
        first = client.export(first.cursor, game="jungle")
        assert [record.actions for record in first] == [[line]]


def test_pseudonyms_replace_names(server: Server) -> None:
    names = Client(server.url, server.token).export(pseudonym_key=b"k" * 16, game="chess").table()["name_0"]
    assert len(names) == 3
    assert "Ada" not in names.to_pylist()


def test_a_guest_may_download_but_not_export(server: Server) -> None:
    guest = Client(server.url, "")
    game_id = guest.search(reason="checkmate")["game_id"][0].as_py()
    record = guest.download(game_id)
    assert (record.id, record.actions[-1]) == (game_id, "d8h4")
    with pytest.raises(ServerError) as refusal:
        guest.export().table()
    assert refusal.value.code == "PermissionDenied"


def test_a_server_that_is_not_there_is_explained() -> None:
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ServerError, match="cannot connect.*refused"):
            Client(f"127.0.0.1:{closed.getsockname()[1]}", "")
    with pytest.raises(ServerError, match="not a server's address"):
        Client("127.0.0.1:port", "")


def test_ctrl_c_ends_a_call_that_gets_no_answer(request: pytest.FixtureRequest) -> None:
    def interrupt_on_request(connection: socket.socket) -> None:
        received = b""
        # HTTP/2's opening and settings are shorter than this, so by then the call is waiting.
        while len(received) < 120:
            received += connection.recv(4096)
        _thread.interrupt_main()

    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Client(f"127.0.0.1:{silent.getsockname()[1]}", "token", patience=0)
        with silent.accept()[0] as connection:
            threading.Thread(target=interrupt_on_request, args=[connection], daemon=True).start()
            with pytest.raises(KeyboardInterrupt):
                client.count()
