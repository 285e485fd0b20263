"""Settling how a table's text is cut into cells: its separator, and its quotation marks."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ._text import File

UNIT = "\x1f"  # ASCII's unit separator. It stands in for any that is longer than a byte
SEPARATORS = ("::", "\t", ";", "|", ",")  # of two that fit as well, the comma is likelier content
SAMPLE = 300  # lines from which the separator and the header are found
Row = tuple[int, list[str]]  # a line number, and the cells


class Delimited:
    """A table as UTF-8 `data`, with the `dialect` in which pandas and csv are to read it.

    It ends in one line break.
    """

    def __init__(self, path: File, data: bytes, sep: str | None) -> None:
        if hint := re.match(rb'"?sep=(.)"?[^\w\n]*(?=\n)', data):  # a note for Excel
            data, sep = data[hint.end() :], sep or hint[1].decode()
        if not re.fullmatch(rb"[^\n]\n", data[-2:]):  # the usual file is spared a copy
            data = data.rstrip(b"\n") + b"\n"
        sep = sep or _find_separator(
            path, list(map(bytes.decode, islice(io.BytesIO(data), SAMPLE)))
        )
        self.written_sep = sep
        if sep == " ":
            data = data.replace(b"\t", b" ")
        if len(sep.encode()) > 1:
            data, sep = data.replace(sep.encode(), UNIT.encode()), UNIT
        self.path, self.data, self.sep = path, data, sep
        self.dialect: dict[str, Any] = {"delimiter": sep, "skipinitialspace": True}
        if b'"' in data and (fault := self._quoting_fault()):
            self.data = re.sub(rb'(\\["\\])|(\\)', rb"\1\2\2", data)  # only \" and \\ are escapes
            self.dialect["escapechar"] = "\\"
            if self._quoting_fault():
                if sep not in ("\t", UNIT):
                    raise fault
                # Most programs that write tabs treat a quotation mark as any other character.
                self.data = data
                self.dialect |= {"escapechar": None, "quoting": csv.QUOTE_NONE}

    def from_line(self, first: int) -> io.BytesIO:
        deque(islice(file := io.BytesIO(self.data), first - 1), maxlen=0)
        return file

    def rows(self, first: int = 1) -> Iterator[Row]:
        """Every row from that line on. Unlike pandas, this shows a row's line and its length."""
        reader = csv.reader(map(bytes.decode, self.from_line(first)), strict=True, **self.dialect)
        line = first
        try:
            for cells in reader:
                is_tall = first + reader.line_num > line + 1
                if is_tall and self.sep in ("\t", UNIT) and self.sep in "".join(cells):
                    raise csv.Error("it swallows whole rows")
                yield line, cells
                line = first + reader.line_num
        except csv.Error as error:
            cause = f"a quotation mark is out of place, or a cell is too long ({error})"
            raise ValueError(f"{self.path}, line {line}: {cause}") from None

    def top(self, first: int = 1) -> list[Row]:
        """The first rows that hold something, from that line on."""
        rows = ((line, list(map(str.strip, cells))) for line, cells in self.rows(first))
        return list(islice((row for row in rows if any(row[1])), SAMPLE))

    def _quoting_fault(self) -> ValueError | None:
        try:
            deque(self.rows(), maxlen=0)
        except ValueError as fault:
            return fault
        return None


def n_used(cells: list[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _find_separator(path: File, lines: list[str]) -> str:
    """The one that occurs equally often on the most lines, outside quotation marks."""
    bare = re.sub(r'(?<![^\s,;|])"(\\.|""|[^"\\])*"(?![^\s,;|])', "x", "".join(lines)).split("\n")

    def n_agreeing(sep: str) -> int:
        return max(Counter(line.count(sep) for line in bare if sep in line).values(), default=0)

    if any(map(n_agreeing, SEPARATORS)):
        return max(SEPARATORS, key=n_agreeing)
    if len(widths := {len(line.split()) for line in bare} - {0}) == 1 and widths != {1}:
        raise ValueError(
            f"{path} may have spaces between its cells. Pass sep=' ', or else sep=','."
        )
    return ","
