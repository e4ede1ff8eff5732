"""Dumps: bare abstracts between blank lines, under headers that give venue and year."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from readinglist.markup.prose import parse_prose
from readinglist.markup.text import Text
from readinglist.markup.words import STOPWORDS
from readinglist.model.entry import Entry
from readinglist.model.identifiers import identifiers_in
from readinglist.model.links import links_in, merge_links
from readinglist.model.names import parse_names
from readinglist.problems import InputError, Problem
from readinglist.readers import dumplayout as layout
from readinglist.readers.record import Record, record_at

_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b"
_BULLET = re.compile(r"^[-•*+] +(?:\[[ xX]\] +)?(?=\S)")
_RULE = re.compile(r"[-=*_~#— ]{3,}")
_ROLES = {"标题": "title", "题目": "title", "摘要": "abstract", "作者": "author", "authors": "author"}


class _Block(NamedTuple):
    line: int
    text: str
    role: str = ""  # header, number, title, author or abstract, where the layout says so


@dataclass
class _Paper:
    line: int
    venue: str
    year: int | None
    title: str = ""
    authors: str = ""
    paragraphs: list[str] = field(default_factory=list)

    def entry(self) -> Entry:
        abstract, title = parse_prose(" ".join(self.paragraphs)), parse_prose(self.title)
        known = identifiers_in(abstract.plain) if " " not in abstract.plain else identifiers_in("")
        if any(known):  # a list of arXiv IDs or paper URLs, for `identify` to look up
            return Entry(title=title, identifiers=known, url=known.url, authors=parse_names(self.authors))
        if not any(char.isalpha() for char in abstract.plain + title.plain):
            raise InputError("the paragraph holds no words")
        return Entry(
            title=title,
            authors=parse_names(self.authors),
            year=self.year,
            venue=Text.literal(self.venue),
            links=merge_links(links_in(abstract.plain)),
            abstract=abstract,
            unmatched=True,
        )


def read(text: str) -> Iterator[Record | Problem]:
    for paper in _papers(_with_bylines(list(_blocks(text)))):
        yield record_at(paper.line, paper.entry)


def _with_bylines(blocks: list[_Block]) -> list[_Block]:
    """Names count as authors only between a title and an abstract; elsewhere they may be a title themselves."""
    for number, (before, block, after) in enumerate(zip(blocks, blocks[1:], blocks[2:], strict=False), 1):
        has_title = before.role == "title" or (not before.role and _is_lone_title(before.text))
        has_abstract = after.role == "abstract" or (not after.role and len(after.text) > 260)
        if has_title and has_abstract and not block.role and layout.is_byline(block.text):
            blocks[number] = block._replace(role="author")
    return blocks


def _papers(blocks: list[_Block]) -> Iterator[_Paper]:
    venue, year = "", None
    paper: _Paper | None = None
    is_numbered = any(block.role == "number" for block in blocks)
    for line, text, role in blocks:
        if role in ("header", "number") or not (paper and _continues(paper, text, role, is_numbered)):
            if paper and (paper.title or paper.paragraphs):
                yield paper
            venue, year = (role == "header" and layout.parse_header(text)) or (venue, year)
            paper = None if role == "header" else _Paper(line, venue, year)
        if paper is None or role == "number":
            continue
        if role == "author":
            paper.authors = layout.without_marks(text)
        elif role == "title" or (not role and not (paper.title or paper.paragraphs) and _is_lone_title(text)):
            paper.title = text.strip("#* ")
        else:
            paper.paragraphs.append(text)
    if paper and (paper.title or paper.paragraphs):
        yield paper


def _is_lone_title(text: str) -> bool:
    return layout.is_title(text.strip("#* ")) and not _is_identifier(text)


def _is_identifier(text: str) -> bool:
    return " " not in text and any(identifiers_in(text))


def _continues(paper: _Paper, text: str, role: str, is_numbered: bool) -> bool:
    if not (paper.title or paper.paragraphs) or role == "author":
        return True
    if role == "title" or (paper.paragraphs and _is_identifier(paper.paragraphs[0])):
        return False
    if not paper.paragraphs:
        is_body = role == "abstract" or is_numbered or (bool(paper.authors) and not _is_lone_title(text))
        is_body = is_body or _is_identifier(text) or layout.is_afterthought(text, "")
        return is_body or (not _is_lone_title(text) and layout.belongs_to(paper.title, text))
    return role != "abstract" and (is_numbered or layout.is_afterthought(text, paper.paragraphs[-1]))


def _blocks(text: str) -> Iterator[_Block]:
    lines = [(number, line.strip(_BLANKS)) for number, line in enumerate(text.split("\n"), 1)]
    runs = groupby(lines, key=lambda pair: bool(pair[1]) and not _RULE.fullmatch(pair[1]))
    paragraphs = [list(run) for has_text, run in runs if has_text]
    if all(_BULLET.match(line) or layout.parse_header(line) for paragraph in paragraphs for _, line in paragraph):
        paragraphs = [[(number, _BULLET.sub("", line))] for paragraph in paragraphs for number, line in paragraph]
    body = [line for paragraph in paragraphs for _, line in paragraph if not layout.parse_header(line)]
    if len(paragraphs) <= 2 and _is_one_per_line(body):
        paragraphs = [[pair] for paragraph in paragraphs for pair in paragraph]
    expected = 0 if body and layout.NUMBERING.match(body[0]) else None
    for paragraph in paragraphs:
        held: list[tuple[int, str]] = []
        role = ""
        for number, line in paragraph:
            starts_afresh = not held or held[-1][1].endswith((".", "。")) or bool(role in ("title", "author"))
            header = starts_afresh and layout.parse_header(line)
            numbering = layout.NUMBERING.match(line) if expected is not None and not header else None
            value = int(next(filter(None, numbering.groups()))) if numbering else -1
            # Numbers count up, which tells a dump's numbering from a list inside an abstract.
            if numbering and not (value == expected or (not held and value > (expected or -1))):
                numbering = None
            label = layout.LABEL.match(line, numbering.end() if numbering else 0)
            if header or numbering or label:
                yield from _text_blocks(held, role)
                held, role = [], _ROLES.get(label[1].lower(), label[1].lower()) if label else ""
            if header:
                expected = expected and 0
                yield _Block(number, line, "header")
                continue
            if numbering:
                expected = value + 1
                yield _Block(number, "", "number")
            prefix = label or numbering
            if rest := line[prefix.end() :] if prefix else line:
                held.append((number, rest))
        yield from _text_blocks(held, role)


def _is_one_per_line(lines: list[str]) -> bool:
    """A file with no blank lines, of whole abstracts, of titles or of identifiers."""
    if len(lines) > 2 and all(len(line) > 250 and not line[0].islower() for line in lines):
        return True
    return all(_is_identifier(line) or (layout.is_title(line) and not line.endswith("-")) for line in lines)


def _text_blocks(held: list[tuple[int, str]], role: str) -> Iterator[_Block]:
    """A paragraph, with its first line split off if that is a title."""
    lines = [line for _, line in held]
    if len(lines) > 1 and role in ("", "title") and _starts_with_title(lines):
        yield _Block(held[0][0], lines.pop(0), "title")
        role = "abstract"
        if layout.is_byline(lines[0]):
            yield _Block(held[1][0], lines.pop(0), "author")
    if lines:
        yield _Block(held[-len(lines)][0], layout.unwrap(lines), role)


def _starts_with_title(lines: list[str]) -> bool:
    first, rest = lines[0].strip("#* "), " ".join(lines[1:])
    if not layout.is_title(first) or lines[1][0].islower() or first.split()[-1] in STOPWORDS:
        return False
    if layout.is_byline(lines[1]) or len(rest) < 80:
        return layout.is_byline(lines[1])
    # A wrapped line ends because the next word did not fit; a title's ends with room to spare.
    has_room = len(first) + len(lines[1].split()[0]) + 15 < max(map(len, lines[1:]))
    return has_room or lines[0].startswith(("#", "**")) or (layout.is_title_case(first) and len(first.split()) > 3)
