"""Writing matches into the library, and taking them back."""

from itertools import takewhile

from readinglist.identify.matching import Candidate
from readinglist.markup.text import NO_TEXT
from readinglist.markup.words import squash
from readinglist.model import venues
from readinglist.model.entry import USER, Earlier, Entry
from readinglist.model.fields import SUBMITTED_TO
from readinglist.model.identifiers import Identifiers
from readinglist.model.ids import mint_id, possible_ids
from readinglist.model.links import Link, links_in, merge_links
from readinglist.model.merging import PUBLICATION, PUBLICATION_FIELDS, absorb, merge, value_of, with_values
from readinglist.model.names import ET_AL
from readinglist.model.sameness import is_same_work
from readinglist.problems import InputError
from readinglist.store.library import Library


def accept(library: Library, entry: Entry, candidate: Candidate) -> Entry:
    """Fill an entry in from its paper. If the library has that paper already, the two become one."""
    paper = _credited(candidate)
    prefer = {"authors"} if ET_AL in entry.authors else set()
    if candidate.score.is_quote and len(entry.abstract.plain) < 0.85 * len(paper.abstract.plain):
        prefer.add("abstract")
    # The text that the user has says which code is the paper's. A catalog's other links are for `check` to offer.
    if entry.abstract and "abstract" not in prefer:
        in_other_text = {link.url for link in links_in(paper.abstract.plain)}
        paper = paper._replace(links=tuple(link for link in paper.links if link.url not in in_other_text))
    if any(link.kind == "code" for link in entry.links) and "abstract" not in prefer:
        paper = paper._replace(links=tuple(link for link in paper.links if link.kind != "code"))
    matched = absorb(entry, paper, prefer)
    if entry.unmatched and entry.venue and paper.field(SUBMITTED_TO) == entry.where and "venue" not in entry.edited:
        matched = matched._replace(venue=NO_TEXT, type="misc")  # the dump lists submissions, not accepted papers
    elif matched.is_published:
        matched = with_values(matched, {SUBMITTED_TO: NO_TEXT})
    if matched == entry:
        return entry
    matched = matched._replace(history=(*entry.history, _earlier(entry, matched, candidate)))
    library.remove(entry)
    if not entry.identified and (twin := _twin(library, matched)):
        library.remove(twin)
        is_piece = "abstract" in prefer and squash(twin.abstract.plain) in squash(paper.abstract.plain)
        matched = merge(twin, matched, ["abstract"] * is_piece)
    elif not entry.identified and "id" not in entry.edited and (entry.unmatched or not entry.authors):
        matched = matched.renamed(mint_id(matched, library.__contains__))
    library.add(matched)
    return matched


def upgrade(library: Library, entry: Entry, candidate: Candidate) -> Entry:
    """Turn a preprint into its published version. Its ID and its arXiv link stay."""
    stale = [name for name in (*PUBLICATION_FIELDS, "journal", "howpublished") if name in entry.fields]
    cleared = with_values(entry, {name: NO_TEXT for name in stale if name not in entry.edited})
    if "identifiers" not in entry.edited and "doi" not in entry.identifiers.comparable():
        cleared = cleared._replace(identifiers=entry.identifiers._replace(doi=""))
    upgraded = absorb(cleared, _credited(candidate), {*PUBLICATION, "title", "authors", "url"})
    if entry.identifiers.arxiv:
        preprint = Link(Identifiers(arxiv=entry.identifiers.arxiv).url, "paper")
        upgraded = upgraded._replace(links=merge_links(upgraded.links, [preprint]))
    upgraded = upgraded._replace(history=(*entry.history, _earlier(entry, upgraded, candidate)))
    library.replace(entry, upgraded)
    return upgraded


def reject(library: Library, entry: Entry, candidates: tuple[Candidate, ...]) -> None:
    works = (*entry.rejected, *(candidate.work for candidate in candidates))
    library.replace(entry, entry._replace(rejected=tuple(dict.fromkeys(works))))


def undo(library: Library, name: str) -> Entry:
    """Put an entry back as it was before its latest match, and remember that the match was wrong."""
    entry = library.get(name)
    if not entry.history:
        raise InputError(f"{entry.id} has no match to undo")
    named = [each for each in entry.history if name.lower() in map(str.lower, each.entry.names) and each.merged]
    earlier = (named or [each for each in entry.history if not each.merged] or entry.history)[-1]
    others = tuple(each for each in entry.history if each is not earlier)
    before = earlier.entry._replace(rejected=(*earlier.entry.rejected, earlier.work))
    if not before.abstract and any("abstract" in facts for facts in before.sources.values()):
        before = before._replace(abstract=entry.abstract)
    library.remove(entry)
    if earlier.merged:
        library.add(_without(entry._replace(history=others), before))
    else:
        # Pieces that were merged into it afterwards were matched to the same wrong paper.
        for piece in [each.entry for each in others if each.merged]:
            entry = _without(entry, piece)
            library.add(
                piece._replace(rejected=(*piece.rejected, earlier.work), abstract=piece.abstract or entry.abstract)
            )
        edits = [name for name in entry.edited if name != "id"]
        before = with_values(before, {name: value_of(entry, name) for name in edits}).credited(USER, entry.edited)
        first_id = entry.id if "id" in entry.edited else before.id
        own_history = tuple(each for each in others if not each.merged)
        before = before._replace(
            id=entry.id, aliases=entry.aliases, fingerprints=entry.fingerprints, history=own_history
        )
        before = before.renamed(first_id)
    library.add(before)
    return before


def first_ids(library: Library) -> dict[str, str]:
    """The IDs that entries had before they were identified, in lower case, and what they are called now."""
    return {
        earlier.entry.id.lower(): entry.id
        for entry in library
        for earlier in entry.history
        if earlier.entry.id != entry.id and not earlier.entry.identified
    }


def _credited(candidate: Candidate) -> Entry:
    paper = candidate.paper
    if not paper.is_published and venues.is_preprint_server(paper.venue.plain):
        paper = paper._replace(venue=NO_TEXT, type="misc")
    return paper._replace(sources={candidate.source: tuple(paper.stated())}, fingerprints=())


def _earlier(entry: Entry, matched: Entry, candidate: Candidate) -> Earlier:
    """An abstract that stays is not stored twice."""
    abstract = NO_TEXT if entry.abstract == matched.abstract else entry.abstract
    return Earlier(entry._replace(abstract=abstract, history=()), candidate.work, merged=False)


def _without(entry: Entry, part: Entry) -> Entry:
    return entry._replace(
        aliases=tuple(alias for alias in entry.aliases if alias not in part.names),
        fingerprints=tuple(mark for mark in entry.fingerprints if mark not in part.fingerprints),
    )


def _twin(library: Library, entry: Entry) -> Entry | None:
    others = [other for key in entry.identifiers.lookup_keys() for other in library.with_identifier(key)]
    # Without identifiers, an entry for the same paper has one of the IDs that this one would be given.
    others += filter(None, map(library.named, takewhile(library.__contains__, possible_ids(entry))))
    return next((other for other in others if other.identified and is_same_work(entry, other)), None)
