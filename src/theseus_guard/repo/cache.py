"""The SQLite file under the git directory. It holds data only, and deleting it is always safe."""

import json
import os
import re
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from importlib.util import find_spec
from typing import NamedTuple, TypeVar
from zlib import crc32

from theseus_guard.model import digest
from theseus_guard.source.languages import GRAMMAR_WHEELS

T = TypeVar("T")

_MAKERS = ("source", "repo", "rules/decisions/detectors")  # with the modules at the top of the package
_OUR_FILES = r"facts-[0-9a-f]{8}\.sqlite(-journal)?"  # THESEUS_CACHE may name a folder that holds other things
_MAX_BYTES = 1 << 30
_MOST_DRAFTS = 500
_UNUSED_SECONDS = 30 * 24 * 3600
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, name TEXT UNIQUE, checksum INTEGER, value TEXT);
CREATE TABLE IF NOT EXISTS keys (key INTEGER, entry INTEGER, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS drafts (id INTEGER PRIMARY KEY, name TEXT UNIQUE, value TEXT, keys TEXT);
CREATE TABLE IF NOT EXISTS packs (id INTEGER PRIMARY KEY, pack INTEGER, checksum INTEGER, contents TEXT);
CREATE TABLE IF NOT EXISTS shelves (pack INTEGER, shelf INTEGER, lines BLOB, PRIMARY KEY (pack, shelf));
"""
# In the order of the index, each of its pages is written once.
_ADD_KEYS = (
    "INSERT INTO keys SELECT one.value, entry.key FROM json_each(?) entry, json_each(entry.value) one ORDER BY 1"
)


class Entry(NamedTuple):
    name: str
    value: str
    keys: Collection[int] = ()


def _verified(checksum: int, value: object) -> str:
    if checksum != crc32(str(value).encode()):
        raise sqlite3.DatabaseError("an entry does not match its checksum")
    return str(value)


def files_that_make_entries() -> list[str]:
    package = os.path.dirname(os.path.dirname(__file__))
    paths = [entry.path for entry in os.scandir(package)]
    for maker in _MAKERS:
        for folder, subfolders, names in os.walk(os.path.join(package, maker)):
            subfolders[:] = set(subfolders) - {"__pycache__"}
            paths += (os.path.join(folder, name) for name in names)
    return sorted(path for path in paths if path.endswith(".py"))


def extractor_version() -> str:
    """Changes with the code that makes entries and with each library behind it, without importing any of them."""
    checksums = []
    for path in files_that_make_entries():
        with open(path, "rb") as file:
            checksums.append(crc32(file.read()))
    libraries = ("tree_sitter", "libcst", "pathspec", *GRAMMAR_WHEELS)
    homes = {
        os.path.dirname(os.path.dirname(spec.origin)) for spec in map(find_spec, libraries) if spec and spec.origin
    }
    return digest(
        *checksums, *sorted(name for home in homes for name in os.listdir(home) if name.startswith(libraries))
    )


class Cache:
    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, f"facts-{extractor_version()}.sqlite")
        self._places = [self._path, self._path, ":memory:"]
        self._connection: sqlite3.Connection | None = None
        self.openings = 0  # what was read from an earlier opening may be gone

    @property
    def _db(self) -> sqlite3.Connection:
        if self._connection is None:
            self._tidy()
            self.openings += 1
            self._connection = sqlite3.connect(self._places[0], timeout=10)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _tidy(self) -> None:
        with suppress(OSError):
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            # It holds comments and strings of uncommitted files, so only its owner may read it.
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
            for file in os.scandir(os.path.dirname(self._path)):
                unused = file.path != self._path and file.stat().st_mtime < time.time() - _UNUSED_SECONDS
                if re.fullmatch(_OUR_FILES, file.name) and (unused or file.stat().st_size > _MAX_BYTES):
                    os.remove(file.path)

    def retry_if_corrupt(self, work: Callable[[], T]) -> T:
        """Repeats `work` on a new file if this one is corrupt, and in memory if no file can be written."""
        while True:
            try:
                return work()
            except sqlite3.Error as error:
                self.close()
                if len(self._places) == 1:
                    raise
                del self._places[0]
                if getattr(error, "sqlite_errorname", "") in ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_READONLY"):
                    del self._places[:-1]
                else:
                    with suppress(OSError):
                        os.remove(self._path)

    def lacking(self, names: Collection[str]) -> list[str]:
        query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT name FROM entries)"
        return [name for (name,) in self._db.execute(query, (json.dumps(list(names)),))]

    def get(self, name: str) -> str | None:
        row = self._db.execute("SELECT checksum, value FROM entries WHERE name = ?", (name,)).fetchone()
        return _verified(*row) if row else None

    def put(self, entries: Iterable[Entry]) -> None:
        """All or nothing, so a run that is killed leaves no entry without its keys."""
        keyed: dict[int | None, list[int]] = {}
        with self._db as db:
            for name, value, keys in entries:
                row = (name, crc32(value.encode()), value)
                added = db.execute("INSERT OR IGNORE INTO entries (name, checksum, value) VALUES (?, ?, ?)", row)
                if added.rowcount:
                    keyed[added.lastrowid] = list(keys)
            db.execute(_ADD_KEYS, (json.dumps(keyed),))

    def drafts(self, names: Collection[str]) -> list[Entry]:
        query = "SELECT name, value, keys FROM drafts WHERE name IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(query, (json.dumps(list(names)),))
        return [Entry(name, value, json.loads(keys)) for name, value, keys in rows]

    def put_drafts(self, entries: Iterable[Entry]) -> None:
        """Only the latest are kept."""
        rows = ((name, value, json.dumps(list(keys))) for name, value, keys in entries)
        with self._db as db:
            db.executemany("INSERT OR REPLACE INTO drafts (name, value, keys) VALUES (?, ?, ?)", rows)
            db.execute("DELETE FROM drafts WHERE id <= (SELECT max(id) FROM drafts) - ?", (_MOST_DRAFTS,))

    def holding(self, keys: Collection[int]) -> set[str]:
        """The names of the entries that have any of these keys."""
        holders = "SELECT entry FROM keys WHERE key IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(f"SELECT name FROM entries WHERE id IN ({holders})", (json.dumps(list(keys)),))
        return {name for (name,) in rows}

    def packs(self) -> list[tuple[int, str]]:
        """The number and the table of contents of each pack of words, oldest first."""
        rows = self._db.execute("SELECT pack, checksum, contents FROM packs ORDER BY id")
        return [(pack, _verified(checksum, contents)) for pack, checksum, contents in rows]

    def put_pack(self, contents: str, shelves: Iterable[tuple[int, bytes]]) -> int:
        """Gives the number of the new pack. No pack is ever changed, since another run may be reading it."""
        pack = int.from_bytes(os.urandom(7))
        with self._db as db:
            db.executemany(f"INSERT INTO shelves VALUES ({pack}, ?, ?)", shelves)
            db.execute("INSERT INTO packs VALUES (NULL, ?, ?, ?)", (pack, crc32(contents.encode()), contents))
        return pack

    def shelves(self, packs: Collection[int], shelves: Collection[int]) -> list[tuple[int, int, bytes]]:
        among = "IN (SELECT value FROM json_each(?))"
        query = f"SELECT * FROM shelves WHERE pack {among} AND shelf {among}"
        return self._db.execute(query, (json.dumps(list(packs)), json.dumps(list(shelves)))).fetchall()

    def remember(self, name: str, compute: Callable[[], object]) -> object:
        """The result of `compute` as JSON data, worked out once."""

        def recall() -> object:
            value = self.get(name)
            if value is None:
                value = json.dumps(compute())
                self.put([Entry(name, value)])
            return json.loads(value)

        return self.retry_if_corrupt(recall)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None
