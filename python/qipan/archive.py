"""Finished games, on a server or in a file."""

from __future__ import annotations

import heapq
import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from ._native import Connection, Games, Reader, Record
from .errors import QipanWarning
from .filters import Filter, encode
from .types import Exploration, Grain

if TYPE_CHECKING:
    import pyarrow as pa
    from typing_extensions import Unpack

_PAGE = 200
_BATCH_ROWS = 16_384


def _positive(name: str, value: int) -> int:
    if value < 1:
        raise ValueError(f"{name} must be at least 1")
    return value


class Export:
    """Some games. Each method reads them all afresh, from the first."""

    cursor: str | None = None
    """From a server, once a method has given out every game: where a later export can go on."""

    def __init__(self, begin: Callable[[], Games]) -> None:
        self._begin = begin

    def records(self) -> Iterator[Record]:
        """A game that is corrected meanwhile may come twice, and then the later stands."""
        games = self._begin()
        yield from iter(games.next_record, None)
        self.cursor = games.cursor

    def __iter__(self) -> Iterator[Record]:
        return self.records()

    def table(self, by: Grain = "game", *, truth: bool = True) -> pa.Table:
        """The columns of `qipan export --by`. Without `truth`, observations hold only what their seats knew."""
        from . import _arrow

        table = _arrow.joined(self._parts(by, truth, _BATCH_ROWS))
        return table if self.cursor is None else _arrow.latest_versions(table)

    def batches(self, by: Grain = "game", *, truth: bool = True, rows: int = _BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        """As `table`, in flat memory. Each batch holds whole games, and about so many rows.

        A game that is corrected meanwhile may come twice, and then the greater `version` stands.
        """
        for part in self._parts(by, truth, _positive("rows", rows)):
            if part.num_rows:
                yield from part.combine_chunks().to_batches()

    def _parts(self, by: Grain, truth: bool, rows: int) -> Iterator[pa.Table]:
        from . import _arrow

        games, has_more = self._begin(), True
        while has_more:
            content, has_more = games.next_parquet(by, truth, rows)
            yield _arrow.of_parquet(content)
        self.cursor = games.cursor


class Archive(ABC):
    """What a `Client` and a `GameFile` can both do. `qipan.filters.Filter` lists the keywords."""

    _source: Connection | Reader

    def search(self, limit: int = 20, **filter: Unpack[Filter]) -> pa.Table:
        """A row for each of the games that ended last."""
        from . import _arrow

        return _arrow.of_summaries(self._latest(encode(filter), _positive("limit", limit)))

    @abstractmethod
    def count(self, **filter: Unpack[Filter]) -> int: ...

    def explore(self, limit: int = 30, notation: str | None = None, **filter: Unpack[Filter]) -> Exploration:
        """The actions that were played from the filter's position, or from the start, and how those games ended."""
        return self._source.explore(encode(filter), _positive("limit", limit), [notation] if notation else [])

    @abstractmethod
    def export(self, **filter: Unpack[Filter]) -> Export: ...

    @abstractmethod
    def _latest(self, filter: str, limit: int) -> list[dict[str, Any]]: ...


class GameFile(Archive):
    """A file of records or an export in JSON Lines, by its path or as bytes. Every game is checked against the rules.

    The game, the format and the encoding are detected unless they are given. A bad game raises `RecordError` or, with
    `skip_bad`, is left out with a warning.
    """

    _source: Reader

    def __init__(
        self,
        source: str | os.PathLike[str] | bytes,
        *,
        game: str | None = None,
        format: str | None = None,
        encoding: str | None = None,
        skip_bad: bool = False,
    ) -> None:
        if not isinstance(source, bytes):
            os.stat(source)
        self._source = Reader(source, game, format, encoding, skip_bad)

    def count(self, **filter: Unpack[Filter]) -> int:
        return sum(1 for _ in self._summaries(encode(filter)))

    def export(self, **filter: Unpack[Filter]) -> Export:
        return Export(partial(self._source.export, encode(filter)))

    def _summaries(self, filter: str) -> Iterator[dict[str, Any]]:
        return iter(self._source.export(filter).next_summary, None)

    def _latest(self, filter: str, limit: int) -> list[dict[str, Any]]:
        return heapq.nlargest(limit, self._summaries(filter), key=lambda game: (game["end_time_ms"], game["game_id"]))


class Client(Archive):
    """A server's archive. The defaults are `QIPAN_SERVER` and `QIPAN_TOKEN`, or else a local server and a new guest.

    A call that fails for a passing cause is tried again for `patience` seconds. Do not carry a client across a fork.
    A damaged log raises `RecordError` or, with `skip_bad`, is left out with a warning.
    """

    _source: Connection

    def __init__(
        self, server: str | None = None, token: str | None = None, *, patience: float = 60, skip_bad: bool = False
    ) -> None:
        server = server or os.environ.get("QIPAN_SERVER") or "http://127.0.0.1:7700"
        token = (os.environ.get("QIPAN_TOKEN", "") if token is None else token).strip()
        self._source = Connection(server, token or None, patience, skip_bad)

    def count(self, **filter: Unpack[Filter]) -> int:
        """Warns if the server stopped counting."""
        count, has_more = self._source.count(encode(filter))
        if has_more:
            warnings.warn(f"there are more than {count} games, but counting stops there", QipanWarning, 2)
        return count

    def export(self, cursor: str | None = None, pseudonym_key: bytes = b"", **filter: Unpack[Filter]) -> Export:
        """Needs the analyst role. After an earlier export's cursor, it gives only what is new or corrected."""
        return Export(partial(self._source.export, encode(filter), cursor or "", pseudonym_key))

    def download(self, game_id: str) -> Record:
        """One finished game, for any role."""
        (record,) = GameFile(self._source.download(game_id)).export()
        return record

    def _latest(self, filter: str, limit: int) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        token = ""
        while len(found) < limit:
            # Under a position or a pattern, any page but the last may be short or empty.
            page, token = self._source.search(filter, min(limit - len(found), _PAGE), token)
            found += page
            if not token:
                break
        return found
