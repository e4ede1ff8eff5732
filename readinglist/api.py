"""The main job as four functions. They never print or prompt, and raise `InputError` for input they cannot use."""

from collections.abc import Iterable, Sequence
from os import PathLike

from readinglist import exporters
from readinglist.curate.importing import ImportReport, import_readings
from readinglist.curate.sources import gather
from readinglist.exporters import Export
from readinglist.exporters.selection import Options, select
from readinglist.identify.matching import Proposal
from readinglist.identify.run import Run
from readinglist.model.entry import Entry
from readinglist.model.verdicts import Result
from readinglist.problems import InputError
from readinglist.store.setup import create_workspace
from readinglist.store.workspace import Workspace

__all__ = ["Entry", "InputError", "Workspace", "create_workspace"]

Name = str | PathLike[str]


def import_sources(workspace: Workspace, *sources: Name, list_name: str | None = None) -> list[ImportReport]:
    """Import files, folders or identifiers; with none, all of `seeds/`. Returns one report a source."""
    gathered = gather(workspace, [str(source) for source in sources])
    failures = [ImportReport(problem.file, problems=[problem]) for problem in gathered.problems]
    return import_readings(workspace, gathered.readings, list_name) + failures


def identify_entries(
    workspace: Workspace, *ids: str, catalogs: Name | Sequence[Name] = (), online: bool = False, dry_run: bool = False
) -> list[Proposal]:
    """Identify these entries, or all that need it. Clear matches are applied, and suggestions only returned."""
    run = Run(workspace, dry_run=dry_run)
    given = [catalogs] if isinstance(catalogs, str | PathLike) else catalogs
    run.consult_catalogs(run.targets(ids), [str(catalog) for catalog in given], offline=not online)
    if online:
        from readinglist.identify.online import Online
        from readinglist.web import Client

        run.consult_services(Online(Client()))
    return list(run.proposals.values())


def export(
    workspace: Workspace, *lists: Name, format: str = "bibtex", abstracts: bool = False, notes: bool = False
) -> Export:
    """These lists, or the whole library, as text, with the warnings that writing it gave."""
    options = Options(abstracts=abstracts, notes=notes, standings=workspace.standings())
    return exporters.render(select(workspace, [str(name) for name in lists]), format, options)


def check_links(urls: str | Iterable[str], *, refresh: bool = False, allow_private: bool = False) -> dict[str, Result]:
    """A verdict for each URL."""
    from readinglist.linkcheck.checker import Checker
    from readinglist.web import Client

    return Checker(Client(allow_private), refresh).check([urls] if isinstance(urls, str) else urls)
