"""Opening a user's text file, whatever the system's own encoding is."""

import codecs
from collections.abc import Iterator
from pathlib import Path

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def marked_encoding(path: Path) -> str | None:
    """The encoding that a file declares by its first bytes, if it does."""
    with path.open("rb") as file:
        start = file.read(4)
    return next((name for mark, name in MARKS.items() if start.startswith(mark)), None)


def lines_of(path: Path, errors: str = "strict") -> Iterator[str]:
    """The lines of a file, one at a time. Without a byte-order mark, it is read as UTF-8."""
    with path.open(encoding=marked_encoding(path) or "utf-8", errors=errors) as file:
        yield from file
