"""Editing YAML text in place. Nodes say where things are; only the lines that must change do."""

import re
from collections.abc import Iterator

import yaml

from readinglist.store.yamltree import compose, is_blank, quote

Splice = tuple[int, int, str]  # replace text[start:end]


def start_of(node: yaml.Node) -> int:
    return int(node.start_mark.index)


def pair(mapping: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    pairs = mapping.value if isinstance(mapping, yaml.MappingNode) else []
    return next(((name, value) for name, value in pairs if name.value == key), None)


def children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [part for both in node.value for part in both]
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def is_flow(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and bool(node.flow_style)


class Document:
    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.newline = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
        self._line_end = re.compile(r"\r\n?|\n|\Z")
        self.text = text
        self.root = compose(text, file)

    def apply(self, *splices: Splice) -> None:
        """Make these changes, which do not overlap, and parse again. Their text has `\\n` for line ends."""
        pieces, position = [], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces.append(self.text[position:start])
            if new.endswith("\n") and start == len(self.text) and pieces[-1] and self.text[-1] not in "\r\n":
                new = "\n" + new
            pieces.append(new.replace("\n", self.newline))
            position = end
        self.text = "".join(pieces) + self.text[position:]
        self.root = compose(self.text, self.file)

    def line_start(self, position: int) -> int:
        return self.text.rfind(self.newline[-1], 0, position) + 1

    def line_end(self, position: int) -> int:
        """Just past the line break that follows."""
        found = self._line_end.search(self.text, position)
        return found.end() if found else len(self.text)

    def column(self, position: int) -> int:
        return position - self.line_start(position)

    def end_of(self, node: yaml.Node) -> int:
        """Where a node's own text ends, without the comments and blank lines after it."""
        if children(node) and not is_flow(node):
            return max(map(self.end_of, children(node)[-2:]))
        end = int(node.end_mark.index)
        while end > start_of(node) and self.text[end - 1].isspace():
            end -= 1
        return end

    def dash_of(self, item: yaml.Node) -> int:
        """Where the dash of a block sequence's item stands."""
        end = start_of(item)
        while end > 0:
            start = self.line_start(end)
            if dash := re.match(r" *-", self.text[start:end]):
                return start + dash.end() - 1
            end = start - 1
        return 0

    def lines_of(self, item: yaml.Node) -> tuple[int, int]:
        return self.line_start(self.dash_of(item)), self.line_end(self.end_of(item))

    def comments(self, node: yaml.Node, start: int, end: int) -> list[str]:
        """The comments in a stretch of text around a node."""
        gaps = []
        for scalar in _scalars(node):
            is_block = scalar.style in ("|", ">")  # its first line may end in a comment
            gaps.append(self.text[start : self.line_end(start_of(scalar)) if is_block else start_of(scalar)])
            start = max(start, self.end_of(scalar))
        return [comment for gap in [*gaps, self.text[start:end]] for comment in re.findall(r"#[^\r\n]*", gap)]

    def set_scalar(self, node: yaml.Node, value: str) -> Splice:
        """A new value, quoted as the old one was if that can hold it."""
        assert isinstance(node, yaml.ScalarNode)
        start, end, written = start_of(node), self.end_of(node), quote(value)
        if node.style in ("'", '"') and written == value and not re.search(r"""['"\\]""", value):
            written = f"{node.style}{value}{node.style}"
        comments = "".join(f"  {comment}" for comment in self.comments(node, start, end))
        return start, end, (" " if is_blank(node) else "") + written + comments

    def to_block(self, node: yaml.Node, key: yaml.Node | None = None) -> Splice:
        """Rewrite a flow collection in block style. Its comments move to lines of their own."""
        start, end = start_of(node), self.end_of(node)
        indent = " " * (self.column(start_of(key)) + 2 if key else self.column(start))
        comments, lines = self.comments(node, start, end), _block_lines(node)
        if key:  # the lines go below the key, and whatever followed the collection stays at their end
            start = len(self.text[:start].rstrip(" "))
            return start, end, "".join(f"\n{indent}{line}" for line in comments + lines)
        return start, end, f"\n{indent}".join(comments + lines)


def _scalars(node: yaml.Node) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    for child in children(node):
        yield from _scalars(child)


def _block_lines(node: yaml.Node) -> list[str]:
    if isinstance(node, yaml.ScalarNode):
        return [quote(node.value)]
    lines = []
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            lines += [("  " if number else "- ") + line for number, line in enumerate(_block_lines(item))]
        return lines
    for key, value in node.value:
        inner = _block_lines(value)
        is_scalar = isinstance(value, yaml.ScalarNode)
        lines += [f"{key.value}: {inner[0]}"] if is_scalar else [f"{key.value}:", *(f"  {line}" for line in inner)]
    return lines
