"""Paper lists kept as Markdown, such as "awesome" READMEs."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from urllib.parse import unquote

from readinglist.markup.prose import parse_prose
from readinglist.markup.text import Text
from readinglist.markup.vocabulary import is_common
from readinglist.markup.words import opening, words
from readinglist.model import venues
from readinglist.model.entry import Entry
from readinglist.model.identifiers import Identifiers, identifiers_in
from readinglist.model.links import Link, canonical, is_paper_site, is_web_url, kind_of, merge_links
from readinglist.model.names import ET_AL, Name, parse_names
from readinglist.problems import Problem, warning
from readinglist.readers.mdunits import Piece, Unit, units
from readinglist.readers.record import Record, record_at

_MERE_CONTAINERS = ("papers", "paper list", "contents", "content", "table of contents")
_MOST_DETAILS = 8  # paragraphs and bullets under a heading that is a title
_PAPER_LABEL = r"(?:paper|pdf|arxiv|abs|preprint|openreview|doi|论文)"
_LINKED_ITEM = re.compile(r"(?:[-*+|#<\[]|\d+[.)] ).*(?:\]\(|href=)|[-*+|] .*https?://")
_LABELLED_LINK = re.compile(rf"(?i)\[{_PAPER_LABEL}\]\]?\(")
_GENERIC = re.compile(
    rf"(?i)(?:[\W\d_]|{_PAPER_LABEL}|links?|here|code|github|official|project|page|website|html|web|bib(?:tex)?|slides"
    r"|video|blog|demo|data(?:set)?|model|url|read|full|text|download|v(?=\d))*+|https?://.*"
)
_VENUE_NAMES = "|".join(
    [*venues.FULL_NAMES, *"NIPS NAACL EACL COLING KDD SIGIR WWW ICRA IROS TACL TPAMI MLSys ICASSP".split()]
)
_VENUE = re.compile(
    rf"(?<![A-Za-z])({_VENUE_NAMES})(?![A-Za-z])(?:[ _'’,-]{{0,2}}((?:19|20)?\d\d)(?!\d))?"
    r"(?:[ _-]{1,2}\(?((?i:findings|workshop)))?"
)
_YEAR = re.compile(r"(?<![\d.\w])((?:19|20)\d\d)(?![\d\w]|\.\d{3})|(?<=[a-zA-Z])['’](\d\d)\b")
_LEADING_TAG = re.compile(r"^(?:[^\w$\[(\"“'#\\]|\[[^][]{0,40}\]|\([^()]{0,25}\d[^()]{0,10}\)|\d{4}[./-]\d\d\S*)+")
_DETAIL = re.compile(r"(?i)\W*(?:paper|pdf|arxiv|link|url|code|dataset|data|env|task|project|keyword|author)s?\b\W*:")
_PERSON = re.compile(r"(?:(?:[^\W\da-z_][\w.'’-]*|\(\w+\)|van|von|de|der|den|di|da|del|la|le|bin|al)(?: |$)){1,5}")


def recognises(text: str) -> bool:
    """More lines are list items with a link than are as long as an abstract."""
    if "](" not in text and "href=" not in text and not re.search(r"(?m)^ *[-*+|] .*https?://", text):
        return False
    lines = [line.strip() for line in re.sub(r"(?ms)^```.*?(?:^```|\Z)", "", text).split("\n")]
    items = sum(bool(_LINKED_ITEM.match(line[:1500]) or _LABELLED_LINK.search(line)) for line in lines)
    abstracts = sum(
        len(line) > 400 and line.count("](") < 2 and line[0] not in "|>" and "]]" not in line for line in lines
    )
    is_bib = any(re.match(r"@\w+\s*[{(]", line) for line in lines)
    return items > abstracts and not (is_bib and items < 5)


def read(text: str) -> Iterator[Record | Problem]:
    headings: dict[int, str] = {}
    found = units(text)
    titles = [unit for unit in found if unit.level == 1]
    for number, unit in enumerate(found, 1):
        if unit.kind == "heading":
            _adopt_details(unit, found[number : number + _MOST_DETAILS + 1])
        if unit.kind == "heading" and not any(map(_is_paper_link, unit.pieces)):
            headings = {level: title for level, title in headings.items() if level < unit.level}
            headings |= {} if [unit] == titles else {unit.level: unit.text.strip(" :")}
            continue
        path = [title for title in headings.values() if title]
        section = " / ".join(path[1:] if len(path) > 1 and path[0].lower() in _MERE_CONTAINERS else path)
        for result in _read_unit(unit):
            if isinstance(result, Record):
                year = result.entry.year or next(
                    (int(title) for title in path if re.fullmatch("20[0-9]{2}", title)), None
                )
                result = Record(result.entry._replace(year=year), result.line, section)
            yield result


def _adopt_details(heading: Unit, following: list[Unit]) -> None:
    """A heading is a paper's title when what follows links a paper but names none."""
    details = list(takewhile(lambda unit: unit.kind != "heading", following))
    pieces = [piece for unit in details for piece in _all_pieces(unit)]
    linking = [unit for unit in details if any(map(_is_paper_link, _all_pieces(unit)))]
    is_title = len(heading.text.split()) > 3 and len(linking) == 1 and len(details) <= _MOST_DETAILS
    if any(map(_is_paper_link, heading.pieces)) and not linking:
        heading.pieces += pieces
    elif is_title and not _title(linking[0].pieces, emphasised_only=True) and not _holds_paper(linking[0]):
        heading.pieces = [Piece(heading.text, style="strong"), Piece(), *pieces]
    else:
        return
    for unit in details:
        unit.pieces, unit.children = [], []


