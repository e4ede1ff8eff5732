"""Running the `console` blocks of the manual as its reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT, program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def steps(page):
    """Each command with the output that the page shows for it."""
    return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")))


def type_in(command, home):
    """Run a command in the current folder, which follows its `cd`. Returns what a terminal would show."""
    environment = os.environ | {"HOME": str(home), "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = f"{{ {command}\n}} 2>&1; pwd >&2"
    done = subprocess.run([program("bash"), "-c", script], env=environment, capture_output=True, encoding="utf-8")
    os.chdir(done.stderr.strip())
    return done.stdout.replace(str(home), "/home/you")


def is_shown_as(output, shown):
    """A line of `…` stands for any lines."""
    pattern = "".join(r"(?:.*\n)+" if line == "…" else re.escape(line) + "\n" for line in shown.splitlines())
    return bool(re.fullmatch(pattern, output.removesuffix("\n") + "\n" * bool(output)))
