"""A user's own text, as a stream of sentences."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..features import tokenize
from ._text import encoding_of, lines_of

LONGEST_LINE = 1_000_000  # characters that are held at once


def read_corpus(path: str | os.PathLike[str], encoding: str | None = None) -> Iterable[list[str]]:
    """The lines of a text file, each cut into words by `tokenize`, for `SkipGram.fit`.

    The text is never all in memory, and the result can be read more than once. A line counts as
    a sentence. Empty ones are skipped, and one of over a million characters comes in parts.

    Parameters
    ----------
    path
        A file, or a folder. Of a folder, all files at any depth are read in the order of their
        names, except hidden ones.
    encoding
        UTF-8, UTF-16 and Windows-1252 are found without it.
    """
    path = Path(path)
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}")
    files = [path]
    if path.is_dir():
        inside = sorted(file.relative_to(path).parts for file in path.rglob("*") if file.is_file())
        files = [path.joinpath(*parts) for parts in inside if not any(p[0] == "." for p in parts)]
    if not files:
        raise ValueError(f"The folder {path} holds no files")
    return Sentences(files, encoding)


@dataclass
class Sentences:
    files: list[Path]
    encoding: str | None

    def __iter__(self) -> Iterator[list[str]]:
        for path in self.files:
            yield from filter(None, map(tokenize, _lines(path, encoding_of(path, self.encoding))))


def _lines(path: Path, encoding: str) -> Iterator[str]:
    held = ""
    for part in lines_of(path, encoding, most=LONGEST_LINE):
        line, held = held + part, ""
        if len(part) == LONGEST_LINE and not part.endswith("\n") and " " in part:
            line, _, held = line.rpartition(" ")  # the last word may go on
        yield line
    yield held
