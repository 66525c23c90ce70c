"""Which finished games are wanted. The keywords are the flags of `qipan search`."""

import json
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timezone
from typing import Any, Literal, TypedDict, get_args

from ._native import Game, split_actions
from .types import OptionValue

Ending = Literal["decisive", "draw", "none", "won", "lost"]
Speed = Literal["bullet", "blitz", "rapid", "classical", "correspondence", "untimed"]


class Filter(TypedDict, total=False):
    """A game passes if it agrees with every keyword that is given, and is not None."""

    game: Game | str | None
    """A `Game` also sets every option."""
    options: Mapping[str, OptionValue] | None
    player: str | Sequence[str] | None
    """The ids of players who all had a seat."""
    name: str | None
    """The exact name of a player in an imported game."""
    tournament: str | None
    importer: str | None
    imported: bool | None
    rated: bool | None
    bots: bool | None
    min_rating: float | None
    max_rating: float | None
    result: Ending | None
    """`won` and `lost` are for the first `player`."""
    winner: int | None
    reason: str | Sequence[str] | None
    since: date | str | None
    """It ended then or later. Text is ISO 8601, and a time without a zone is in UTC."""
    before: date | str | None
    min_plies: int | None
    max_plies: int | None
    speed: Speed | Sequence[Speed] | None
    position: str | None
    """It reached this position, by any order of actions."""
    after: str | Sequence[str] | None
    """It reached the position after these actions, played from `position` or the start."""
    seen_by: int | None
    """Any position counts in which this seat, at its turn, saw what it sees in that one."""
    pieces: Mapping[str, str] | None
    """At some ply these stood on these cells, as `{"e4": "N", "d5": "p|n", "e2": "."}`. A side may come first: `"0:M"`."""
    material: Mapping[str, int | tuple[int, int | None]] | None
    """At that same ply there were so many, or from the least to the most, as `{"Q": 0, "p": (2, 4)}`."""


def _checked(kind: type, wanted: str) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, kind):
            raise TypeError(f"must be {wanted}, not {value!r}")
        return value

    return check


_text, _flag = _checked(str, "text"), _checked(bool, "True or False")
_mapping = _checked(Mapping, "a dict")


def _count(value: Any) -> int:
    if not 0 <= (number := operator.index(value)) < 2**32:
        raise ValueError(f"must be from 0 to {2**32 - 1}")
    return number


def _texts(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else [_text(item) for item in value]


def _choice(value: Any, choices: Any, prefix: str) -> str:
    if _text(value).lower() not in get_args(choices):
        raise ValueError(f"must be one of {', '.join(get_args(choices))}")
    return f"{prefix}_{value.upper()}"


def _instant(value: Any) -> int:
    if isinstance(value, str):
        value = datetime.fromisoformat(re.sub("Z$", "+00:00", value.strip()))
    if not isinstance(value, datetime):
        value = datetime.combine(value, time())
    seconds: float = value.replace(tzinfo=value.tzinfo or timezone.utc).timestamp()
    return round(seconds * 1000)


def _actions(value: Any) -> list[str]:
    if isinstance(value, str):
        return split_actions(value)
    return [action for item in _texts(value) if (action := "".join(split_actions(item)))]


def _options(value: Any) -> dict[str, str]:
    return {_text(name).replace("_", "-"): str(setting) for name, setting in _mapping(value).items()}


def _range(value: Any) -> dict[str, int | None]:
    least, most = value if isinstance(value, Sequence) else (value, value)
    return {"min": _count(least), "max": None if most is None else _count(most)}


# Each keyword's field of qipan.v1.GameFilter, and how to make its value.
_FIELDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "game": ("game", lambda game: game.id if isinstance(game, Game) else _text(game)),
    "options": ("options", _options),
    "player": ("player_ids", _texts),
    "name": ("imported_name", _text),
    "tournament": ("tournament_id", _text),
    "importer": ("importer_id", _text),
    "imported": ("imported", _flag),
    "rated": ("rated", _flag),
    "bots": ("bots", _flag),
    "min_rating": ("min_rating", float),
    "max_rating": ("max_rating", float),
    "result": ("result", lambda result: _choice(result, Ending, "RESULT_FILTER")),
    "winner": ("winning_seat", _count),
    "reason": ("reasons", _texts),
    "since": ("from_time_ms", _instant),
    "before": ("to_time_ms", _instant),
    "min_plies": ("min_plies", _count),
    "max_plies": ("max_plies", _count),
    "speed": ("speeds", lambda speeds: [_choice(speed, Speed, "SPEED") for speed in _texts(speeds)]),
    "position": ("position.text", _text),
    "after": ("position.actions", _actions),
    "seen_by": ("position.seen_by", _count),
    "pieces": ("pattern.pieces", lambda pieces: {cell: _text(codes) for cell, codes in _mapping(pieces).items()}),
    "material": ("pattern.material", lambda counts: {code: _range(n) for code, n in _mapping(counts).items()}),
}


def encode(filter: Filter) -> str:
    """The JSON of a qipan.v1.GameFilter."""
    message: dict[str, Any] = {}
    for keyword, value in filter.items():
        if keyword not in _FIELDS:
            raise TypeError(f"there is no filter {keyword!r} (there are: {', '.join(_FIELDS)})")
        if value is not None:
            path, convert = _FIELDS[keyword]
            parent, _, field = path.rpartition(".")
            try:
                (message.setdefault(parent, {}) if parent else message)[field] = convert(value)
            except (TypeError, ValueError) as error:
                raise type(error)(f"{keyword}: {error}") from None
    if isinstance(game := filter.get("game"), Game):
        message["options"] = game.options | message.get("options", {})
    return json.dumps(message, allow_nan=False)
