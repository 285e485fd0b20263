"""The CPU time of the README's test command, in the present tree and at an earlier commit.

Each runs in a fresh checkout, so numba's cache starts empty. Installing is not counted. This takes
many minutes, so it runs only when named. It needs git, and Linux or macOS.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._measure import SHARED_DATA, Result
from tools.portability import THREAD_VARIABLES

ROOT = Path(__file__).resolve().parents[1]
EARLIER = "ddcf7e2"
# A reader's shell has none of these, and each would change what runs, or where.
NOT_INHERITED = ("VIRTUAL_ENV", "UV_PROJECT", "PYTEST_", "NUMBA_", *THREAD_VARIABLES)


def run() -> Iterator[Result]:
    cpu_minutes = []
    for label, check_out in {EARLIER: earlier_tree, "present tree": present_tree}.items():
        with TemporaryDirectory(prefix="waiting-") as scratch:
            if SHARED_DATA.exists():  # the tests look for it beside their checkout
                Path(scratch, "shared").symlink_to(SHARED_DATA.parent)
            git(ROOT, "clone", "--no-checkout", ".", str(book := Path(scratch, "book")))
            check_out(book)
            cpu, wall, status = time_the_tests(book)
        cpu_minutes.append(cpu / 60)
        yield Result(f"README's tests, {label}: exit status", status, at_least=0, at_most=0)
        yield Result(f"README's tests, {label}: on the clock", wall / 60, "min")
        yield Result(f"README's tests, {label}: CPU time", cpu / 60, "min")
    earlier, present = cpu_minutes
    yield Result(f"CPU time, as a share of that at {EARLIER}", present / earlier, at_most=0.6)


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    return os.fsdecode(done.stdout)


def earlier_tree(book: Path) -> None:
    git(book, "checkout", EARLIER)


def present_tree(book: Path) -> None:
    """With the changes that have not been committed."""
    for name in git(ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (book / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, book / name)


def time_the_tests(book: Path) -> tuple[float, float, int]:
    """The CPU seconds of all its processes, the seconds on the clock, and the exit status."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
    # run.py may need pip to fetch uv, and the book's own environment has none.
    command = [getattr(sys, "_base_executable", sys.executable), "run.py"]
    subprocess.run(
        [*command, "python", "--version"], cwd=book, env=variables, capture_output=True, check=True
    )
    cpu, start = children_seconds(), time.monotonic()
    done = subprocess.run([*command, "pytest"], cwd=book, env=variables, capture_output=True)
    cpu, wall = children_seconds() - cpu, time.monotonic() - start
    lines = (done.stderr + done.stdout).decode(errors="replace").splitlines()
    print(*lines[-20 if done.returncode else -1 :], sep="\n")  # how many passed, or what failed
    return cpu, wall, done.returncode


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
