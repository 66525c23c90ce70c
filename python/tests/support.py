"""Option sets and random play, for tests that run on every game."""

import contextlib
import functools
import os
import random
import subprocess
from collections.abc import Iterator
from typing import Any

import pytest

import qipan
from qipan import Game, State

every_game = pytest.mark.parametrize("game_id", qipan.game_ids())


@functools.cache
def variants(game_id: str) -> list[Game]:
    """The defaults, and then each other value of each option alone: of a range, the ends."""
    games = [Game(game_id)]
    for spec in games[0].option_specs:
        values = spec.get("values") or [spec[end] for end in ("min", "max") if end in spec]
        if spec["type"] == "boolean" and spec["name"] != "auto-end":
            values = [False, True]
        for value in values:
            # Some values go only with another option.
            with contextlib.suppress(qipan.SetupError):
                games.append(Game(game_id, **{spec["name"]: value}))
    return list(dict.fromkeys(games))


def walk(state: State, steps: int, seed: int = 0) -> Iterator[State]:
    """The one state, before each of some random steps. Words come up often, since few steps are words."""
    chance, names = random.Random(seed), state.game.step_names
    for _ in range(steps):
        if state.is_over:
            return
        yield state
        legal = state.legal_steps()
        rare = [step for step in legal[-3:] if not any(letter.isdigit() for letter in names[step])]
        state.step(chance.choice(rare if rare and chance.random() < 0.15 else legal))


def played(game: Game, steps: int, seed: int = 0) -> State:
    state = game.start(seed=seed)
    for _ in walk(state, steps, seed):
        pass
    return state


def after(game: Game, actions: str, position: str | None = None) -> State:
    state = game.start(position, seed=0)
    for action in actions.split():
        state.play(action)
    return state


def samples(game_id: str) -> Iterator[State]:
    """States of every variant: the opening's, and then ever fewer. The default variant is played furthest."""
    for seed, game in enumerate(variants(game_id)):
        for index, state in enumerate(walk(game.start(seed=seed), 45 if seed else 300, seed)):
            if index < 6 or index % 20 == 0:
                yield state


def named(state: State, seat: int) -> dict[str, Any]:
    """An observation without its zeros: each plane as values by cell, and each feature."""
    game, values = state.game, state.observation(seat)
    cells, planes, features = game.cells, game.plane_names, game.feature_names
    found: dict[str, Any] = {}
    for index in values.nonzero()[0]:
        plane, cell = divmod(index, len(cells))
        if plane < len(planes):
            found.setdefault(planes[plane], {})[cells[cell]] = values[index]
        else:
            found[features[index - len(planes) * len(cells)]] = values[index]
    return found


def command(*arguments: object, stdin: str | None = None) -> str:
    """Runs the binary that QIPAN names."""
    words = [os.environ["QIPAN"], *map(str, arguments)]
    return subprocess.run(words, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout
