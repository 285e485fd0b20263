"""The files of word2vec and GloVe.

word2vec's first line gives the number of words and the dimension. Then comes each word in UTF-8, a
space, and its numbers: as text up to a line break, or as little-endian 4-byte floats. GloVe's files
are the text form without the first line.
"""

import codecs
import mmap
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from .._core.files import replacing
from .._core.progress import progress
from .._core.types import Matrix, Vector

Records = Iterator[tuple[bytes, Vector]]
OTHER_FILES = {
    b"\x1f\x8b": "it is compressed with gzip. Unpack it first",
    b"PK\x03\x04": "it is a zip archive. Unpack it first",
    codecs.BOM_UTF16_LE: "it is in UTF-16. Save it as UTF-8",
    codecs.BOM_UTF16_BE: "it is in UTF-16. Save it as UTF-8",
}


def write_vectors(path: Path, words: Sequence[str], matrix: Matrix) -> None:
    binary, numbers = path.suffix.lower() == ".bin", " ".join(["%.9g"] * matrix.shape[1])
    with replacing(path) as file:
        file.write(b"%d %d\n" % matrix.shape)
        for word, vector in zip(progress(words, "Saving"), matrix, strict=True):
            if (key := word.encode()).split() != [key]:
                raise ValueError(
                    f"The word {word!r} cannot be saved: in word2vec's format, white space ends a "
                    "word. Join its parts with an underscore."
                )
            body = vector.astype("<f4").tobytes() if binary else (numbers % tuple(vector)).encode()
            file.write(key + b" " + body + b"\n")


def read_vectors(path: Path) -> tuple[list[str], Matrix]:
    words: dict[str, None] = {}
    numbers, repeats = bytearray(), 0  # it grows with what is there, whatever a header promises
    try:
        if not path.stat().st_size:
            raise ValueError("it is empty")
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            promised, records = _open(data)
            for key, vector in progress(records, "Loading", promised):
                if (word := key.decode(errors="backslashreplace")) in words:
                    repeats += 1
                else:
                    words[word] = None
                    numbers += vector.tobytes()
        if promised is not None and (found := len(words) + repeats) != promised:
            raise ValueError(f"its header promises {promised:,} words, but it holds {found:,}")
    except ValueError as error:
        raise ValueError(f"{path} cannot be read as word vectors: {error}") from None
    if repeats:
        warnings.warn(f"{path} repeats {repeats} words; the first of each is kept", stacklevel=3)
    return list(words), np.frombuffer(numbers, np.float32).reshape(len(words), -1)


def _open(data: mmap.mmap) -> tuple[int | None, Records]:
    """The number of words that the header promises, if there is one, and the records."""
    for mark, reason in OTHER_FILES.items():
        if data[: len(mark)] == mark:
            raise ValueError(reason)
    start = 3 if data[:3] == codecs.BOM_UTF8 else 0
    data.seek(start)
    first = data.readline().split()
    if not (len(first) == 2 and first[0].isdigit() and first[1].isdigit()):
        if len(first) < 2:
            raise ValueError("line 1 is neither a header nor a word with its numbers")
        data.seek(start)
        return None, _text_records(data, len(first) - 1, first_line=1)

    count, dim, body = int(first[0]), int(first[1]), data.tell()
    if not count or not dim:
        raise ValueError("its header says that it holds nothing")
    if count * (2 * dim + 1) > len(data) - body:
        raise ValueError(
            f"its header promises {count:,} words of {dim:,} numbers, more than {len(data):,} "
            "bytes can hold. Is it cut off?"
        )
    # A binary vector is all but sure to hold a byte that no number has when it is written out.
    after_word = body + len(re.split(rb"[ \t]", data[body : body + 10_000], maxsplit=1)[0]) + 1
    sample = data[after_word : after_word + 4 * dim]
    is_text = not sample.split(b"\n")[0].strip(b"0123456789+-.,eE naNifIty\t\r")
    if is_text and len(sample.split(b"\n")[0]) >= min(2 * dim - 1, 8):
        return count, _text_records(data, dim, first_line=2)
    return count, _binary_records(data, dim)


def _text_records(data: mmap.mmap, dim: int, first_line: int) -> Records:
    for number, line in enumerate(iter(data.readline, b""), first_line):
        if not (fields := line.split()):
            continue
        if not line.endswith(b"\n"):
            raise ValueError(f"line {number} is cut off. If it is whole, add a line break after it")
        key = fields[:-dim]  # a few of GloVe's words have spaces in them
        if not key or (len(key) > 1 and key[-1].lstrip(b"-").replace(b".", b"").isdigit()):
            raise ValueError(f"line {number} has {len(fields) - 1} numbers, and not {dim}")
        try:
            vector = np.array(fields[-dim:], dtype=np.float32)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        yield b" ".join(key), vector


def _binary_records(data: mmap.mmap, dim: int) -> Records:
    start = data.tell()
    while data[start : start + 2] not in (b"", b"\n"):
        space = data.find(b" ", start)
        end = space + 1 + 4 * dim
        if space < 0 or end > len(data):
            raise ValueError(f"it is cut off in the word that starts at byte {start:,}")
        vector = np.frombuffer(data[space + 1 : end], "<f4").astype(np.float32)
        yield data[start:space].lstrip(b"\n"), vector
        start = end
