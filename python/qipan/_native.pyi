from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from .types import Exploration, OptionValue, Outcome, Ply, Result, View, Viewer

__all__ = ["Batch", "Connection", "Game", "Games", "Reader", "Record", "Replay", "State", "Writer"]
__all__ += ["__version__", "game_ids", "split_actions"]
__version__: str

def game_ids() -> list[str]:
    """The id of every game."""

def split_actions(text: str) -> list[str]:
    """Actions as a record prints them, without move numbers."""

@final
class Game:
    """A game under some options, as `Game("go", size=9, dead_stones="agreed")`. By default, the newest rules."""

    def __new__(cls, id: str, /, revision: int | None = None, **options: OptionValue) -> Game: ...
    def start(self, position: str | None = None, *, seed: int | None = None) -> State:
        """The seed fixes shuffles and dice, as in `qipan analyze`. By default it is fresh."""
    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def revision(self) -> int: ...
    @property
    def options(self) -> dict[str, str]:
        """The value of every option."""
    @property
    def option_specs(self) -> list[dict[str, Any]]:
        """Each option's `name`, `type`, `default`, `description`, and its `values` or `min` and `max`."""
    @property
    def seats(self) -> int: ...
    @property
    def teams(self) -> list[int]:
        """By seat."""
    @property
    def sides(self) -> list[str]:
        """The colours of the pieces. A view's `sides` says which seat plays which."""
    @property
    def has_secrets(self) -> bool: ...
    @property
    def notations(self) -> list[str]:
        """The default comes first."""
    @property
    def formats(self) -> list[str]:
        """Those that its records can be written in."""
    @property
    def pieces(self) -> dict[str, str]:
        """English names, by code."""
    @property
    def cells(self) -> list[str]:
        """Names, in the order of an observation's planes."""
    @property
    def coordinates(self) -> list[tuple[float, float]]:
        """By cell, as seat 0 sees it: x to the right and y upward."""
    @property
    def step_count(self) -> int: ...
    @property
    def step_names(self) -> list[str]:
        """By number. A step that is a whole action is named by its canonical text. Each use makes a new list."""
    @property
    def observation_size(self) -> int: ...
    @property
    def plane_names(self) -> list[str]: ...
    @property
    def feature_names(self) -> list[str]: ...
    def __getnewargs_ex__(self) -> tuple[tuple[str, int], dict[str, str]]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class State:
    """The truth of one game. Only `view`, `observation`, `mask`, `svg` and `redraw_unseen` keep a seat's secrets.

    Where a seat may be left out, it is the lowest that is to act.
    """

    @property
    def game(self) -> Game: ...
    @property
    def position(self) -> str:
        """The truth as text, such as a FEN."""
    @property
    def plies(self) -> int: ...
    @property
    def to_act(self) -> list[int]:
        """Several seats while they deploy, and none once the game is over."""
    @property
    def seat(self) -> int | None:
        """The lowest seat that is to act, which is the one that steps."""
    @property
    def is_over(self) -> bool: ...
    @property
    def outcome(self) -> Outcome | None: ...
    @property
    def rewards(self) -> list[float]:
        """By seat: the share of its opponents that it beat, less the share that beat it. All 0 until the end."""
    @property
    def history(self) -> list[tuple[int, str]]:
        """The seat and the canonical text of each ply."""
    def legal_actions(self, seat: int | None = None) -> list[str]:
        """As `qipan analyze` lists them: no claims, and only a few of what is too many to list."""
    def play(self, action: str, seat: int | None = None) -> str:
        """Plays text in any of the game's notations, and returns the canonical text. Pending steps are dropped."""
    def resign(self, seat: int | None = None) -> None: ...
    def write_action(self, action: str, notation: str | None = None) -> str:
        """A legal action as its player would write it. It is not played."""
    def view(self, viewer: Viewer, notation: str | None = None) -> View:
        """What the viewer knows of the board and the last action, even after the end."""
    def legal_steps(self) -> list[int]:
        """In ascending order."""
    def step(self, step: int | np.integer[Any]) -> str | None:
        """Takes a step. If that completes an action, plays it and returns its canonical text."""
    @property
    def pending_steps(self) -> list[int]:
        """The steps of an action that is partly made."""
    def steps_of(self, action: str) -> list[int]:
        """All the steps of a legal action, given in any notation."""
    def observation(self, seat: int | None = None) -> NDArray[np.float32]:
        """What the seat knows: each of `Game.plane_names` over `Game.cells`, and then `Game.feature_names`."""
    def mask(self, seat: int | None = None) -> NDArray[np.int8]:
        """1 for each legal step. All 0 for any seat but the one that steps."""
    def copy(self, *, seed: int | None = None) -> State:
        """Without a new seed, the copy will roll the same dice."""
    def redraw_unseen(self, viewer: Viewer, *, seed: int | None = None) -> State:
        """A state with the same view, and all that the viewer cannot see now drawn afresh. It has no history."""
    def to_record(
        self, players: Sequence[str] | None = None, *, tags: Mapping[str, str] | None = None, comment: str = ""
    ) -> Record: ...
    def svg(self, viewer: Viewer) -> str: ...
    def _repr_svg_(self) -> str:
        """While a game with secrets goes on, the view of the seat to act. Otherwise the truth."""
    def __copy__(self) -> State: ...
    def __deepcopy__(self, _memo: Any) -> State: ...

