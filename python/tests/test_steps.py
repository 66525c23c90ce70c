"""Numbered steps reach exactly the actions that the rules allow."""

import itertools
import random
import zlib
from collections.abc import Iterator

import pytest
from support import after, every_game, samples, variants

import qipan
from qipan import Game, IllegalAction, State


def completions(state: State) -> Iterator[str]:
    for step in state.legal_steps():
        branch = state.copy()
        action = branch.step(step)
        yield from [action] if action else completions(branch)


def names_of(state: State, action: str) -> list[str]:
    """The action's steps, which must play as its text does."""
    steps, by_steps, by_text = state.steps_of(action), state.copy(), state.copy()
    assert [by_steps.step(step) for step in steps] == [None] * (len(steps) - 1) + [by_text.play(action)]
    assert by_steps.position == by_text.position
    names = state.game.step_names
    return [names[step] for step in steps]


@every_game
def test_steps_and_the_rules_agree(game_id: str) -> None:
    chance, names_by_game = random.Random(0), {game: game.step_names for game in variants(game_id)}
    for state in samples(game_id):
        names, legal = names_by_game[state.game], state.legal_steps()
        assert state.mask().nonzero()[0].tolist() == legal != []
        if not state.pending_steps:
            listed, offered = set(state.legal_actions()), {names[step] for step in legal}
            longer = {names[state.steps_of(action)[0]] for action in listed - offered}
            assert longer <= offered
            # The rules list no claim, and no more than one way to mark or to deploy.
            unlisted = offered - listed - longer - {"claim", "claim:", "agree"}
            assert not unlisted or listed == {"random"}
        branch, steps = state.copy(), state.pending_steps
        while True:
            steps.append(chance.choice(branch.legal_steps()))
            if action := branch.step(steps[-1]):
                break
        again = state.copy()
        again.play(action)
        assert again.position == branch.position
        assert sorted(state.steps_of(action)) == sorted(steps) or names[steps[0]] == "agree"


@every_game
def test_each_step_has_a_name_of_its_own(game_id: str) -> None:
    for game in variants(game_id):
        assert len(set(game.step_names)) == game.step_count


def test_the_numbering_and_the_layout_stay_as_trained_models_know_them() -> None:
    games = [Game(game_id) for game_id in qipan.game_ids()]
    found = {g.id: zlib.crc32(" ".join(g.step_names + g.plane_names + g.feature_names).encode()) for g in games}
    assert found == FINGERPRINTS


@pytest.mark.parametrize(
    ("state", "action", "steps"),
    [
        (Game("chess").start("1n2k3/P7/8/8/8/8/8/4K3 w"), "a7b8n", "n a7b8"),
        (Game("fog-chess").start("1n2k3/P7/8/8/8/8/8/4K3 w"), "a8=Q", "q a7a8"),
        (after(Game("shogi"), "7g7f 3c3d"), "8h2b+", "+ 8h2b"),
        (after(Game("shogi"), "7g7f 3c3d 8h2b+ 3a2b 1g1f"), "B*5e", "B*5e"),
        (after(Game("nine-mens-morris"), "a1 a7 d1 d7"), "g1xa7", "g1 a7"),
        (
            after(Game("nine-mens-morris"), "a1 a7 d1 d7 g4 b6 b2 f6 c3 e5 e3 c5 f2 d3 c4 b4 f4 e4"),
            "g4g1xa7",
            "g4g1 a7",
        ),
        (after(Game("banqi", chain=True), "a1b1", "7k/8/8/Rpp5 w 0"), "stop", "stop"),
    ],
)
def test_steps_reach_exactly_the_listed_actions(state: State, action: str, steps: str) -> None:
    assert sorted(completions(state)) == state.legal_actions()
    assert names_of(state, action) == steps.split()


def test_draws_can_be_claimed() -> None:
    state = after(Game("chess"), "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert set(completions(state)) == {*state.legal_actions(), "claim:f6g8"}
    assert names_of(state, "claim:f6g8") == ["claim:", "f6g8"]
    state.play("Ng8")
    assert names_of(state, "claim") == ["claim"]


def test_any_stones_can_be_marked_dead() -> None:
    state = after(Game("go", size=9, dead_stones="agreed"), "A1 B2 C3 pass pass")
    subsets = (subset for size in range(4) for subset in itertools.combinations(["A1", "B2", "C3"], size))
    assert set(completions(state)) == {"dead:" + ",".join(subset) for subset in subsets}
    assert names_of(state, "dead:C3,A1") == ["dead:", "A1", "C3", "done"]
    state.play("dead:B2")
    assert names_of(state, "agree") == ["agree"]
    assert names_of(after(state.game, "pass pass"), "dead:") == ["dead:"]


@pytest.mark.parametrize("state", [Game("connect6").start(), after(Game("renju"), "h8 h9 h10 h7")])
def test_the_second_point_is_any_that_the_rules_accept(state: State) -> None:
    def attempt(action: str) -> str | None:
        try:
            return state.copy().play(action)
        except IllegalAction:
            return None

    half = state.copy()
    assert half.step(state.game.step_names.index("c3")) is None
    assert set(completions(half)) == {attempt(f"c3,{cell}") for cell in state.game.cells} - {None}
    assert names_of(state, "c3,d5") == ["c3", "d5"]


@pytest.mark.parametrize("game_id", ["junqi", "four-junqi"])
def test_any_deployment_can_be_made(game_id: str) -> None:
    for seed in range(8):
        state = Game(game_id).start(seed=seed)
        for seat in range(state.game.seats):
            dealt = state.copy()
            dealt.play("random")
            assert len(names_of(state, dealt.view(seat)["last"]["facts"]["deployment"])) == 25
            state = dealt


FINGERPRINTS = {
    "fog-xiangqi": 2742559303,
    "xiangqi": 3045460373,
    "jieqi": 1812631942,
    "banqi": 3611254392,
    "open-banqi": 2322839237,
    "fanfan": 1433596339,
    "go": 4142750050,
    "gomoku": 1402155335,
    "renju": 2516623099,
    "connect6": 2951676943,
    "reversi": 511896556,
    "taiji": 873435138,
    "chess": 68650505,
    "fog-chess": 907646191,
    "shogi": 2581706626,
    "junqi": 3032731148,
    "flip-junqi": 2513715656,
    "four-junqi": 865717074,
    "jungle": 3126404282,
    "nine-mens-morris": 1512722710,
    "diagonal-three": 115185166,
    "tic-tac-toe": 905697770,
    "chinese-checkers": 1255433436,
    "aeroplane": 2138012908,
    "snakes-and-ladders": 85079062,
}
