"""Many games that step together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import Game, State


class Observed(NamedTuple):
    """A row for each game, from the seat that steps next in it. The arrays are the caller's to keep."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    seats: NDArray[np.int64]


class Stepped(NamedTuple):
    """A row for each game. `rewards` has a column for each seat, and is 0 unless the step ended the game."""

    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Batch:
    """`size` games of one kind. One that ends, or reaches `max_plies`, starts again at once with a new deal.

    `step` and `observe` release the GIL, so give each thread a batch of its own.
    """

    def __init__(
        self,
        game: Game | str,
        size: int,
        *,
        seed: int | None = None,
        position: str | None = None,
        max_plies: int | None = None,
    ) -> None:
        if max_plies is not None and max_plies < 1:
            raise ValueError("max_plies must be at least 1")
        self.game = Game(game) if isinstance(game, str) else game
        self._size = size
        self._games = _native.Batch(self.game, size, seed, position, max_plies)

    def __len__(self) -> int:
        return self._size

    def observe(self) -> Observed:
        return Observed(*self._games.observe())

    def step(self, steps: ArrayLike) -> Stepped:
        """Takes one step in each game. If any is illegal, none is taken."""
        array = np.asarray(steps)
        if array.ndim != 1 or array.dtype.kind not in "iu":
            raise ValueError(f"steps must be one whole number for each game, not {array.dtype} in {array.shape}")
        return Stepped(*self._games.step(array.astype(np.int64)))

    def random_steps(self) -> NDArray[np.int64]:
        """A legal step for each game, all equally likely."""
        return self._games.random_steps()

    def state(self, index: int) -> State:
        """A copy of one game."""
        return self._games.state(index)
