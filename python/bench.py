"""Times random play with an observation at every step, beside OpenSpiel. `scripts/bench-python` runs it."""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version

import numpy as np
import pyspiel
from open_spiel.python.observation import make_observation

import qipan
from qipan.pettingzoo import Env

PEERS = {"chess": "chess", "fog-chess": "dark_chess", "banqi": "banqi"}
BATCH_SIZE = 64

# Each of these plays for ever, and now and then yields how many more actions it has played.
Player = Callable[[str], Iterator[int]]


def openspiel(name: str, into_array: bool = False) -> Iterator[int]:
    game, choice = pyspiel.load_game(PEERS[name]), random.Random(1).choice
    observer = make_observation(game)
    has_chance = game.get_type().chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
    while True:
        state, actions = game.new_initial_state(), 0
        while not state.is_terminal():
            if has_chance and state.is_chance_node():
                outcomes, weights = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(random.choices(outcomes, weights)[0])
                continue
            if into_array:
                observer.set_from(state, state.current_player())
            else:
                state.observation_tensor()
            state.apply_action(choice(state.legal_actions()))
            actions += 1
        yield actions


def one_at_a_time(name: str) -> Iterator[int]:
    game, choice = qipan.Game(name), random.Random(1).choice
    while True:
        state = game.start()
        while not state.is_over:
            state.observation()
            state.step(choice(state.legal_steps()))
        yield state.plies


def pettingzoo(name: str) -> Iterator[int]:
    env, choice = Env(name), random.Random(1).choice
    while True:
        env.reset()
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            env.step(None if is_over else choice(seen["action_mask"].view(bool).nonzero()[0].tolist()))
        yield env.truth.plies


def batched(name: str) -> Iterator[int]:
    batch = qipan.Batch(name, BATCH_SIZE, seed=1)
    # In these games, only a qualifier such as a promotion's is a step that completes no action.
    qualifiers = {feature.removeprefix("chosen:") for feature in batch.game.feature_names}
    is_action = np.array([step not in qualifiers for step in batch.game.step_names])
    while True:
        batch.observe()
        steps = batch.random_steps()
        batch.step(steps)
        yield int(np.count_nonzero(is_action[steps]))


PLAYERS: dict[str, Player] = {
    "OpenSpiel, `observation_tensor()`": openspiel,
    "OpenSpiel, `make_observation`": lambda name: openspiel(name, into_array=True),
    "Qipan, `State`": one_at_a_time,
    "Qipan, PettingZoo": pettingzoo,
    f"Qipan, `Batch` of {BATCH_SIZE}": batched,
}


def rate(playing: Iterator[int], seconds: float) -> float:
    start, actions = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        actions += next(playing)
    return actions / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--seconds", type=float, default=0.15, help="of CPU time, for each figure in each round")
    arguments = parser.parse_args()
    playing = {(label, name): player(name) for name in PEERS for label, player in PLAYERS.items()}
    for each in playing.values():
        rate(each, arguments.seconds / 2)
    rounds = [{key: rate(each, arguments.seconds) for key, each in playing.items()} for _ in range(arguments.rounds)]
    medians = {key: statistics.median(rates[key] for rates in rounds) for key in playing}
    peer = next(iter(PLAYERS))

    print(f"Actions a CPU-second, with OpenSpiel {version('open-spiel')}\n")
    print(f"| | {' | '.join(PEERS)} |\n|{'---|' * (len(PEERS) + 1)}")
    for label in PLAYERS:
        cells = (f"{medians[label, g] / 1000:.0f}k ({medians[label, g] / medians[peer, g]:.1f}x)" for g in PEERS)
        print(f"| {label} | {' | '.join(cells)} |")
    spread = max(abs(rates[key] / medians[key] - 1) for rates in rounds for key in playing)
    print(f"\nThe furthest round was {spread:.0%} from its median.")


if __name__ == "__main__":
    main()
