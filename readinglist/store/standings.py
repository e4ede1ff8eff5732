"""`links.jsonl`: each link's last definite verdict, and since when."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from readinglist.model.verdicts import VERDICTS, Result, Standing
from readinglist.problems import InputError
from readinglist.store import codec

FILE = "links.jsonl"


def read_standings(path: Path) -> dict[str, Standing]:
    standings: dict[str, Standing] = {}
    if not path.exists():
        return standings
    with path.open("rb") as file:
        codec.read_header(file.readline(), "links", FILE)
        for number, line in codec.numbered(file):
            try:
                record = codec.from_line(line)
            except InputError as error:
                raise error.at(FILE, number) from None
            values = [record.get(key) for key in ("url", "reason", "since")]
            if record.get("verdict") not in VERDICTS or not all(isinstance(value, str) for value in values):
                raise InputError('damaged line (it needs "url", "verdict", "reason" and "since")', FILE, number)
            result = Result(record["verdict"], record["reason"], record.get("replacement"))
            standings[record["url"]] = Standing(result, record["since"])
    return standings


def standing_lines(standings: Mapping[str, Standing]) -> Iterator[bytes]:
    yield codec.to_line(codec.header("links"))
    for url, (result, since) in sorted(standings.items()):
        stated = {key: value for key, value in result._asdict().items() if value is not None}
        yield codec.to_line({"url": url, **stated, "since": since})
