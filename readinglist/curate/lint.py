"""Every problem of a workspace at once."""

from collections.abc import Iterator

from readinglist.model.ids import is_safe_key
from readinglist.model.lists import Item, ReadingList
from readinglist.problems import InputError, Problem
from readinglist.store import codec
from readinglist.store.library import FILE, Library
from readinglist.store.listfile import inspect_list, read_list_text
from readinglist.store.workspace import Workspace


def lint(workspace: Workspace) -> list[Problem]:
    library, problems = _readable_library(workspace)
    is_whole = not problems
    try:
        workspace.standings()
    except InputError as error:
        problems += error.problems
    for path in workspace.list_paths():
        file = workspace.label(path)
        try:
            reading_list, found = inspect_list(read_list_text(path, file).text, path.stem, file)
        except InputError as error:
            problems += error.problems
            continue
        # An ID that a damaged line holds is not unknown.
        found += _paper_problems(reading_list, library) if is_whole else []
        problems += sorted(found, key=lambda problem: problem.line or 0)
    return problems


def _readable_library(workspace: Workspace) -> tuple[Library, list[Problem]]:
    library, problems = Library(), []
    with workspace.library_path.open("rb") as file:
        try:
            codec.read_header(file.readline(), "library", FILE)
        except InputError as error:
            return library, error.problems
        for number, line in workspace.track(codec.numbered(file), "Reading the library"):
            try:
                library.add(entry := codec.decode_line(line, FILE, number))
                unsafe = [name for name in entry.names if not is_safe_key(name)]
                problems += [Problem(f'"{name}" is not safe as a citation key', FILE, number) for name in unsafe]
            except InputError as error:
                problems += error.at(FILE, number).problems
    return library, problems


def _paper_problems(reading_list: ReadingList, library: Library) -> Iterator[Problem]:
    seen: dict[str, Item] = {}
    for item in reading_list.items:
        entry = library.find(item.id)
        if entry is None:
            yield Problem(library.unknown(item.id), reading_list.file, item.line)
        elif entry.id in seen:
            first = seen[entry.id]
            spelling = "" if first.id == item.id else f' as "{first.id}"'
            yield Problem(
                f'"{item.id}" is repeated: it is on line {first.line}{spelling}', reading_list.file, item.line
            )
        else:
            seen[entry.id] = item
