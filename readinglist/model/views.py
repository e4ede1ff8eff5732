"""An entry as the JSON that scripts read, and as the lines that people do."""

from typing import Any

from readinglist.model.entry import Entry
from readinglist.model.names import ET_AL, Name, byline


def name_json(name: Name) -> dict[str, str]:
    if name.literal:
        return {"literal": name.literal}
    return {"given": name.given, "family": name.family} | ({"suffix": name.suffix} if name.suffix else {})


def entry_json(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.id,
        "aliases": list(entry.aliases),
        "identified": entry.identified,
        "type": entry.type,
        "title": entry.title.plain or None,
        "authors": [name_json(name) for name in entry.authors if name != ET_AL],
        "et_al": ET_AL in entry.authors,
        "editors": [name_json(name) for name in entry.editors if name != ET_AL],
        "year": entry.year,
        "venue": entry.venue.plain or None,
        "abstract": entry.abstract.plain or None,
        "identifiers": entry.identifiers.known(),
        "url": entry.url or None,
        "links": [
            {"url": link.url, "kind": link.kind} | ({"was": list(link.was)} if link.was else {})
            for link in entry.all_links
        ],
        "tags": list(entry.tags),
        "fields": {name: value.plain for name, value in entry.fields.items()},
        "sources": {source: list(facts) for source, facts in entry.sources.items()},
    }


def summary(entry: Entry) -> dict[str, str]:
    """Each stated fact and field as a line for people, but for the abstract and the links."""
    facts = {
        "title": entry.title.plain,
        "authors": byline(entry.authors, len(entry.authors)),
        "editors": byline(entry.editors, len(entry.editors)),
        "type": entry.type,
        "venue": entry.venue.plain,
        "year": str(entry.year or ""),
        **entry.identifiers.known(),
        "url": entry.url,
        "tags": ", ".join(entry.tags),
    }
    return {
        name: value
        for name, value in (facts | {n: entry.field(n) for n in entry.fields if not facts.get(n)}).items()
        if value
    }


def changes(old: Entry, new: Entry) -> list[tuple[str, str, str]]:
    before, after = summary(old), summary(new)
    return [
        (name, before.get(name, ""), after.get(name, ""))
        for name in before | after
        if before.get(name) != after.get(name)
    ]
