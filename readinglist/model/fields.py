"""What BibTeX's field names mean. Readers and exporters of every format share this vocabulary."""

import re

MONTHS = "january february march april may june july august september october november december".split()

# BibLaTeX's names for fields that BibTeX also has.
BIBTEX_NAMES = {
    "journaltitle": "journal",
    "location": "address",
    "eprinttype": "archiveprefix",
    "eprintclass": "primaryclass",
}

# Marks a rejected, withdrawn or undecided submission, which has no venue, and says where it was sent.
SUBMITTED_TO = "submitted-to"

# The field that carries each kind of link. Styles ignore them.
LINK_FIELDS = {"code": "code", "data": "dataset", "project": "website"}

# Fields in which people write their own remarks.
NOTES = ("note", "annote", "annotation", "comment")

# Fields that are the owner's business, and are exported only on request.
PRIVATE = frozenset("annote annotation comment comments review file owner groups mendeley-groups notes".split())

# Fields that a `crossref` parent keeps to itself.
NOT_INHERITED = frozenset(
    """crossref xref ids key label title subtitle shorttitle sorttitle sortkey indextitle indexsorttitle
    shorthand options abstract doi annotation annote related""".split()
)

# Fields that common styles print, or that biber hands to LaTeX.
PRINTED = frozenset(
    """title booktitle journal howpublished school institution organization publisher address series volume
    number chapter pages edition type note addendum subtitle shorttitle titleaddon eventtitle venue version
    isbn issn abstract annote annotation key label language library issue eid year month journaltitle location
    journalsubtitle booksubtitle booktitleaddon maintitle mainsubtitle maintitleaddon issuetitle issuesubtitle
    eventtitleaddon nameaddon origtitle origlocation origpublisher pagetotal part pubstate shorthand shortjournal
    volumes isrn archiveprefix eprinttype primaryclass eprintclass""".split()
)
_VERBATIM = frozenset(
    "url doi eprint file pdf date urldate eventdate origdate crossref xref xdata entryset related ids".split()
)

_VENUE_FIELDS = (
    {"article": "journal", "periodical": "journal"}
    | dict.fromkeys(("inproceedings", "conference", "incollection", "inbook", "inreference"), "booktitle")
    | dict.fromkeys(("phdthesis", "mastersthesis", "thesis"), "school")
    | dict.fromkeys(("techreport", "report"), "institution")
)


def venue_field(entry_type: str) -> str:
    """The field that says where an entry of this type appeared."""
    return _VENUE_FIELDS.get(entry_type, "howpublished")


def is_verbatim(name: str, value: str) -> bool:
    """Whether a value is an address or a key, in which no character is markup."""
    return name in _VERBATIM or (name not in PRINTED and bool(re.fullmatch(r"(?:https?://[^\s{}\\]++ ?)+", value)))


def month_number(written: str) -> int | None:
    written = written.strip(". ").lower()
    if written.isascii() and written.isdigit():
        return int(written) if len(written) < 3 and 1 <= int(written) <= 12 else None
    return next((n for n, name in enumerate(MONTHS, 1) if len(written) > 2 and name.startswith(written)), None)


def split_tags(keywords: str) -> tuple[str, ...]:
    tags = (tag.strip() for tag in keywords.split(";" if ";" in keywords else ","))
    return tuple(dict.fromkeys(filter(None, tags)))


def field_name(label: str) -> str:
    """Any column or key name as a name that BibTeX accepts."""
    name = re.sub(r"[^a-z0-9_+:.-]+", "-", label.lower()).strip("-")[:60]
    return name if name[:1].isalpha() else f"x-{name}"
