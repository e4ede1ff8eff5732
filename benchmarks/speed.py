"""Whole-process time and peak memory beside papis, cobib and pubs, and from 10,000 entries to 100,000."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks import papers, tools
from benchmarks.common import CORPUS
from benchmarks.tools import Measure, Tool

SIZE = 10_000
RUNS = 7
PATIENCE = 30  # seconds, after which a job is not run once more
SAME_JOB = {"export all with abstracts": "export all", "search after an edit": "search"}  # ours, and the peers'


def repeated(job: Callable[[], Measure]) -> Measure:
    measures = [job()]
    while len(measures) < RUNS and sum(each.seconds for each in measures) < PATIENCE:
        measures.append(job())
    return Measure(median(m.seconds for m in measures), max(m.megabytes for m in measures), measures[-1].output)


def measure(tool: Tool, size: int) -> dict[str, Measure]:
    def fresh_import() -> Measure:
        tool.reset()
        return tool.run(*jobs["import"])

    jobs, results = tool.jobs(), {}
    if "import" in jobs:
        results["import"] = repeated(fresh_import)
    else:
        tool.reset()
    for name in ("search", "export 50", "export all", "help"):
        results[f"first {name}"] = tool.run(*jobs[name])  # which fills the tool's cache
        results[name] = repeated(lambda name=name: tool.run(*jobs[name]))
    verify(tool, results, size)
    return results


def verify(tool: Tool, results: dict[str, Measure], size: int) -> None:
    """A tool that returns too little is not quick but wrong. Tools differ on which fields and word forms match."""
    expected = sum(papers.WORD in record.lower() for record in tool.bib.split("\n@"))
    hits = tool.count_hits(results["search"].output)
    exported = [len(re.findall(r"(?m)^@(?!preamble)\w+\{", results[job].output)) for job in ("export 50", "export all")]
    if not 0.8 * expected <= hits <= 1.2 * expected or exported != [50, size]:
        sys.exit(f"{tool.program} found {hits} of {expected} papers, and exported {exported}")


def measure_own(tool: Tool, size: int) -> dict[str, Measure]:
    def edit() -> Measure:
        return tool.run("edit", tool.picked[0], "--set", f"note=Version {next(versions)}")

    def search_after_edit() -> Measure:
        edits.append(edit())
        return tool.run(*tool.jobs()["search"])

    results, versions, edits = measure(tool, size), count(), []
    results["export all with abstracts"] = repeated(lambda: tool.run("export", "--abstracts"))
    results["search after an edit"] = repeated(search_after_edit)
    results["edit"] = sorted(edits)[len(edits) // 2]
    return results | {command: repeated(lambda command=command: tool.run(command)) for command in ("dedupe", "lint")}


def cell(result: Measure | None) -> str:
    return f"{result.seconds:.{3 if result.seconds < 1 else 1}f} s, {result.megabytes:.0f} MB" if result else ""


def print_table(columns: dict[str, dict[str, Measure]], last: str, remark: Callable[[str], str]) -> None:
    jobs = [job for job in next(iter(columns.values())) if job == "first search" or not job.startswith("first")]
    rows = [[job, *(cell(column.get(job)) for column in columns.values()), remark(job)] for job in jobs]
    for row in (["Job", *columns, last], ["---"] * (len(columns) + 2), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def beside_peers(names: list[str], environments: Path, scratch: Path) -> None:
    print(f"{SIZE:,} {'real' if CORPUS.is_dir() else 'generated'} papers with abstracts\n", flush=True)
    bib = papers.real(SIZE) if CORPUS.is_dir() else papers.generated(SIZE)
    own = measure_own(tools.make("readinglist", environments, scratch, bib), SIZE)
    peers = {name: measure(tools.make(name, environments, scratch, bib), SIZE) for name in names}

    def lead(job: str) -> str:
        theirs = SAME_JOB.get(job, job)
        times = [results[theirs].seconds for results in peers.values() if theirs in results]
        return f"{min(times) / own[job].seconds:.1f}×" if times else ""

    print_table({"readinglist": own} | peers, "Against the fastest peer", lead)


def scaling(scratch: Path) -> None:
    print("Generated papers\n", flush=True)
    small, large = (
        measure_own(tools.make("readinglist", scratch, scratch, papers.generated(size)), size)
        for size in (SIZE, 10 * SIZE)
    )

    def growth(job: str) -> str:
        return f"{large[job].seconds / small[job].seconds:.1f}×, {large[job].megabytes / small[job].megabytes:.1f}×"

    print_table({f"{SIZE:,}": small, f"{10 * SIZE:,}": large}, "Growth", growth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peers", "scaling"])
    parser.add_argument("--peers", nargs="*", choices=tools.PEERS, default=list(tools.PEERS))
    parser.add_argument("--environments", type=Path, default=Path(".venv/peers"), help="where the peers are installed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "scaling":
            beside_peers(options.peers, options.environments, Path(scratch))
        if options.only != "peers":
            scaling(Path(scratch))


if __name__ == "__main__":
    main()
