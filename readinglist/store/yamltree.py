"""YAML as a tree of nodes with positions, in which every scalar is text."""

import re

import yaml

from readinglist import limits
from readinglist.problems import InputError
from readinglist.store.codec import CONFLICT

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def compose(text: str, file: str) -> yaml.Node | None:
    try:
        _check_limits(text, file)
        node: yaml.Node | None = yaml.compose(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        # For a bracket or quote left open, where it opened says more than where the file ended.
        is_unclosed = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if is_unclosed else error.problem_mark
        cause = ", ".join(filter(None, (error.context, error.problem)))
        line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else None
        if marker := re.search("(?m)^<<<<<<< ", text):
            raise InputError(CONFLICT, file, text.count("\n", 0, marker.start()) + 1) from None
        hint = _hint(text.split("\n")[line - 1]) if line else ""
        raise InputError(f"broken YAML: {cause}{hint}", file, line) from None
    except yaml.YAMLError:
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, bad.start()) + 1 if bad else None
        raise InputError("broken YAML: a control character", file, line) from None
    return node


def _hint(line: str) -> str:
    if "\t" in line:
        return " (indent with spaces, not tabs)"
    return ' (put text that holds ": " in quotes)' if line.count(": ") > 1 else ""


def _check_limits(text: str, file: str) -> None:
    """Before a tree is built: deep nesting would overflow the stack, and aliases can multiply without end."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = 0
    for event in yaml.parse(text, Loader=_LOADER):
        nodes, line = nodes + 1, event.start_mark.line + 1 if event.start_mark else None
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            sizes[event.anchor] = limits.YAML_NODES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = nodes - start
        elif isinstance(event, yaml.AliasEvent):
            nodes += sizes.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent) and event.anchor:
            sizes[event.anchor] = len(event.value) // 20
        if len(opened) > limits.NESTING:
            raise InputError(f"YAML is nested more than {limits.NESTING} deep", file, line)
        if nodes > limits.YAML_NODES:
            raise InputError(f"YAML expands to more than {limits.YAML_NODES:,} values", file, line)


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def is_blank(node: yaml.Node) -> bool:
    """A key with nothing after it."""
    return isinstance(node, yaml.ScalarNode) and not node.value and not node.style


def quote(text: str) -> str:
    """A one-line scalar that reads back as exactly this text."""
    plain = text == text.strip() and text[:1].isalnum() and text.isprintable()
    if plain and not (": " in text or " #" in text or text.endswith(":")):
        return text
    return str(yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30)).rstrip("\n")