def _read_unit(unit: Unit) -> Iterator[Record | Problem]:
    """Nested items are details of their parent, unless they are papers in their own right."""
    own = [child for child in unit.children if _holds_paper(child)]
    pieces = unit.pieces + [piece for child in unit.children if child not in own for piece in _all_pieces(child)]
    named = [p for p in pieces if _is_paper_link(p) and p.style != "badge" and len(p.text.split()) > 3]
    if len({piece.url for piece in named}) > 1:
        for piece in named:
            yield record_at(unit.line, partial(_to_entry, [piece]))
    elif any(_is_paper_link(piece) and (unit.kind != "paragraph" or _leads(pieces)) for piece in pieces) or (
        unit.kind != "paragraph" and _is_citation(pieces)
    ):
        yield record_at(unit.line, partial(_to_entry, pieces))
    elif any(map(_is_paper_link, pieces)):
        yield warning(f'passed over "{opening(unit.text, 50)}": a paper link in running text', line=unit.line)
    elif unit.kind != "paragraph" and unit.text and not own and not any(p.url.startswith("#") for p in pieces):
        yield warning(f'passed over "{opening(unit.text, 50)}": no link to a paper', line=unit.line)
    for child in own:
        yield from _read_unit(child)


def _all_pieces(unit: Unit) -> list[Piece]:
    return unit.pieces + [piece for child in unit.children for piece in _all_pieces(child)]


def _holds_paper(unit: Unit) -> bool:
    has_link = any(map(_is_paper_link, _all_pieces(unit)))
    return (has_link and bool(_title(unit.pieces)) and not _DETAIL.match(unit.text)) or any(
        map(_holds_paper, unit.children)
    )


def _leads(pieces: list[Piece]) -> bool:
    """Whether a paragraph starts with a title, as an entry does and running text does not."""
    first = next((piece for piece in pieces if piece.style != "badge" and _clean(piece.text)), Piece())
    return bool(first.style == "strong" or _is_paper_link(first)) and len(first.text.split()) > 2


def _is_citation(pieces: list[Piece]) -> bool:
    title = _title(pieces)
    return len(title.split()) > 2 and len(_authors(pieces, title)) > 1


def _is_paper_link(piece: Piece) -> bool:
    if not is_web_url(piece.url):
        return False
    is_deep = piece.url.rstrip("/").count("/") > 2
    is_labelled = piece.style != "badge" and re.fullmatch(rf"(?i)\W*{_PAPER_LABEL}\W*", piece.text)
    return bool((is_paper_site(piece.url) and is_deep) or re.search(r"(?i)\.pdf\b", piece.url) or is_labelled)


def _clean(text: str) -> str:
    text = _LEADING_TAG.sub("", " ".join(text.split())[:600])
    text = re.sub(r"(?i)^title: *| *\((?:19|20)\d\d\)[.,]?$", "", text).rstrip(" [(|,:;-–—")
    quoted = re.fullmatch(r'["“](.*?)[.,]?["”][.,]?', text)
    text = quoted[1] if quoted else text if text.endswith("...") else text.removesuffix(".")
    return "" if _GENERIC.fullmatch(text) else text


def _title(pieces: list[Piece], emphasised_only: bool = False) -> str:
    """The likeliest title: a long label or bold text, then quoted or leading text, then anything short."""
    texts = [piece for piece in pieces if piece.style != "badge" and _clean(piece.text)]
    in_column = [piece for piece in texts if re.search(r"title|paper|论文", piece.column)]
    texts = in_column or [piece for piece in texts if not re.search(r"author|venue|date|institut|conf", piece.column)]
    marked = [p.text for p in texts if _is_paper_link(p)] + [p.text for p in texts if p.style == "strong"]
    marked += [piece.text for piece in texts[:1] if piece.url]
    if not emphasised_only:
        plain = [
            piece.text
            for piece in texts
            if not piece.url and not re.match(r"(?i)\W*(?:keyword|author|task)s?\W*:", piece.text)
        ]
        marked += [quote for text in plain for quote in re.findall(r'["“]([^"“”]{10,})["”]', text)]
        marked += [_leading_title(text) for text in (plain if pieces and pieces[0].column else plain[:2])]
    titles = [title for title in map(_clean, marked) if title and not _VENUE.fullmatch(title)]
    long_titles = [title for title in titles if len(title.split()) > 2 and len(_people(title)) < 2]
    is_first = bool(texts and titles) and _clean(texts[0].text) == titles[0] and not texts[0].column
    return titles[0] if is_first and len(titles[0].split()) > 1 else next(iter(long_titles or titles), "")


