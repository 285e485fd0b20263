"""The `companion` command."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode

from ._book import BookError, find_book, notebooks_in, select
from ._lab import open_lab
from ._record import record
from ._stubs import checks_path, write_checks, write_stub
from ._twins import latest

NAMES = "a chapter's number, a file name or a path, such as 02 or solutions/02 (default: all)"


def main(argv: list[str] | None = None) -> int:
    parser = _parser()
    arguments, unknown = parser.parse_known_args(argv)
    if unknown and arguments.command != "open":
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.options = unknown
    try:
        return int(arguments.run(find_book(), arguments) or 0)
    except (BookError, OSError) as error:
        print(f"companion: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="companion", description="Read, check and teach Other Forms of Learning."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, run: Callable[..., int | None]) -> argparse.ArgumentParser:
        command = commands.add_parser(
            name, help=run.__doc__, description=run.__doc__, allow_abbrev=False
        )
        command.set_defaults(run=run)
        return command

    add("open", _open)
    command = add("record", _record)
    command.add_argument("names", nargs="*", metavar="NAME", help=NAMES)
    command.add_argument(
        "--keep", choices=["notebook", "twin"], help="the side that wins if both were edited"
    )
    add("stubs", _stubs).add_argument("names", nargs="*", metavar="NAME", help=NAMES)
    return parser


def _open(book: Path, arguments: argparse.Namespace) -> int:
    """Open the book in JupyterLab. Other options, such as --port, go to JupyterLab."""
    return open_lab(book, arguments.options)


def _record(book: Path, arguments: argparse.Namespace) -> None:
    """Bring notebooks and their twins in step, run them, and save their outputs."""
    paths = notebooks_in(book / "notebooks") + notebooks_in(book / "solutions")
    for path in select(paths, arguments.names):
        if path.parent.name == "solutions":  # its `check` cells need up-to-date checks
            _generate(book, path.stem, latest(path, arguments.keep))
        changed = record(path, arguments.keep)
        _report(book, path, "recorded" if changed else "unchanged")


def _stubs(book: Path, arguments: argparse.Namespace) -> None:
    """Generate exercises/ from solutions/. A stub that has been edited is kept."""
    paths = notebooks_in(book / "solutions")
    if not paths:
        raise BookError("This copy of the book has no solutions/ to make exercises from.")
    for path in select(paths, arguments.names):
        _generate(book, path.stem, latest(path))


def _generate(book: Path, stem: str, solutions: NotebookNode) -> None:
    changed = write_checks(book, stem, solutions)
    _report(book, checks_path(book, stem), "written" if changed else "unchanged")
    _report(book, book / "exercises" / f"{stem}.ipynb", write_stub(book, stem, solutions))


def _report(book: Path, path: Path, outcome: str) -> None:
    print(f"{path.relative_to(book).as_posix()}: {outcome}", flush=True)
