import warnings
from pathlib import Path

import pytest
from support import after, every_game, played, variants

import qipan
from qipan import Game, QipanWarning, RecordError

PGN = '[White "Zoë"]\n[Black "<b>Bo</b>"]\n[Result "0-1"]\n\n1. e4 {<img src=x>} e5 (1... c5) 2. Nf3 0-1\n'
BAD = PGN + '\n[White "B"]\n\n1. e4 e4 *\n\n' + PGN


@every_game
def test_a_game_comes_back_from_each_of_its_formats(game_id: str) -> None:
    state = played(Game(game_id), 12, seed=3)
    for format in state.game.formats:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", QipanWarning)
            content = qipan.dumps(state.to_record(), format)
        (record,) = qipan.loads(content, game=game_id, format=format)
        assert (record.game, record.id) == (state.game, None)
        assert (record.state().history, record.state().position) == (state.history, state.position)


@every_game
def test_a_replay_goes_through_the_states_that_were_played(game_id: str) -> None:
    game = variants(game_id)[-1]
    (record,) = qipan.loads(qipan.dumps(played(game, 30, seed=4).to_record(), "jsonl"))
    state = game.start(seed=4)
    for before, seat, action in record.replay():
        assert before.position == state.position
        state.play(action, seat)
    assert state.plies == len(record.actions) > 0
    assert record.state().position == state.position


def test_a_record_has_its_names_comments_and_result() -> None:
    (record,) = qipan.loads(PGN)
    assert (record.players, record.actions) == (["Zoë", "<b>Bo</b>"], ["e2e4", "e7e5", "g1f3"])
    assert record.plies[0] == {"seat": 0, "action": "e2e4", "comment": "<img src=x>", "think_ms": None}
    assert record.result is not None
    assert (record.result["winners"], record.remarks) == ([1], ["side lines are left out"])
    page = record.html()
    assert "img src=x" in page
    assert "<img" not in page
    assert "<b>Bo" not in page
    with pytest.raises(IndexError, match="0 to 3"):
        record.state(4)


def test_a_resignation_and_a_count_are_kept() -> None:
    resigned = after(Game("chess"), "e4")
    resigned.resign()
    (record,) = qipan.loads(qipan.dumps(resigned.to_record(), "text"))
    assert record.state().outcome == resigned.outcome
    counted = after(Game("go", size=9), "E5 pass pass").to_record()
    assert counted.result is not None
    assert (counted.result["winners"], counted.result["margin"]) == ([0], 73.5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_file_is_read_as_windows_saves_it(tmp_path: Path, encoding: str) -> None:
    path = tmp_path / "棋谱.PGN"
    path.write_text(PGN, encoding, newline="\r\n")
    assert [record.players[0] for record in qipan.read(path)] == ["Zoë"]


def test_a_bad_game_is_refused_with_its_place_or_skipped() -> None:
    with pytest.raises(RecordError, match="game 2, line 9, ply 2"):
        qipan.loads(BAD)
    with pytest.warns(QipanWarning, match="game 2"):
        assert len(qipan.loads(BAD, skip_bad=True)) == 2


def test_an_export_that_was_altered_is_refused() -> None:
    with pytest.warns(QipanWarning, match="side lines"):
        line = qipan.dumps(qipan.loads(PGN), "jsonl")
    with pytest.raises(RecordError, match="game 1"):
        qipan.loads(line.replace(b"g1f3", b"g1g3"))


def test_what_is_no_record_is_explained(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        qipan.read(tmp_path / "none.pgn")
    with pytest.raises(IsADirectoryError):
        list(qipan.read(tmp_path))
    for content, words in [(b"", "empty"), (b"Dear Sir or Madam,", "does not look like")]:
        with pytest.raises(RecordError, match=words):
            qipan.loads(content)
    with pytest.raises(RecordError, match="no format"):
        qipan.loads(PGN, format="docx")


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path: Path) -> None:
    path = tmp_path / "games.pgn"
    path.write_text(PGN)
    with pytest.raises(RecordError, match="not written as pgn"):
        qipan.write(path, [*qipan.loads(PGN), Game("go").start().to_record()])
    with pytest.raises(RecordError, match="no games"):
        qipan.write(path, [])
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], PGN)
    with pytest.warns(QipanWarning, match="side lines"):
        qipan.write(path, qipan.read(path))
    assert [record.actions for record in qipan.read(path)] == [["e2e4", "e7e5", "g1f3"]]


def test_what_a_format_cannot_hold_is_told() -> None:
    with pytest.warns(QipanWarning, match="names"):
        assert qipan.dumps(after(Game("reversi"), "f5").to_record(["Ada", "Bo"]), "transcript").strip().lower() == b"f5"


def test_playing_on_from_a_record_does_not_foresee_its_dice() -> None:
    record = played(Game("snakes-and-ladders"), 30, seed=1).to_record()
    futures = set()
    for state in [record.state(10), record.state(10), list(record.replay())[10][0]]:
        for _ in range(20):
            if not state.is_over:
                state.play("roll")
        futures.add(qipan.dumps(state.to_record(), "text"))
    assert len(futures | {qipan.dumps(record, "text")}) == 4
