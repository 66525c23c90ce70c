"""The rules, records and archives of Qipan's board games.

`qipan.pettingzoo` needs the extra `pettingzoo`, and searches and tables need the extra `arrow`.
"""

from ._native import Game, Record, State, __version__, game_ids
from .archive import Archive, Client, Export, GameFile
from .batch import Batch
from .errors import IllegalAction, QipanError, QipanWarning, RecordError, ServerError, SetupError
from .grid import Grid
from .records import dumps, loads, read, write

__all__ = [
    "Archive",
    "Batch",
    "Client",
    "Export",
    "Game",
    "GameFile",
    "Grid",
    "IllegalAction",
    "QipanError",
    "QipanWarning",
    "Record",
    "RecordError",
    "ServerError",
    "SetupError",
    "State",
    "__version__",
    "dumps",
    "game_ids",
    "loads",
    "read",
    "write",
]
