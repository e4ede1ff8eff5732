"""Finding an entry without reading the whole library: a cached table of where each line lies."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Self

from readinglist.model.entry import Entry
from readinglist.problems import InputError
from readinglist.progress import Track
from readinglist.store import cache, codec
from readinglist.store.library import FILE, Library, Lookup

# `places` is one row, so that a line added at the top does not rewrite a row for every line below it.
_SCHEMA = """
CREATE TABLE lines(key INTEGER PRIMARY KEY, digest BLOB, id TEXT);
CREATE TABLE places(offsets BLOB);
CREATE TABLE names(name TEXT PRIMARY KEY COLLATE NOCASE, key INTEGER) WITHOUT ROWID;
CREATE INDEX names_by_key ON names(key);
CREATE TABLE identifiers(name TEXT, key INTEGER);
CREATE INDEX identifiers_by_name ON identifiers(name);
CREATE INDEX identifiers_by_key ON identifiers(key);
"""


class Index(Lookup):
    """Entries always come from the library file itself, which stays open so that it cannot change midway."""

    kind = "index"
    schema = _SCHEMA

    def __init__(self, path: Path, track: Track, state: str = "") -> None:
        self._file = path.open("rb")
        self._track = track
        try:
            state += cache.stamp(os.fstat(self._file.fileno()))
            self.database = cache.open_database(self.kind, str(path), self.schema, state, self.update)
            self._load_places(self.database)
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.database.close()
        self._file.close()

    def entry(self, key: int) -> Entry:
        self._file.seek(self._offsets[key])
        return codec.decode(codec.from_line(self._file.readline()))

    def named(self, name: str) -> Entry | None:
        key = key_of(self.database, name)
        return None if key is None else self.entry(key)

    def with_identifier(self, key: str) -> list[Entry]:
        rows = self.database.execute("SELECT key FROM identifiers WHERE name = ?", (storable(key),))
        return [self.entry(row[0]) for row in rows]

    def names(self) -> Iterable[str]:
        return [row[0] for row in self.database.execute("SELECT name FROM names")]

    def update(self, database: sqlite3.Connection) -> None:
        """Index the lines that are new, and forget those that are gone."""
        known: dict[bytes, int] = dict(database.execute("SELECT digest, key FROM lines"))
        next_key = max(known.values(), default=0) + 1
        offsets: dict[int, int] = {}
        new: list[tuple[int, int, bytes]] = []
        self._file.seek(0)
        first = self._file.readline()
        codec.read_header(first, "library", FILE)
        offset = len(first)
        for number, line in enumerate(self._file, 2):
            if not line.isspace():
                digest = hashlib.sha1(line, usedforsecurity=False).digest()
                if (key := known.pop(digest, None)) is None:
                    key = next_key + len(new)
                    new.append((key, number, digest))
                offsets[key] = offset
            offset += len(line)
        for key in known.values():
            self.forget(database, key)
        for key, number, digest in self._track(new, "Indexing", len(new)):
            self._file.seek(offsets[key])
            entry = codec.decode_line(self._file.readline(), FILE, number)
            database.execute("INSERT INTO lines VALUES (?, ?, ?)", (key, digest, storable(entry.id)))
            try:
                self.remember(database, key, entry)
            except sqlite3.IntegrityError:
                self._file.seek(0)
                Library.read(self._file)  # names the line that repeats an ID
                raise InputError(f"{entry.id} has one name twice", FILE, number) from None
        table = memoryview(bytearray(8 * (next_key + len(new)))).cast("q")
        for key, offset in offsets.items():
            table[key] = offset
        database.execute("REPLACE INTO places(rowid, offsets) VALUES (1, ?)", (table.tobytes(),))
        self._load_places(database)

    def remember(self, database: sqlite3.Connection, key: int, entry: Entry) -> None:
        for table, names in (("names", entry.names), ("identifiers", entry.identifiers.lookup_keys())):
            database.executemany(f"INSERT INTO {table} VALUES (?, ?)", [(storable(name), key) for name in names])

    def forget(self, database: sqlite3.Connection, key: int) -> None:
        for table in ("lines", "names", "identifiers"):
            database.execute(f"DELETE FROM {table} WHERE key = ?", (key,))

    def _load_places(self, database: sqlite3.Connection) -> None:
        self._offsets = memoryview(database.execute("SELECT offsets FROM places").fetchone()[0]).cast("q")


def key_of(database: sqlite3.Connection, name: str) -> int | None:
    row = database.execute("SELECT key FROM names WHERE name = ?", (storable(name),)).fetchone()
    return row[0] if row else None


def storable(text: str) -> str:
    """Text without the lone surrogates of a badly encoded argument, which SQLite refuses."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
