"""The shapes of the plain values that the package gives."""

from typing import Any, Literal, TypeAlias, TypedDict

Viewer: TypeAlias = int | Literal["spectator", "truth"]
OptionValue: TypeAlias = str | int | float | bool
Grain: TypeAlias = Literal["game", "seat", "action", "observation"]
View: TypeAlias = dict[str, Any]
"""As in `qipan analyze`: `cells`, `owners`, `fog`, `sides`, `trays`, `facts`, `last`, and a key for each mark."""


class _AnyOutcome(TypedDict):
    winners: list[int]
    reason: str
    ranks: list[int]


class Outcome(_AnyOutcome, total=False):
    """How the rules ended a game. A draw has no winners, and ranks count from 1."""

    scores: list[float]
    stakes: dict[str, int]
    unrated: bool


class Result(TypedDict):
    """How a record says that its game ended."""

    winners: list[int]
    reason: str
    margin: float | None


class Ply(TypedDict):
    seat: int
    action: str
    comment: str
    think_ms: int | None


class _AnyTally(TypedDict):
    games: int
    wins: list[int]
    draws: int
    no_result: int
    sample_game_ids: list[str]


class Tally(_AnyTally, total=False):
    """Some games, and how they ended. `wins` is by seat."""

    mean_rating: float


class ExploredAction(TypedDict):
    seat: int
    action: str
    text: str
    tally: Tally


class Exploration(TypedDict):
    """What was played from a position, from the most played action."""

    position: str
    total: Tally
    actions: list[ExploredAction]
    actions_left_out: int
    sample_games: list[dict[str, Any]]
    pending: int
