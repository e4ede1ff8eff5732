"""Replacing files so that a crash or a full disk leaves all of them old, or all of them new."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from readinglist.problems import InputError

JOURNAL = ".readinglist-journal"
_STAGED = ".readinglist-new-"


def replace_file(path: Path, content: bytes) -> bool:
    """Write one file, unless it holds this already. Says whether it wrote."""
    path = path.resolve()  # write through a symbolic link
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return False
    staged = path.with_name(f"{_STAGED}{os.urandom(6).hex()}")
    try:
        _write(staged, [content], like=path)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
    return True


def commit(root: Path, files: Mapping[Path, Iterable[bytes]]) -> None:
    """Replace several files as one. The caller holds the workspace's lock.

    New contents are staged beside their files. The journal's arrival is the moment of commitment:
    from then on `recover` finishes the job, and before then the old files are untouched.
    """
    targets = [path.resolve() for path in files]
    journal = root / JOURNAL
    try:
        for target, chunks in zip(targets, files.values(), strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            _write(_staged(target), chunks, like=target)
        if len(targets) > 1:
            names = [str(t.relative_to(root) if t.is_relative_to(root) else t) for t in targets]
            _write(_staged(journal), [json.dumps(names).encode()], like=journal)
    except BaseException:
        for target in [*targets, journal]:
            _staged(target).unlink(missing_ok=True)
        raise
    if len(targets) > 1:
        _staged(journal).replace(journal)
        recover(root)
    elif targets:
        _staged(targets[0]).replace(targets[0])


def recover(root: Path) -> None:
    """Finish a commit that was cut short. The caller holds the workspace's lock."""
    journal = root / JOURNAL
    if journal.exists():
        try:
            names = [name + "" for name in json.loads(journal.read_bytes())]
        except (ValueError, TypeError):
            raise InputError("damaged; delete it, and run your last command again", JOURNAL) from None
        for name in names:
            if _staged(root / name).exists():
                _staged(root / name).replace(root / name)
        journal.unlink()


def _staged(path: Path) -> Path:
    return path.with_name(_STAGED + path.name)


def _write(path: Path, chunks: Iterable[bytes], like: Path) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(like)) from None
    if like.exists():
        path.chmod(like.stat().st_mode)
