"""Keeping a copy of a hand-written bibliography that an export is about to replace."""

import re
from pathlib import Path

from readinglist.problems import InputError, Problem, count, warning
from readinglist.store.atomic import replace_file
from readinglist.store.cache import cache_path
from readinglist.store.workspace import Workspace

_KEY = re.compile(rb"@[A-Za-z]+\s*[{(]\s*([^\s,={}]+)\s*,")


def rescue_bibliography(workspace: Workspace, target: Path, new: bytes) -> Problem | None:
    """If the file has entries that neither the export nor the library has, copy it to the cache and say where."""
    old = target.read_bytes() if target.is_file() else b""
    leaving = set(_KEY.findall(old)) - set(_KEY.findall(new))
    if not leaving:
        return None
    with workspace.index() as index:
        lost = sorted(key for key in (each.decode("utf-8", "replace") for each in leaving) if not index.find(key))
    if not lost:
        return None
    copy = cache_path("replaced", old.decode("latin-1")).with_suffix(".bib")
    cause = f"it held {count(len(lost), 'entry')} that the library lacks, such as {lost[0]}"
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        replace_file(copy, old)
    except OSError:
        raise InputError(f"{cause}; import it or delete it first", str(target)) from None
    return warning(f"{cause}; the old file is kept as {copy}", str(target))
