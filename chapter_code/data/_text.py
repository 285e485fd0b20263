"""Finding how a user's text file is encoded, whatever the system's own encoding is."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

BLOCK = 1 << 20
# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\x1f\x8b": "compressed with gzip",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"%PDF-": "a PDF",
}
# What other alphabets, and UTF-8 itself, look like when they are read as Windows-1252.
NOT_WESTERN = re.compile(
    r"[^\x00-\x7f]{4}"  # a run of accents
    r"|[a-z][À-ÞŠŒŽŸ]"  # a capital after a small letter
    r"|[a-zA-Z][¡-©«¬¯-³¶-¹¼-¿ƒ†‡‰\u201a\u02c6\u2039\u02dc][a-zA-Z]"  # a symbol inside a word
    r"|[ÂÃ][\x80-¿]|\ufffd"
)


def encoding_of(path: Path, given: str | None = None, guess: bool = True) -> str:
    """A byte-order mark decides, then `given`, then the content: UTF-16, UTF-8 or Windows-1252.

    Without `guess`, a file with no sign of UTF-16 counts as UTF-8.
    """
    with path.open("rb") as file:
        start = file.read(4096)
    for mark, kind in NOT_TEXT.items():
        if start.startswith(mark):
            raise ValueError(f"{path} is {kind}. Unpack it, or save it as plain text.")
    for mark, name in MARKS.items():
        if start.startswith(mark):
            return name
    if given is not None:
        try:
            return codecs.lookup(given).name
        except LookupError:
            raise ValueError(f"encoding={given!r} is no encoding that Python knows") from None
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < len(start) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    if not guess or _is_utf8(path):
        return "utf-8"
    for block in _blocks(path):
        if odd_one := NOT_WESTERN.search(block.decode("cp1252", "replace")):
            sample = block[max(0, odd_one.start() - 5000) : odd_one.end() + 5000]
            best = from_bytes(sample).best()
            raise ValueError(
                f"{path} is not in UTF-8, and as Windows-1252 it would hold {odd_one[0]!r}. "
                f"Name its encoding, perhaps encoding={best.encoding if best else 'cp1252'!r}."
            )
    return "cp1252"


def lines_of(path: Path, encoding: str, errors: str = "strict", most: int = -1) -> Iterator[str]:
    """The lines of a file, one at a time, each ending in a plain line break. One of more than
    `most` characters comes in parts."""
    try:
        with path.open(encoding=encoding, errors=errors) as file:
            while line := file.readline(most):
                if "\0" in line:
                    raise UnicodeError("it holds a zero byte")
                yield line.lstrip("\ufeff")  # files that were joined have marks in the middle
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not text in {encoding} ({getattr(error, 'reason', error)}). If it is text, "
            "name its encoding, as in encoding='cp1251'."
        ) from None


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(BLOCK), b"")


def _is_utf8(path: Path) -> bool:
    try:
        for _ in codecs.iterdecode(_blocks(path), "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True
