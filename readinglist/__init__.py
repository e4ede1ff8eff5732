"""Curate reading lists, export BibTeX that compiles, and check that papers' code links still work.

The names in `__all__` are the public API; docs/api.md describes them.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from readinglist.api import (
        Entry,
        InputError,
        Workspace,
        check_links,
        create_workspace,
        export,
        identify_entries,
        import_sources,
    )

__version__ = "0.1.0"
__all__ = [
    "Entry",
    "InputError",
    "Workspace",
    "check_links",
    "create_workspace",
    "export",
    "identify_entries",
    "import_sources",
]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from readinglist import api

    return getattr(api, name)
