"""The user's cache folder. Whatever happens to it, results stay the same and only get slower."""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from readinglist import __version__


def cache_path(kind: str, key: str) -> Path:
    if home := os.environ.get("XDG_CACHE_HOME"):
        folder = Path(home, "readinglist")
    else:
        from platformdirs import user_cache_path

        folder = user_cache_path("readinglist", appauthor=False)
    return folder / kind / hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:24]


def stamp(stat: os.stat_result) -> str:
    """Changes whenever a file does. Change time and inode catch what keeps size and mtime."""
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"


def load_bytes(kind: str, key: str) -> bytes | None:
    """What `save_bytes` stored, unless it is gone or damaged."""
    with suppress(OSError):
        stored = cache_path(kind, key).read_bytes()
        if hashlib.sha256(stored[32:]).digest() == stored[:32]:
            return stored[32:]
    return None


def save_bytes(kind: str, key: str, content: bytes) -> None:
    from readinglist.store.atomic import replace_file

    path = cache_path(kind, key)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, hashlib.sha256(content).digest() + content)


def open_database(
    kind: str, key: str, schema: str, state: str, update: Callable[[sqlite3.Connection], None]
) -> sqlite3.Connection:
    """A database derived from some source, inside a read transaction.

    `state` describes the source, and `update` is called when the database was made from another state.
    """
    path = cache_path(kind, f"{__version__} {schema} {key}")
    # SQLite misses most damage, so the file's own stamp is kept beside it and any other writer is noticed.
    seal = path.with_suffix(".seal")
    database = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not (path.exists() and seal.exists() and seal.read_bytes() == stamp(path.stat()).encode()):
            path.unlink(missing_ok=True)
        database = sqlite3.connect(path, isolation_level=None, timeout=2)
        for _ in range(2):
            database.execute("BEGIN")
            if _state_of(database) == state:
                return database
            database.execute("ROLLBACK")
            _bring_up_to_date(database, schema, state, update)
            seal.write_bytes(stamp(path.stat()).encode())
    except (OSError, sqlite3.Error):
        with suppress(OSError):
            seal.unlink()
    if database:
        database.close()
    database = sqlite3.connect(":memory:", isolation_level=None)
    _bring_up_to_date(database, schema, state, update)
    return database


def _state_of(database: sqlite3.Connection) -> str | None:
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
        return None
    return str(database.execute("SELECT value FROM state").fetchone()[0])


def _bring_up_to_date(
    database: sqlite3.Connection, schema: str, state: str, update: Callable[[sqlite3.Connection], None]
) -> None:
    # No journal on disk: a crash breaks the seal, and the database is made anew.
    database.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -16000")
    with database:
        database.execute("BEGIN IMMEDIATE")
        if _state_of(database) is None:
            for statement in f"CREATE TABLE state(value); INSERT INTO state VALUES (''); {schema}".split(";"):
                database.execute(statement)
        update(database)
        database.execute("UPDATE state SET value = ?", (state,))
