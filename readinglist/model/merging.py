"""Combining what two records say about one work. A user's edit always stands."""

from collections.abc import Collection
from typing import Any

from readinglist.markup.text import NO_TEXT
from readinglist.model.entry import FACTS, USER, Earlier, Entry
from readinglist.model.links import merge_links
from readinglist.model.venues import type_at

# These describe one publication of a work. They mislead when copied to another, such as its preprint.
PUBLICATION = ("type", "venue", "year")
PUBLICATION_FIELDS = ("volume", "number", "pages", "publisher", "month", "date", "series", "address", "editors")


def absorb(entry: Entry, other: Entry, prefer: Collection[str] = ()) -> Entry:
    """Fill the entry's gaps from `other`, and take the facts named in `prefer` even where it has them."""
    stated, prefer, skip = set(entry.stated()), set(prefer), set(entry.edited)
    if entry.unmatched and other.identified:
        prefer |= {"title", "authors"}
    if other.is_published and (entry.unmatched or not entry.venue):
        prefer |= set(PUBLICATION)
    elif entry.venue and entry.is_preprint != other.is_preprint and "venue" not in prefer:
        skip |= {"type", *PUBLICATION_FIELDS} - prefer

    changes: dict[str, Any] = {}
    for name in other.stated():
        mine, theirs = value_of(entry, name), value_of(other, name)
        if name in skip or mine == theirs:
            continue
        if name == "links":
            theirs = merge_links(mine, theirs)
        elif name == "tags":
            theirs = tuple(dict.fromkeys((*mine, *theirs)))
        elif name == "identifiers":
            theirs = theirs.filled_from(mine) if name in prefer else mine.filled_from(theirs)
        elif name in stated and name not in prefer:
            continue
        if theirs != mine:
            changes[name] = theirs

    merged = with_values(entry, changes)
    for source, facts in other.sources.items():
        if given := [fact for fact in facts if fact in changes]:
            merged = merged.credited(source, given)
    if entry.unmatched and other.identified and entry.venue and not other.is_published and "type" not in entry.edited:
        merged = merged._replace(type=type_at(entry.venue.plain))  # the dump's venue stands
    return merged._replace(
        unmatched=entry.unmatched and not other.identified,
        preamble=entry.preamble or other.preamble,
        fingerprints=tuple(dict.fromkeys(entry.fingerprints + other.fingerprints)),
    )


def merge(kept: Entry, dropped: Entry, prefer: Collection[str] = ()) -> Entry:
    """One entry in place of two, answering to the names of both."""
    edits = [name for name in dropped.edited if name not in kept.edited]
    merged = absorb(kept, dropped, {*prefer, *edits})
    return merged.credited(USER, [n for n in edits if value_of(merged, n) == value_of(dropped, n)])._replace(
        aliases=kept.aliases + dropped.names,
        rejected=tuple(dict.fromkeys(kept.rejected + dropped.rejected)),
        history=kept.history + tuple(_handed_over(earlier, dropped, merged) for earlier in dropped.history),
    )


def _handed_over(earlier: Earlier, dropped: Entry, merged: Entry) -> Earlier:
    """History leaves out an abstract that its entry still has, which may no longer be so."""
    abstract = earlier.entry.abstract or (dropped.abstract if dropped.abstract != merged.abstract else NO_TEXT)
    return Earlier(earlier.entry._replace(abstract=abstract), earlier.work, merged=True)


def value_of(entry: Entry, name: str) -> Any:
    """A fact or a field by its name."""
    return getattr(entry, name) if name in FACTS else entry.fields.get(name)


def with_values(entry: Entry, values: dict[str, Any]) -> Entry:
    """The entry with these facts and fields set. An empty field is removed."""
    if not values:
        return entry
    fields = {**entry.fields, **{name: value for name, value in values.items() if name not in FACTS}}
    facts = {name: value for name, value in values.items() if name in FACTS}
    return entry._replace(**facts, fields={name: value for name, value in fields.items() if value})
