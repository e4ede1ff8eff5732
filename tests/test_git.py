"""Two clones of a workspace, merged by plain git."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support import copy_sample, program


def git(folder, *arguments, check=True):
    identity = ["-c", "user.name=Ada Quill", "-c", "user.email=ada@example.org"]
    return subprocess.run(
        [program("git"), *identity, *arguments], cwd=folder, check=check, capture_output=True, text=True
    )


@pytest.fixture
def clones(bare):
    Path("a").mkdir()
    copy_sample(Path("a"))
    git("a", "init", "-b", "main")
    bare("init", "a")
    git("a", "add", "-A")
    git("a", "commit", "-m", "Start")
    git(".", "clone", "a", "b")
    return bare


def merge(command, in_a, in_b):
    for folder, steps in (("a", in_a), ("b", in_b)):
        for step in steps:
            command("-C", folder, *step.split())
        git(folder, "add", "-A")
        git(folder, "commit", "-m", "Work")
    git("a", "fetch", "../b", "main")
    return git("a", "merge", "--no-edit", "FETCH_HEAD", check=False)


def test_a_fresh_clone_is_told_how_to_turn_merging_on(clones):
    assert "readinglist init" in clones("-C", "b", "lint").stderr
    clones("init", "b")
    assert clones("-C", "b", "lint").stderr == "" and git("b", "status", "--porcelain").stdout == ""


def test_imports_and_edits_merge_by_id_and_field(clones):
    for name in ("x1", "x2", "both"):
        Path(f"{name}.bib").write_text(f"@misc{{{name}, title={{Paper {name}}}, year=2020}}")
    in_a = [
        "import x1.bib both.bib",
        "edit he2016deep --set year=2015 --set tags=a",
        "rename he2016deep resnet",
        "delete notreal2025sandcastle",
    ]
    in_b = ["import x2.bib both.bib", "edit he2016deep --set note=Hi --set tags=b", "edit both --set year=2021"]
    assert merge(clones, in_a, in_b).returncode == 0
    entries = {entry["id"]: entry for entry in clones.json("-C", "a", "search")}
    resnet = entries["resnet"]
    assert {"x1", "x2"} < entries.keys() and "notreal2025sandcastle" not in entries and entries["both"]["year"] == 2021
    assert (resnet["year"], resnet["fields"]["note"], resnet["tags"], resnet["aliases"]) == (
        2015,
        "Hi",
        ["a", "b"],
        ["he2016deep"],
    )
    clones("-C", "a", "import")
    assert git("a", "status", "--porcelain").stdout == ""


def test_a_match_on_one_side_merges_with_an_edit_on_the_other(clones):
    abstract = clones.json("-C", "a", "show", "fogbench-zysw3r")["abstract"]
    Path("c.jsonl").write_text(json.dumps({"title": "Fog", "authors": ["Ada Quill"], "abstract": abstract}))
    assert (
        merge(clones, ["identify --offline --catalog c.jsonl"], ["edit fogbench-zysw3r --set tags=fog"]).returncode == 0
    )
    entry = clones.json("-C", "a", "show", "fogbench-zysw3r")
    assert (entry["id"], entry["tags"]) == ("quill2025fog", ["fog"])


def test_only_a_clash_on_one_field_is_a_conflict(clones):
    done = merge(
        clones,
        ["edit he2016deep --set year=2014"],
        ["edit he2016deep --set year=2015 --set note=Hi", "rename ho2020denoising ddpm"],
    )
    assert done.returncode == 1 and "he2016deep: both sides changed year" in done.stderr
    lines = Path("a/library.jsonl").read_text("utf-8").splitlines()
    start = lines.index("<<<<<<< ours")
    ours, theirs = (json.loads(lines[start + offset]) for offset in (1, 3))
    assert (ours["year"], theirs["year"]) == (2014, 2015) and ours["fields"] == theirs["fields"]
    assert len(lines) == 12 + 4 and any(line.startswith('{"id": "ddpm"') for line in lines)


def test_two_works_under_one_key_are_a_conflict(clones):
    for name in "12":
        Path(f"{name}.bib").write_text(f"@misc{{k, title={{Paper {name}}}}}")
    assert "k: both sides changed title" in merge(clones, ["import 1.bib"], ["import 2.bib"]).stderr


def test_link_verdicts_merge(clones, standin):
    assert merge(clones, ["check classics"], ["check sample"]).returncode == 0
    assert len(Path("a/links.jsonl").read_text().splitlines()) == 1 + 5 + 10
