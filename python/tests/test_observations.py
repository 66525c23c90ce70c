"""An observation holds the seat's view, and nothing else."""

from collections import Counter
from typing import Any

import numpy as np
import pytest
from support import after, every_game, named, played, samples, variants

import qipan
from qipan import Game, Grid, State

NOT_MARKS = {"cells", "owners", "fog", "was_hidden", "sides", "trays", "facts", "last"}


def check_holds_view(state: State, seat: int) -> None:
    view, found, features = state.view(seat), named(state, seat), state.game.feature_names
    held = (f"tray:{tray['kind']}:{tray['seat']}:{code}" for tray in view["trays"] for code in tray["pieces"])
    expected: dict[str, Any] = dict(Counter(held))
    for cell, codes in view["cells"].items():
        for code in codes.split(","):
            expected.setdefault(f"piece:{code}", Counter())[cell] += 1
    marks = {f"mark:{name}": view[name] for name in view.keys() - NOT_MARKS} | {"fog": view["fog"]}
    expected |= {name: dict.fromkeys(cells, 1) for name, cells in marks.items() if cells}
    for name, value in view["facts"].items():
        if name == "phase":
            expected[f"phase:{value}"] = 1
            continue
        slots = [f"fact:{name}"] if f"fact:{name}" in features else [f"fact:{name}:{n}" for n in range(6)]
        for slot, item in zip(slots, value.split(","), strict=False):
            assert slot in features
            assert found.get(slot, 0) == (-1 if item == "-" else pytest.approx(float(item)))
    kinds = ("piece:", "tray:", "mark:", "fog", "phase:")
    assert {name: value for name, value in found.items() if name.startswith(kinds)} == expected
    assert all(cell in found[f"side:{side}"] for cell, side in view["owners"].items())
    assert [n for n in range(6) if f"to-act:{n}" in found] == state.to_act
    assert found[f"seat:{seat}"] == 1


@every_game
def test_an_observation_holds_all_of_the_view(game_id: str) -> None:
    for state in samples(game_id):
        if not state.pending_steps:
            check_holds_view(state, state.plies % state.game.seats)


@pytest.mark.parametrize(
    ("state", "name"),
    [
        (after(Game("chess"), "e4 f5 Qh5+"), "mark:check"),
        (after(Game("xiangqi"), "h2e2 h7e7 e2e6"), "tray:captured:0:p"),
        (after(Game("go", size=9), "B1 C1 A2 D2 B3 C3 C2 B2"), "mark:ko"),
        (after(Game("go", size=9, dead_stones="agreed"), "A1 B2 pass pass dead:B2"), "mark:dead"),
        (after(Game("go", size=9), "A1 pass"), "last:still"),
        (after(Game("renju", opening="free"), "h8 a1 h9 a3 i7 a5 j7 a7"), "mark:forbidden"),
        (after(Game("renju"), "h8 h9 h10 h7 c3,d5"), "mark:offered"),
        (after(Game("banqi", chain=True), "a1b1", "7k/8/8/Rpp5 w 0"), "phase:chain"),
    ],
)
def test_what_random_play_seldom_reaches_is_there_too(state: State, name: str) -> None:
    check_holds_view(state, 0)
    assert name in named(state, 0)


@pytest.mark.parametrize("game_id", [game_id for game_id in qipan.game_ids() if Game(game_id).has_secrets])
def test_no_seat_can_tell_a_redrawn_state_from_the_truth(game_id: str) -> None:
    redrawn = 0
    for index, state in enumerate(samples(game_id)):
        for seat in range(state.game.seats):
            twin = state.redraw_unseen(seat, seed=index)
            redrawn += twin.position != state.position
            assert np.array_equal(twin.observation(seat), state.observation(seat))
            assert np.array_equal(twin.mask(seat), state.mask(seat))
            assert state.mask(seat).any() == (seat == state.seat)
            if index % 8 == 0:
                assert (twin.view(seat), twin.svg(seat)) == (state.view(seat), state.svg(seat))
    assert redrawn


def test_a_partly_made_action_is_seen_by_its_seat_alone() -> None:
    state = Game("junqi").start()
    before, step = state.observation(1), state.legal_steps()[0]
    (flag,) = (name.removeprefix("placing:") for name in named(state, 0) if name.startswith("placing:"))
    state.step(step)
    seen, cell = named(state, 0), state.game.step_names[step]
    assert seen["picked"] == seen[f"piece:{flag}"] == {cell: 1}
    assert f"placing:{flag}" not in seen
    assert np.array_equal(state.observation(1), before)
    assert state.redraw_unseen(1).pending_steps == []

    promoting = Game("chess").start("4k3/P7/8/8/8/8/8/4K3 w")
    promoting.step(promoting.steps_of("a8=R")[0])
    assert "chosen:r" in named(promoting, 0)


def test_the_last_move_is_shown_to_those_who_saw_it() -> None:
    state = after(Game("fog-chess"), "e4")
    assert (named(state, 0)["last:from"], named(state, 0)["last:to"]) == ({"e2": 1}, {"e4": 1})
    assert {name for name in named(state, 1) if name.startswith("last:")} == {"last:seat:0"}


@every_game
def test_a_grid_has_a_place_for_each_cell(game_id: str) -> None:
    for game in variants(game_id):
        grid = Grid(game)
        assert len(set(zip(grid.rows, grid.columns, strict=True))) == len(game.cells)


def test_a_grid_lays_planes_out_as_the_board() -> None:
    game = Game("chess")
    observation = played(game, 0).observation()
    planes, features = Grid(game).split(np.stack([observation] * 3))
    assert (planes.shape[2:], features.shape) == ((8, 8), (3, len(game.feature_names)))
    assert np.argwhere(planes[0, game.plane_names.index("piece:K")]).tolist() == [[7, 4]]