def _leading_title(text: str) -> str:
    """In `Title (2015), A. Author` or `A. Author, B. Author. Title. Venue`, the title."""
    clauses = re.split(
        r" ?\((?:19|20)\d\d\)[,.:]?|(?<=[\w)]{2})\. (?=[A-Z\[(]|$)| [-–—|] |, (?=\w+ et al|[A-Z]\. )", _clean(text)
    )
    clauses = [re.split(rf"[,.(] ?(?:in )?(?:{_VENUE_NAMES}|arXiv)\b", clause)[0] for clause in clauses]
    return next((clause for clause in clauses if _clean(clause) and len(_people(clause)) < 2), "")


def _people(text: str) -> tuple[Name, ...]:
    """The names, if the text is nothing but names."""
    text = re.sub(r"(?i)^\W*(?:by |authors?: *)?|[*†‡]", "", text[:5000]).strip(' .,;[("“”')
    names = parse_names(text) if "," in text or "et al" in text or not re.search(r"\w{4}\. |:", text) else ()
    people = [name for name in names if name != ET_AL]
    good = sum(bool(_PERSON.fullmatch(str(name))) and (bool(name.given) or ET_AL in names) for name in people)
    long_words = [word for word in words(text) if len(word) > 3]
    is_wording = 3 * sum(map(is_common, long_words)) > len(long_words) or ":" in text
    return names if people and good >= 0.7 * len(people) and not is_wording else ()


def _authors(pieces: list[Piece], title: str) -> tuple[Name, ...]:
    for piece in pieces:
        if piece.column and not re.search("author|title|paper", piece.column):
            continue
        if piece.text and not piece.url and piece.style not in ("badge", "strong"):
            text = re.sub(r"\((?:19|20)\d\d\)", "", piece.text.replace(title, "") if title else piece.text)
            text = re.split(rf"(?<![A-Za-z])(?:{_VENUE_NAMES}|arXiv|Preprint)(?![a-z])|(?:19|20)\d\d| · ", text)[0]
            names = _people(text)
            stands_alone = (
                piece.style == "em" or "author" in piece.column or re.search(r"\b[A-Z]\. |^\W*(?:by|Authors?:) ", text)
            )
            if len(names) > 1 or (names and stands_alone):
                return names
    return ()


def _to_entry(pieces: list[Piece]) -> Entry:
    title = _title(pieces)
    paper_links = [piece for piece in pieces if _is_paper_link(piece)]
    titled = [piece for piece in pieces if is_web_url(piece.url) and title and title in " ".join(piece.text.split())]
    url = next((piece.url for piece in [*filter(_is_paper_link, titled), *paper_links, *titled]), "")
    known, links, lead_in = identifiers_in(url), [], ""
    for piece in pieces:
        if _is_paper_link(piece) and not re.search(r"(?i)data|code|env", lead_in[:12]):
            known = known.filled_from(identifiers_in(piece.url))
        if is_web_url(piece.url) and piece.url != url and "img.shields.io" not in piece.url:
            label = "" if piece in titled else piece.text
            kind = "paper" if _is_paper_link(piece) else kind_of(piece.url, f"{lead_in} {label}")
            links.append(Link(canonical(piece.url), kind))
        lead_in = lead_in if piece.url else piece.text[-40:]
    venue, year = _venue_and_year(pieces, title, known)
    return Entry(
        title=parse_prose(title),
        type=venues.type_at(venue),
        authors=_authors(pieces, title),
        year=year,
        venue=Text.literal(venue),
        identifiers=known,
        url=url,
        links=merge_links(links),
    )


def _venue_and_year(pieces: list[Piece], title: str, known: Identifiers) -> tuple[str, int | None]:
    badges = [unquote(p.text.partition("/badge/")[2]) for p in pieces if p.style == "badge"]
    texts = [p.text for p in pieces if p.style != "badge" and not re.match(r"(?i)keyword|https?:", p.text)]
    text = " | ".join(" ".join(text.split()).replace(title or "\0", "") for text in texts)
    venue, year = _VENUE.search(" | ".join([text, *badges])), _YEAR.search(text)
    digits = (venue and venue[2]) or (year and (year[1] or year[2])) or re.sub(r"^(\d\d).*|.+", r"\1", known.arxiv)
    name = f"{venues.short_name(venue[1])} {(venue[3] or '').title()}".strip() if venue else ""
    return name, int(digits if len(digits) == 4 else f"20{digits}") if digits else None
