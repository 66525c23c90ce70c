"""Observations in the shape of the board."""

import numpy as np
from numpy.typing import NDArray

from ._native import Game


def _ranks(values: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.unique(values.round(2), return_inverse=True)[1]


class Grid:
    """Puts a game's cells in rows and columns, with seat 0's lower left at the bottom left.

    Each height of a cell makes a row, and each place across makes a column. So a board of hexagons leaves gaps.
    """

    def __init__(self, game: Game) -> None:
        x, y = np.array(game.coordinates).T
        self.rows, self.columns = _ranks(-y), _ranks(x)
        self.shape = (len(game.plane_names), int(self.rows.max()) + 1, int(self.columns.max()) + 1)
        self._size = game.observation_size

    def split(self, observations: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The planes as (plane, row, column), and the features, of one observation or a batch of them."""
        if observations.shape[-1:] != (self._size,):
            raise ValueError(f"an observation of this game has {self._size} values, not the shape {observations.shape}")
        batch, count, cells = observations.shape[:-1], self.shape[0], len(self.rows)
        planes = np.zeros(batch + self.shape, np.float32)
        planes[..., self.rows, self.columns] = observations[..., : count * cells].reshape(*batch, count, cells)
        return planes, observations[..., count * cells :]
