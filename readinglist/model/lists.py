"""Reading lists: ordered sections that name entries by ID."""

from typing import NamedTuple

STATUSES = ("unread", "reading", "read", "skipped")


class Item(NamedTuple):
    id: str  # as the list spells it: an ID, an alias, an arXiv ID or a DOI
    note: str = ""
    status: str = "unread"
    line: int = 0


class Section(NamedTuple):
    title: str  # empty for the papers that stand before any section
    items: tuple[Item, ...] = ()
    description: str = ""


class ReadingList(NamedTuple):
    name: str
    file: str = ""  # how messages name its file
    title: str = ""
    description: str = ""
    sections: tuple[Section, ...] = ()

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]


class Citation(NamedTuple):
    """A key that a document cites, and where."""

    key: str
    file: str
    line: int