@final
class Record:
    """A game that has been checked against its rules, with its names, tags and comments."""

    @property
    def game(self) -> Game: ...
    @property
    def id(self) -> str | None: ...
    @property
    def position(self) -> str | None:
        """Where play starts, if not as usual."""
    @property
    def players(self) -> list[str]:
        """By seat. An unknown name is empty."""
    @property
    def tags(self) -> dict[str, str]: ...
    @property
    def comment(self) -> str: ...
    @property
    def result(self) -> Result | None:
        """It may be one that the rules alone do not give, such as a resignation."""
    @property
    def actions(self) -> list[str]:
        """Canonical texts, with `forfeit:` and a cause where a seat dropped out or lost a turn."""
    @property
    def plies(self) -> list[Ply]: ...
    @property
    def remarks(self) -> list[str]:
        """What the reader left out or found odd."""
    def state(self, ply: int | None = None) -> State:
        """The state after so many plies, or by default the last."""
    def replay(self) -> Replay:
        """Each ply as the state before it, its seat and its action."""
    def html(self, viewer: Viewer | None = None) -> str:
        """A page that steps through the game from any viewpoint, so it holds every secret. It opens on `viewer`'s."""
    def _repr_svg_(self) -> str: ...

@final
class Replay:
    def __iter__(self) -> Replay: ...
    def __next__(self) -> tuple[State, int, str]: ...

@final
class Batch:
    def __new__(cls, game: Game, size: int, seed: int | None, position: str | None, max_plies: int | None) -> Batch: ...
    def step(self, steps: NDArray[np.int64]) -> tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_]]: ...
    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8], NDArray[np.int64]]: ...
    def random_steps(self) -> NDArray[np.int64]: ...
    def state(self, index: int) -> State: ...

@final
class Writer:
    def __new__(cls, format: str, xiangqi_moves: str) -> Writer: ...
    def write(self, record: Record) -> tuple[bytes, list[str]]: ...

@final
class Games:
    def next_record(self) -> Record | None: ...
    def next_summary(self) -> dict[str, Any] | None: ...
    def next_parquet(self, by: str, has_truth: bool, rows: int) -> tuple[bytes, bool]: ...
    @property
    def cursor(self) -> str | None: ...

@final
class Reader:
    def __new__(
        cls,
        source: str | PathLike[str] | bytes,
        game: str | None,
        format: str | None,
        encoding: str | None,
        skips_bad: bool,
    ) -> Reader: ...
    def export(self, filter: str) -> Games: ...
    def explore(self, filter: str, limit: int, notations: list[str]) -> Exploration: ...

@final
class Connection:
    def __new__(cls, url: str, token: str | None, patience: float, skips_bad: bool) -> Connection: ...
    def search(self, filter: str, page_size: int, page_token: str) -> tuple[list[dict[str, Any]], str]: ...
    def count(self, filter: str) -> tuple[int, bool]: ...
    def explore(self, filter: str, limit: int, notations: list[str]) -> Exploration: ...
    def download(self, game_id: str) -> bytes: ...
    def export(self, filter: str, cursor: str, pseudonym_key: bytes) -> Games: ...
