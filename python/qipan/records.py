"""Reading and writing records."""

import os
import secrets
import shutil
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from ._native import Record, Writer
from .archive import GameFile
from .errors import QipanWarning, RecordError


def read(
    path: str | os.PathLike[str],
    *,
    game: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> Iterator[Record]:
    """The games of a file of records or an export, one at a time. The arguments are those of `GameFile`."""
    return GameFile(path, game=game, format=format, encoding=encoding, skip_bad=skip_bad).export().records()


def loads(
    data: str | bytes,
    *,
    game: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    skip_bad: bool = False,
) -> list[Record]:
    """As `read`, for a file's content."""
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    return list(GameFile(data, game=game, format=format, encoding=encoding, skip_bad=skip_bad).export().records())


def _parts(records: Record | Iterable[Record], writer: Writer) -> Iterator[bytes]:
    left_out: set[str] = set()
    remarks: set[str] = set()
    for record in [records] if isinstance(records, Record) else records:
        part, lost = writer.write(record)
        left_out.update(lost)
        remarks.update(record.remarks)
        yield part
    if remarks:
        warnings.warn(f"when the games were read: {'; '.join(sorted(remarks))}", QipanWarning, 3)
    if left_out:
        warnings.warn(f"the format cannot hold, or not exactly: {', '.join(sorted(left_out))}", QipanWarning, 3)


def dumps(records: Record | Iterable[Record], format: str, *, xiangqi_moves: str = "chinese") -> bytes:
    """A file's content, in one of `Game.formats`. It is UTF-8, except that `kif` and `ki2` are Shift-JIS."""
    return b"".join(_parts(records, Writer(format, xiangqi_moves)))


def write(
    path: str | os.PathLike[str],
    records: Record | Iterable[Record],
    format: str | None = None,
    *,
    xiangqi_moves: str = "chinese",
) -> None:
    """Writes a file, by default in the format that its extension names. A failure leaves any old file as it was."""
    path = Path(path)
    if not (format or path.suffix):
        raise RecordError(f"{path} has no extension: give a format")
    parts = _parts(records, Writer(format or path.suffix[1:], xiangqi_moves))
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            stream.writelines(parts)
        return
    path = path.resolve()
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.new")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines(parts)
            # As when `records` is an iterator that has been used up.
            if not file.tell() and path.exists():
                raise RecordError(f"there are no games to write, so {path} is left as it was")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
