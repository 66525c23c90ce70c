import copy
import json
import pickle
from collections.abc import Callable
from xml.etree import ElementTree

import pytest
from support import after, command, every_game, played, variants

import qipan
from qipan import Game, IllegalAction, SetupError


def test_the_rules_are_the_servers() -> None:
    assert qipan.game_ids() == [game["id"] for game in json.loads(command("games", "--json"))]
    states = [played(variants(game_id)[-1], 30, seed=7) for game_id in qipan.game_ids()]
    requests = [
        {"game": state.game.id, "options": state.game.options, "seed": 7, "viewer": 1}
        | {"actions": [action for _, action in state.history]}
        for state in states
    ]
    replies = command("analyze", stdin="\n".join(map(json.dumps, requests))).splitlines()
    for state, reply in zip(states, map(json.loads, replies), strict=True):
        last = reply["steps"][-1]
        assert (state.position, state.outcome) == (reply["position"], reply["outcome"])
        assert (state.to_act, state.legal_actions()) == (last["to_act"], last["legal"])
        assert state.to_record().state().view("truth" if state.is_over else 1) == last["view"]


def test_actions_are_read_and_written_in_the_players_notations() -> None:
    state = Game("xiangqi").start()
    assert [state.write_action("h2e2", notation) for notation in (None, "wxf")] == ["炮二平五", "C2.5"]
    assert state.play("炮二平五") == "h2e2"
    assert state.view(1, "wxf")["last"]["text"] == "C2.5"


def test_a_refused_action_names_its_rule_and_changes_nothing() -> None:
    state = after(Game("chess"), "e4 e5 Qh5 Nc6 Qxf7+")
    before = state.position
    for action, code in [("a7a6", "check-unanswered"), ("\0?", "malformed")]:
        with pytest.raises(IllegalAction) as refusal:
            state.play(action)
        assert refusal.value.code == pickle.loads(pickle.dumps(refusal.value)).code == code
    assert (state.position, len(state.history)) == (before, 5)


def test_an_ending_gives_rewards() -> None:
    state = after(Game("chess"), "f3 e5 g4")
    assert state.rewards == [0, 0]
    state.play("Qh4#")
    assert state.outcome == {"winners": [1], "reason": "checkmate", "ranks": [2, 1]}
    assert (state.rewards, state.seat, state.legal_actions(), state.legal_steps()) == ([-1, 1], None, [], [])
    with pytest.raises(IllegalAction, match="over"):
        state.step(0)


def test_rewards_follow_places_and_teams() -> None:
    race = Game("chinese-checkers", seats=3).start()
    race.resign(1)
    race.resign(0)
    assert race.rewards == [0, -1, 1]
    allies = after(Game("four-junqi"), "random random random random")
    while allies.plies < 200:
        allies.play(allies.legal_actions()[0])
    allies.resign(0)
    allies.resign(2)
    assert allies.rewards == [-1, 1, -1, 1]


def test_seats_may_deploy_in_any_order() -> None:
    state = Game("junqi").start()
    state.play("random", seat=1)
    assert (state.to_act, state.legal_actions(1)) == ([0], [])
    assert state.to_record().state().position == state.position


def test_a_seed_fixes_the_deal_and_a_copy_may_take_another() -> None:
    banqi = Game("banqi")
    assert banqi.start(seed=1).position == banqi.start(seed=1).position != banqi.start(seed=2).position
    assert banqi.start().position != banqi.start().position
    state = Game("snakes-and-ladders").start(seed=1)

    def die(seed: int | None) -> str:
        rolled = state.copy(seed=seed)
        rolled.play("roll")
        return str(rolled.view(0)["facts"]["die"])

    assert len({die(None) for _ in range(10)}) == 1 < len({die(seed) for seed in range(10)})


@every_game
def test_copies_and_pickles_play_on_alike(game_id: str) -> None:
    state = played(variants(game_id)[-1], 3)
    for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        model = state.copy()
        assert (twin.game, twin.pending_steps) == (state.game, state.pending_steps)
        assert twin.step(twin.legal_steps()[0]) == model.step(model.legal_steps()[0])
        assert twin.position == model.position


@every_game
def test_a_board_is_svg_in_which_names_stay_text(game_id: str) -> None:
    name = '<script>&"</script>'
    record = played(Game(game_id), 4).to_record([name])
    for svg in (record._repr_svg_(), record.state(0)._repr_svg_()):
        assert name in ElementTree.fromstring(svg).itertext()


def test_a_notebook_shows_a_live_game_with_secrets_as_the_seat_to_act_sees_it() -> None:
    state = after(Game("fog-chess"), "e4")
    assert state._repr_svg_() == state.svg(1) != state.svg("truth")
    assert "e2e4" not in state.svg(1) + repr(state)
    state.resign()
    assert state._repr_svg_() == state.svg("truth")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Game("checkers"), SetupError, "no game"),
        (lambda: Game("go", sise=9), SetupError, "no option `sise`"),
        (lambda: Game("go", size=99), SetupError, "size"),
        (lambda: Game("go", revision=99), SetupError, "revision"),
        (lambda: Game("chess").start("8/8 w"), SetupError, "position"),
        (lambda: Game("chess").start(seed=-1), ValueError, "seed"),
        (lambda: Game("chess").start().view(2), ValueError, "no seat 2"),
        (lambda: Game("chess").start().view(0, "wxf"), ValueError, "no notation"),
        (lambda: Game("chess").start().observation(-1), ValueError, "no seat -1"),
        (lambda: Game("chess").start().play("e5", seat=1), IllegalAction, "turn"),
        (lambda: Game("chess").start().step(0), IllegalAction, "a1a1"),
        (lambda: Game("chess").start().step(-1), IllegalAction, "no step -1"),
        (lambda: Game("chess").start().step(2**40), IllegalAction, "no step"),
        (lambda: Game("banqi").start().redraw_unseen("truth"), ValueError, "truth"),
        (lambda: Game("banqi").start().redraw_unseen(0).to_record(), ValueError, "no history"),
        (lambda: Game("chess").start().to_record(["a", "b", "c"]), qipan.RecordError, "3"),
    ],
)
def test_bad_input_is_explained(call: Callable[[], object], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        call()
