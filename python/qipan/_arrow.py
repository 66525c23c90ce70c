"""Arrow tables. Only this module needs pyarrow."""

from collections.abc import Iterable
from typing import Any

try:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: install qipan[arrow]", name=error.name) from error

_TIME = pa.timestamp("ms", "UTC")
_SUMMARIES = pa.schema(
    {
        "game_id": pa.string(),
        "game": pa.string(),
        "options": pa.map_(pa.string(), pa.string()),
        "names": pa.list_(pa.string()),
        "player_ids": pa.list_(pa.string()),
        "ratings_before": pa.list_(pa.float64()),
        "winners": pa.list_(pa.int64()),
        "reason": pa.string(),
        "plies": pa.int64(),
        "started_at": _TIME,
        "ended_at": _TIME,
        "rated": pa.bool_(),
        "imported": pa.bool_(),
    }
)


def _row(summary: dict[str, Any]) -> dict[str, Any]:
    seats, outcome, is_dated = summary["seats"], summary["outcome"], not summary["undated"]
    return summary | {
        "game": summary["terms"]["game"],
        "options": list(summary["terms"]["options"].items()),
        "names": [seat["name"] or None for seat in seats],
        "player_ids": [seat["player_id"] or None for seat in seats],
        "ratings_before": [seat.get("rating_before") for seat in seats],
        "winners": outcome["winners"] if outcome["ranks"] else None,
        "reason": outcome["reason"],
        "started_at": summary["start_time_ms"] if is_dated else None,
        "ended_at": summary["end_time_ms"] if is_dated else None,
    }


def of_summaries(summaries: Iterable[dict[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist([_row(summary) for summary in summaries], _SUMMARIES)


def of_parquet(content: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)


def joined(parts: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables(parts)


def latest_versions(table: pa.Table) -> pa.Table:
    """Of a game that was corrected during the export, only the rows of its latest version."""
    latest = table.group_by("game_id").aggregate([("version", "max")])
    places = pc.index_in(table["game_id"], latest["game_id"].combine_chunks())
    stands = pc.equal(table["version"], latest["version_max"].take(places))
    return table if pc.all(stands, min_count=0).as_py() else table.filter(stands)
