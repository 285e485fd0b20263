"""A CSV, TSV or xlsx file as rows of text, before anything is known of their meaning."""

import csv
import datetime
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ._text import encoding_of, lines_of

MOST_BYTES = 300_000_000  # of a text file, or of an unpacked workbook
MOST_CELLS = 50_000_000
SEPARATORS = ("::", "\t", ";", "|", ",")  # of two that fit as well, the comma is likelier content
Row = tuple[int, list[str]]  # a line number, and the cells


class Grid(NamedTuple):
    rows: list[Row]  # without the empty ones
    sep: str | None  # None for a workbook


def read_grid(path: Path, sep: str | None, encoding: str | None, sheet: str | None) -> Grid:
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Name one file in it.")
    _check_size(path, path.stat().st_size)
    if _is_workbook(path):
        rows, sep = _sheet_rows(path, sheet), None
    else:
        lines = lines_of(path, encoding_of(path, encoding))
        start = list(islice(lines, 300))
        if start and (hint := re.fullmatch(r'"?sep=(.)"?\W*', start[0])):  # a note for Excel
            start[0], sep = "\n", sep or hint[1]
        sep = sep or _find_separator(path, start)
        rows = _split(chain(start, lines), sep)
    kept, n_cells = [], 0
    try:
        for number, cells in rows:
            if any(cells := [cell.strip() for cell in cells]):
                kept.append((number, cells))
                if (n_cells := n_cells + len(cells)) > MOST_CELLS:
                    raise ValueError(f"{path} passes the limit of {MOST_CELLS:,} cells")
    except csv.Error as error:
        raise ValueError(f"{path}, {error}") from None
    if not kept:
        raise ValueError(f"{path} is empty")
    return Grid(kept, sep)


def _check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"{path} holds {size / 1e6:,.0f} MB, past the limit of {MOST_BYTES / 1e6:g}"
        )


def _split(lines: Iterable[str], sep: str) -> Iterator[Row]:
    if len(sep) > 1 or sep == " ":
        yield from enumerate((line.split(None if sep == " " else sep) for line in lines), start=1)
        return
    reader, number = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            if sep == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("it has swallowed whole rows")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"line {number}: a quotation mark is out of place ({error})") from None


def _find_separator(path: Path, lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells, two or more."""

    def agreeing(sep: str) -> int:
        if len(sep) > 1:
            rows = [line.split(sep) for line in lines]
        else:
            try:
                rows = list(csv.reader(lines, delimiter=sep, skipinitialspace=True))
            except csv.Error:
                return 0
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    if any(map(agreeing, SEPARATORS)):
        return max(SEPARATORS, key=agreeing)
    widths = {len(line.split()) for line in lines} - {0}
    if len(widths) == 1 and widths != {1}:
        raise ValueError(
            f"{path} may have spaces between its cells. Pass sep=' ', or else sep=','."
        )
    return ","


def _is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            return False
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
            return "xl/workbook.xml" in archive.namelist()
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is a damaged workbook or zip archive. Is it cut off?") from None


def _sheet_rows(path: Path, name: str | None) -> Iterator[Row]:
    from openpyxl import load_workbook  # slow to import, and seldom needed

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        sheets = load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state a wrong size
        used = {sheet.title: sheet for sheet in sheets if any(map(any, sheet.values))}
        if name not in used and (name is not None or len(used) > 1):
            raise ValueError(f"{path} has the sheets {list(used)}. Choose one with sheet=.")
        for sheet in [used[name]] if name else used.values():
            for number, cells in enumerate(sheet.iter_rows(), start=1):
                yield number, [_as_text(cell) for cell in cells]


def _as_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        if value == int(value) and abs(value) < 1e15:
            digits = re.fullmatch("0+", cell.number_format or "")  # the format 000 shows 7 as 007
            return str(int(value)).zfill(len(digits[0]) if digits else 0)
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(value))  # 1.2340 cannot be taken for 1,234
    return "" if value is None else str(value)
