"""How trouble is reported: as data that names a place and a cause."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Problem(NamedTuple):
    """Something wrong with a file. An error cost a record; a warning did not."""

    cause: str
    file: str = ""
    line: int | None = None
    is_error: bool = True

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        cause = self.cause if self.is_error else f"warning: {self.cause}"
        return f"{place}: {cause}" if place else cause


def warning(cause: str, file: str = "", line: int | None = None) -> Problem:
    return Problem(cause, file, line, is_error=False)


class InputError(Exception):
    """Input that cannot be used. Nothing was changed."""

    def __init__(self, cause: str, file: str = "", line: int | None = None) -> None:
        self.problems = [Problem(cause, file, line)]

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> "InputError":
        error = cls("")
        error.problems = list(problems)
        return error

    @property
    def cause(self) -> str:
        return self.problems[0].cause

    def at(self, file: str, line: int | None = None) -> "InputError":
        """The same error, placed in a file by a caller that knows where its text came from."""
        return self.of(p._replace(file=p.file or file, line=p.line or line) for p in self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Unreachable(Exception):
    """A service gave no usable answer, which says nothing about what it was asked."""

    def __init__(self, reason: str, is_passing: bool = False) -> None:
        super().__init__(reason)
        self.is_passing = is_passing  # another request may well be answered


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint to append to a message, or nothing when no choice is close."""
    from difflib import get_close_matches

    spellings = {choice.lower(): choice for choice in choices}
    wanted = word.lower()[:200]
    # A typo seldom spoils both ends, and difflib is too slow for a whole large library.
    likely = [s for s in spellings if len(spellings) < 500 or s[:3] == wanted[:3] or s[-4:] == wanted[-4:]]
    close = get_close_matches(wanted, likely, n=1, cutoff=0.7)
    close = close or sorted(s for s in likely if len(wanted) > 2 and s.startswith(wanted))
    return f'; did you mean "{spellings[close[0]]}"?' if close else ""


def first_few(items: Sequence[str], most: int) -> str:
    return ", ".join([*items[:most], "…"] if len(items) > most else items)


def count(number: int, noun: str) -> str:
    """`3 entries`, `1 link`."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + ("es" if noun.endswith("ch") else "s")
    return f"{number:,} {noun if number == 1 else plural}"
