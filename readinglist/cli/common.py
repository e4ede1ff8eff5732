"""What commands share: finding the workspace, common options, and shell completion."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from readinglist.cli import terminal
from readinglist.cli.progress import track
from readinglist.problems import InputError
from readinglist.store.workspace import Workspace

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, uncut.")
catalog_option = click.option(
    "--catalog", "catalogs", multiple=True, metavar="FILE_OR_NAME", help="A catalog besides those in seeds/catalogs/."
)


def example(*lines: str) -> str:
    """The end of a command's help. click leaves a paragraph that starts with `\\b` unwrapped."""
    return "\n  readinglist ".join(("\b\nExample:", *lines))


def chosen_folder(context: click.Context | None = None) -> str | None:
    root = (context or click.get_current_context()).find_root()
    return root.params.get("folder") or os.environ.get("READINGLIST_HOME")


def open_workspace(context: click.Context | None = None) -> Workspace:
    folder = chosen_folder(context)
    return Workspace(folder, track) if folder else Workspace.find(track=track)


def advise(step: str) -> None:
    terminal.tell(f"Next: {step}")


def mention_merge_driver(workspace: Workspace) -> None:
    from readinglist.store.setup import lacks_merge_driver

    if lacks_merge_driver(workspace.root):
        terminal.tell('Run "readinglist init" once in this clone, so that git merges the library entry by entry.')


def with_stdin(names: Sequence[str]) -> list[str]:
    """Names, with `-` standing for the first word of each line of standard input."""
    piped = [line.split()[0] for line in sys.stdin if line.strip()] if "-" in names else []
    return [each for name in names for each in (piped if name == "-" else [name])]


def complete_ids(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    with suppress(InputError, OSError), open_workspace(context).index() as index:
        return sorted(name for name in index.names() if name.lower().startswith(start.lower()))
    return []


def complete_lists(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    with suppress(InputError, OSError):
        return [path.stem for path in open_workspace(context).list_paths() if path.stem.startswith(start)]
    return []


def complete_lists_and_files(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    folder = start[: len(start) - len(os.path.basename(start))]
    with suppress(OSError):
        paths = [folder + path.name for path in Path(folder or ".").iterdir()]
        return complete_lists(context, parameter, start) + sorted(path for path in paths if path.startswith(start))
    return []
