"""The SQLite file under the git directory. It holds data only, and deleting it is always safe."""

import json
import os
import re
import sqlite3
import time
from array import array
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
CREATE TABLE IF NOT EXISTS entries (name TEXT UNIQUE, keys BLOB, value BLOB);
CREATE TABLE IF NOT EXISTS drafts (id INTEGER PRIMARY KEY, name TEXT UNIQUE, keys BLOB, value BLOB);
CREATE TABLE IF NOT EXISTS packs (id INTEGER PRIMARY KEY, pack INTEGER, contents BLOB);
CREATE TABLE IF NOT EXISTS shelves (pack INTEGER, shelf INTEGER, lines BLOB, PRIMARY KEY (pack, shelf));
"""
_AMONG = "IN (SELECT value FROM json_each(?))"


class Entry(NamedTuple):
    name: str
    value: str
    keys: Collection[int] = ()


def _sealed(label: object, data: bytes) -> bytes:
    """Puts a checksum before stored data. It covers the label of the row too, so that no row can pass for another."""
    return crc32(data, crc32(str(label).encode())).to_bytes(4) + data


def _opened(label: object, stored: object) -> bytes:
    if not isinstance(stored, bytes) or stored != _sealed(label, stored[4:]):
        raise sqlite3.DatabaseError("a row does not match its checksum")
    return stored[4:]


def _row(entry: Entry) -> tuple[str, bytes, bytes]:
    keys = array("q", entry.keys).tobytes()
    return entry.name, _sealed(entry.name, keys), _sealed(entry.name, entry.value.encode())


def _keys(name: str, stored: object) -> Collection[int]:
    return array("q", _opened(name, stored))


def _require_all(rows: Collection[object], expected: int) -> None:
    """A row that damage has hidden would otherwise read as "not there", and could turn a block into a pass."""
    if len(rows) != expected:
        raise sqlite3.DatabaseError("a row is missing")


def _as_json(values: Iterable[object]) -> str:
    return json.dumps(list(values))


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
    return digest(*checksums, *_installed(libraries))


def _installed(libraries: tuple[str, ...]) -> list[str]:
    """Lists the folders of these libraries, whose names hold their versions. Most lie beside the first one."""
    names: set[str] = set()
    for library in libraries:
        spec = None if library in names else find_spec(library)
        if spec and spec.origin:
            home = os.path.dirname(os.path.dirname(spec.origin))
            names.update(name for name in os.listdir(home) if name.startswith(libraries))
    return sorted(names)


class Cache:
    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, f"facts-{extractor_version()}.sqlite")
        self._places = [self._path, self._path, ":memory:"]
        self._connection: sqlite3.Connection | None = None
        self.generation = 0  # counts up when the file is given up, and all that was in it is gone

    @property
    def _db(self) -> sqlite3.Connection:
        if self._connection is None:
            self._tidy()
            self._connection = sqlite3.connect(self._places[0], timeout=10)
            try:
                self._connection.executescript(_SCHEMA)
            except UnicodeDecodeError as error:  # SQLite's complaint quotes the damaged text
                raise sqlite3.DatabaseError("the schema is damaged") from error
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
                self.generation += 1
                if getattr(error, "sqlite_errorname", "") in ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_READONLY"):
                    del self._places[:-1]
                else:
                    with suppress(OSError):
                        os.remove(self._path)

    def lacking(self, names: Collection[str]) -> list[str]:
        query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT name FROM entries)"
        return [name for (name,) in self._db.execute(query, (_as_json(names),))]

    def get(self, name: str) -> str | None:
        row = self._db.execute("SELECT value FROM entries WHERE name = ?", (name,)).fetchone()
        return _opened(name, row[0]).decode() if row else None

    def put(self, entries: Iterable[Entry]) -> None:
        with self._db as db:
            db.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", map(_row, entries))

    def drafts(self, names: Collection[str]) -> list[Entry]:
        rows = self._db.execute(f"SELECT name, keys, value FROM drafts WHERE name {_AMONG}", (_as_json(names),))
        return [Entry(name, _opened(name, value).decode(), _keys(name, keys)) for name, keys, value in rows]

    def put_drafts(self, entries: Iterable[Entry]) -> None:
        """Stores what was read from uncommitted files. Only the latest are kept."""
        with self._db as db:
            db.executemany("INSERT OR REPLACE INTO drafts (name, keys, value) VALUES (?, ?, ?)", map(_row, entries))
            db.execute("DELETE FROM drafts WHERE id <= (SELECT max(id) FROM drafts) - ?", (_MOST_DRAFTS,))

    def holding(self, keys: Collection[int], names: Collection[str]) -> set[str]:
        """Picks the entries that have any of these keys. Each of `names` must be stored."""
        rows = self._db.execute(f"SELECT name, keys FROM entries WHERE name {_AMONG}", (_as_json(names),)).fetchall()
        _require_all(rows, len(names))
        wanted = set(keys)
        return {name for name, stored in rows if not wanted.isdisjoint(_keys(name, stored))}

    def packs(self) -> list[tuple[int, str]]:
        """Lists the number and the table of contents of each pack of words, oldest first."""
        rows = self._db.execute("SELECT pack, contents FROM packs ORDER BY id")
        return [(pack, _opened(pack, contents).decode()) for pack, contents in rows]

    def put_pack(self, contents: str, shelves: Iterable[tuple[int, bytes]]) -> int:
        """Gives the number of the new pack. No pack is ever changed, since another run may be reading it."""
        pack = int.from_bytes(os.urandom(7))
        rows = [(pack, shelf, _sealed((pack, shelf), lines)) for shelf, lines in shelves]
        with self._db as db:
            db.executemany("INSERT INTO shelves VALUES (?, ?, ?)", rows)
            db.execute("INSERT INTO packs VALUES (NULL, ?, ?)", (pack, _sealed(pack, contents.encode())))
        return pack

    def shelves(self, packs: Collection[int], shelves: Collection[int]) -> list[tuple[int, int, bytes]]:
        """Each of `packs` must be stored, with every shelf."""
        query = f"SELECT pack, shelf, lines FROM shelves WHERE pack {_AMONG} AND shelf {_AMONG}"
        rows = self._db.execute(query, (_as_json(packs), _as_json(shelves))).fetchall()
        _require_all(rows, len(packs) * len(shelves))
        return [(pack, shelf, _opened((pack, shelf), lines)) for pack, shelf, lines in rows]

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
