"""`export`."""

import sys
from pathlib import Path
from typing import Any

import click

from readinglist import exporters
from readinglist.cli import FINDINGS
from readinglist.cli.common import advise, complete_lists, example, open_workspace
from readinglist.cli.terminal import tell
from readinglist.exporters.selection import Options, Selection, key_notices, of_citations, select
from readinglist.problems import InputError, Problem, count, warning
from readinglist.store.atomic import replace_file
from readinglist.store.workspace import Workspace

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command(
    epilog=example(
        "export safety -o refs.bib", "export --cited paper.tex -o refs.bib", "export safety --toc --into README.md"
    )
)
@click.argument("lists", metavar="[LIST]...", nargs=-1, shell_complete=complete_lists)
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(list(exporters.FORMATS)),
    help="Default: by the file's ending, else bibtex.",
)
@click.option("-o", "--output", type=_FILE, help="Write here, not to standard output.")
@click.option("--cited", multiple=True, type=_FILE, help="Just what this .tex, .aux, .bcf or Markdown file cites.")
@click.option("--strict", is_flag=True, help="Refuse unidentified entries.")
@click.option("--abstracts", is_flag=True, help="Include abstracts.")
@click.option("--notes", is_flag=True, help="Include private notes in a bibliography.")
@click.option("--all-fields", is_flag=True, help="Include every field that was imported.")
@click.option("--raw-tex", is_flag=True, help="Pass every macro through, for documents that define their own.")
@click.option("--table", is_flag=True, help="Markdown as tables, not bullets.")
@click.option("--toc", is_flag=True, help="Markdown with a table of contents.")
@click.option("--template", type=_FILE, help="Use this Jinja template.")
@click.option("--into", type=_FILE, help="Rewrite only what lies between this Markdown file's marker comments.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the file is out of date.")
def export(
    lists: tuple[str, ...], form: str | None, output: Path | None, cited: tuple[Path, ...], strict: bool,
    into: Path | None, check: bool, **choices: Any,
) -> None:  # fmt: skip
    """Write lists, or with none the whole library, as a bibliography or a page."""
    target = into or (output if str(output) != "-" else None)
    is_markdown = into or choices["table"] or choices["toc"]
    form = form or ("markdown" if is_markdown else exporters.format_for(str(target)))
    if (into and output) or (check and not target) or (is_markdown and form != "markdown"):
        cause = (
            "--into, --table and --toc are for Markdown"
            if is_markdown and form != "markdown"
            else "--check needs -o or --into"
        )
        raise click.UsageError("choose -o or --into" if into and output else cause)
    workspace, context = open_workspace(), click.get_current_context()
    inputs = [*cited, *filter(None, [choices["template"]]), *(workspace.list_path(name) for name in lists)]
    if target and (workspace.owns(target) or target.resolve() in [path.resolve() for path in inputs]):
        raise InputError("this is a file of the workspace or an input of this export; choose another", str(target))

    selection, problems = _cited(workspace, cited, lists) if cited else (select(workspace, lists), [])
    refused = [
        Problem(f"{row.key}: unidentified, which --strict refuses")
        for row in selection.rows
        if strict and not row.entry.identified
    ]
    for problem in problems + refused:
        tell(problem)
    has_errors = any(problem.is_error for problem in problems)
    if refused or (strict and has_errors):
        context.exit(FINDINGS)
    standings = {} if exporters.FORMATS[form].has_keys else workspace.standings()
    text, warnings = exporters.render(
        selection, form, Options(**choices, embedded=bool(into), standings=standings, track=workspace.track)
    )
    for message in warnings + (key_notices(selection) if exporters.FORMATS[form].has_keys and not cited else []):
        tell(warning(message))

    content = _spliced(into, text) if into else text.encode("utf-8", "replace")
    if target is None:
        sys.stdout.buffer.write(content)
    elif check:
        # git may have given the file Windows' line ends.
        is_current = target.is_file() and target.read_bytes().replace(b"\r\n", b"\n") == content.replace(b"\r\n", b"\n")
        tell(f"{target} is up to date." if is_current else f"{target}: out of date; run this export without --check")
        has_errors |= not is_current
    else:
        was_written = replace_file(target, content)
        tell(f"Wrote {count(len(selection.rows), 'entry')} to {target}." if was_written else f"{target} is up to date.")
        if (
            was_written
            and not cited
            and any(row.entry.links for row in selection.rows)
            and not workspace.links_path.exists()
        ):
            advise(" ".join(("readinglist check", *lists)))
    context.exit(FINDINGS if has_errors else 0)


def _cited(
    workspace: Workspace, documents: tuple[Path, ...], lists: tuple[str, ...]
) -> tuple[Selection, list[Problem]]:
    from readinglist.readers.citations import read_citations

    citations, problems = [], []
    for document in documents:
        found, trouble = read_citations(document)
        citations += found
        problems += trouble + [warning("it cites nothing", str(document))] * (not found)
    with workspace.index() as index:
        selection, unknown = of_citations(citations, index, lambda: select(workspace, lists))
    return selection, problems + unknown


def _spliced(path: Path, text: str) -> bytes:
    from readinglist.exporters.markdown import splice
    from readinglist.textfile import decode, read_bytes

    document = decode(read_bytes(path, str(path)), str(path))
    return document.encode(splice(document.text, text, str(path)))
