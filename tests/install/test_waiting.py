"""The benchmark of the README's test command, on a repository whose tests only burn CPU time."""

import os
import shutil

import pytest

from benchmarks import waiting
from tests.companion.copies.editions import commit, git

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix" or not shutil.which("git"), reason="needs POSIX and git"),
]

RUN = """
import subprocess, sys
assert sys.prefix == sys.base_prefix  # as a reader starts it, and not in an environment
seconds = {seconds} if sys.argv[1] == "pytest" else 1  # the other command installs
burn = f"import time\\nwhile time.process_time() < {{seconds}}: pass"
subprocess.run([sys.executable, "-c", burn])
sys.exit({status} if sys.argv[1] == "pytest" else 0)
"""


def test_it_compares_the_tests_own_cpu_time_and_reports_a_failure(tmp_path, monkeypatch):
    (tmp_path / "run.py").write_text(RUN.format(seconds=2, status=0), "utf-8")
    git(tmp_path, "init")
    commit(tmp_path)
    (tmp_path / "run.py").write_text(RUN.format(seconds=0.5, status=1), "utf-8")
    monkeypatch.setattr(waiting, "ROOT", tmp_path)
    monkeypatch.setattr(waiting, "EARLIER", "HEAD")
    *results, ratio = waiting.run()
    assert 0.2 < ratio.value < 0.45  # with the install, it would be a half
    assert [result.name for result in results if not result.met] == [
        "README's tests, present tree: exit status"
    ]
