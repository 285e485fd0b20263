"""Hatch's build hook: put the book in a wheel or an sdist, and none of a learner's work.

Stubs are left out, since a learner types in them. `companion open DIR` cuts new ones.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What `companion export` needs beside the notebooks. A student's copy lacks some of these.
PATTERNS = (
    "notebooks/jupytext.toml",
    "solutions/jupytext.toml",
    "exercises/checks/*.json",
    "exercises/checks/blank/*.json",
    "docs/*.md",
    ".gitattributes",
    ".gitignore",
    "LICENSE",
    "conftest.py",
    "environment*.yml",
    "pyproject.toml",
    "tools/build_hook.py",
    "uv.lock",
)
FOLDERS = ("notebooks", "exercises", "solutions")


class BookHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it reads the checkout itself
            return
        root = Path(self.root)
        for path in book_files(root):
            name = path.relative_to(root)
            if self.target_name == "wheel":
                build_data["force_include"][str(path)] = f"chapter_code/_book/{name.as_posix()}"
            elif name.parts[0] in FOLDERS:
                build_data["force_include"][str(path)] = name.as_posix()


def book_files(root: Path) -> Iterator[Path]:
    for pattern in PATTERNS:
        yield from sorted(root.glob(pattern))
    for folder in (root / "notebooks", root / "notebooks/extras", root / "solutions"):
        found = [*folder.glob("[!.]*.ipynb"), *folder.glob("scripts/[!.]*.py")]
        for stem in sorted({path.stem for path in found}):
            notebook, twin = folder / f"{stem}.ipynb", folder / "scripts" / f"{stem}.py"
            marks = marks_of(notebook)
            # In notebooks/, whatever was never recorded is scratch work, as are duplicates.
            is_ours = "recorded" in marks or folder.name == "solutions"
            if is_ours and "stub" not in marks and not re.search(r"-Copy\d+$", stem):
                yield from (side for side in (notebook, twin) if side.exists())


def marks_of(notebook: Path) -> dict[str, Any]:
    """What `companion` has noted in a notebook's metadata."""
    if not notebook.exists():
        return {}
    try:
        return dict(json.loads(notebook.read_bytes())["metadata"].get("companion", {}))
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{notebook} is not a readable notebook: {error}") from None
