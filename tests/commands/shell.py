"""Finding the commands in the docs, and typing them as a new user would, with no uv on the PATH."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tests.book import rules
from tests.companion.copies.editions import commit, git
from tests.lab import BOOK

PAGES = (
    "*.md",
    "docs/*.md",
    "companion/copies/*.md",
    "notebooks/*.ipynb",
    "notebooks/extras/*.ipynb",
    "notebooks/projects/*.ipynb",
)
PROGRAMS = "bash|companion|conda|git|jupyter|pip|py|pytest|python3?|sudo|uv"
INHERITED = re.compile(
    r"HOME|LANG|LC_\w+|TMPDIR|PIP_\w+|\w+_NUM_THREADS|\w*(CERT|CA_BUNDLE|PROXY)\w*", re.IGNORECASE
)
MINUTES = 15


@cache
def documented():
    """Each line of a shell block, and each piece of inline code that starts with a program."""
    found = set()
    for path in (path for pattern in PAGES for path in BOOK.glob(pattern)):
        text = "\n".join(cell.source for cell in rules.read(path).cells).replace("$example", "02")
        for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
            found |= {line.partition("#")[0].strip() for line in block.splitlines()}
        inline = re.findall(rf"`((?:{PROGRAMS})\s[^`]+)`", rules.FENCE.sub("", text))
        found |= {" ".join(command.split()) for command in inline}
    return found


def repository(folder):
    """A git repository of the book as it is now, whether or not all of it has been committed."""
    passing = "mambaf*", "condaenv.*"  # these come and go while a conda environment is being made
    junk = shutil.ignore_patterns(".*", "__pycache__", "backups", "build", "dist", *passing)
    shutil.copytree(BOOK, folder, ignore=junk, dirs_exist_ok=True)
    for name in (".gitignore", ".gitattributes"):
        shutil.copy(BOOK / name, folder)
    git(folder, "init")
    commit(folder)
    return folder


@dataclass
class Shell:
    folder: Path
    variables: dict
    stand_ins: dict  # for the words of a command that a reader must replace, such as URL

    @classmethod
    def new(cls, scratch):
        """It has Python, and the system's own programs."""
        (scratch / "bin").mkdir()
        (scratch / "bin/python3").symlink_to(sys._base_executable)
        variables = {name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)}
        variables |= {"PATH": f"{scratch / 'bin'}:/usr/bin:/bin", "SHELL": "/bin/bash"}
        variables |= {"PYTHONUNBUFFERED": "1", "NODE_PATH": "/usr/share/nodejs"}  # Debian's proxy
        for kind in ("CONFIG", "DATA", "RUNTIME"):
            variables[f"JUPYTER_{kind}_DIR"] = str(scratch / f"jupyter-{kind.lower()}")
        for role in ("AUTHOR", "COMMITTER"):
            variables |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.org"}
        assert not shutil.which("uv", path=variables["PATH"])
        return cls(scratch, variables | {"GIT_EDITOR": "true"}, {})

    def at(self, folder, **variables):
        return replace(self, folder=self.folder / folder, variables=self.variables | variables)

    def meaning(self, stand_ins):
        return replace(self, stand_ins=self.stand_ins | stand_ins)

    def line(self, command):
        assert command in documented(), f"the docs do not give {command!r}"
        for word, value in self.stand_ins.items():
            command = command.replace(word, shlex.quote(str(value)))
        return command

    def types(self, command):
        """Run a command to its end, and return all that it printed."""
        with self._started(command) as (process, log):
            status = process.wait(60 * MINUTES)
        assert status == 0, f"{command}\n{read(log)}"
        return read(log)

    @contextmanager
    def starts(self, command, until):
        """Run a command until it prints a pattern, yield the match, and then stop it."""
        with self._started(command) as (process, log):
            end = time.monotonic() + 60 * MINUTES
            while not (match := re.search(until, read(log))):
                assert process.poll() is None and time.monotonic() < end, f"{command}\n{read(log)}"
                time.sleep(0.2)
            yield match

    @contextmanager
    def _started(self, command):
        log = Path(self.variables["JUPYTER_DATA_DIR"]).with_name(f"{time.monotonic_ns()}.log")
        with log.open("wb") as sink:
            process = subprocess.Popen(
                ["bash", "-c", self.line(command)],
                cwd=self.folder,
                env=self.variables,
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
            )
        try:
            yield process, log
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(120)


def read(log):
    return log.read_text("utf-8", errors="replace")
