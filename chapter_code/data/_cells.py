"""The rows of data below a table's header, parsed by pandas, with every cell as written."""

import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ._delimited import Delimited, n_used
from ._header import Layout
from ._numbers import MISSING, WHOLE

TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|mean|average):?")


def read_cells(file: Delimited, layout: Layout, most_cells: int) -> pd.DataFrame:
    """The cells by line and column number, without empty rows and rows of totals.

    A column holds whole numbers or else categories, so later steps see each distinct text once.
    """
    names, lines = layout.names, _line_numbers(file, layout.top[0][0], len(layout.names))
    if len(lines) * len(names) > most_cells:
        raise ValueError(f"{file.path} passes the limit of {most_cells:,} cells")
    table = _parse(file, lines, len(names), _whole_columns(file, layout))
    is_header = np.all([table[c] == name for c, name in enumerate(names)], axis=0)
    if any(names) and is_header.any():
        raise ValueError(f"{file.path}, line {lines[is_header][0]}: the header is repeated")
    is_filled = pd.DataFrame(np.array([table[c] != "" for c in table]).T, lines, copy=False)
    if no_data := [*lines[~is_filled.any(axis=1)], *_totals(table, is_filled)]:
        table = table.drop(no_data)
        for c in table.select_dtypes("category"):
            table[c] = table[c].cat.remove_unused_categories()
    if table.empty:
        raise ValueError(f"{file.path} has no rows of data")
    return table[[c for c, name in enumerate(names) if name or is_filled[c].any()]]


def _line_numbers(file: Delimited, first: int, width: int) -> pd.Index:
    """The line of each row. pandas would pad a short row without a word, so we refuse it here."""
    sep = file.sep.encode()
    content = bytes(set(range(256)) - set(sep + b'"\n'))
    outline = file.data.translate(None, content).split(b"\n", first - 1)[-1]
    n_lines = outline.count(b"\n")
    if sep != b" " and outline == (sep * (width - 1) + b"\n") * n_lines:  # the usual, quick case
        return pd.RangeIndex(first, first + n_lines)

    def checked_lines() -> Iterator[int]:
        for line, cells in file.rows(first):
            if len(cells) != width and (n := n_used(cells)) and (n > width or len(cells) < width):
                raise ValueError(
                    f"{file.path}, line {line}: {n} cells, but the table has {width} columns. Mend "
                    "or remove that line, or say how to read the file with sep= and header=."
                )
            yield line

    return pd.Index(np.fromiter(checked_lines(), np.int64))


def _whole_columns(file: Delimited, layout: Layout) -> set[int]:
    """Those that start as whole numbers, unless pandas might meet a 007 or +7 and read it as 7."""
    before = rb'[\n" %b]' % re.escape(file.sep.encode())
    for start in (b"0", b"-0", b"+"):  # to find this and then look back is many times quicker
        pattern = rb"%b(?<=%b%b)\d" % (re.escape(start), before, re.escape(start))
        if start[0] in file.data and re.search(pattern, file.data):
            return set()
    columns = zip(*(cells for _, cells in layout.top), strict=False)
    return {c for c, cells in enumerate(columns) if all(map(WHOLE.fullmatch, cells))}


def _parse(file: Delimited, lines: pd.Index, width: int, whole: set[int]) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        table = pd.read_csv(
            file.from_line(lines[0]),
            names=range(width),
            usecols=range(width),
            index_col=False,
            dtype={c: object for c in range(width) if c not in whole},
            na_filter=False,
            skip_blank_lines=False,
            **file.dialect,
        )
    if mixed := {c for c in whole if table[c].dtype != np.int64}:
        return _parse(file, lines, width, whole - mixed)
    columns = {c: cells.array if c in whole else _categories(cells) for c, cells in table.items()}
    return pd.DataFrame(columns, lines, copy=False)


def _categories(cells: pd.Series) -> pd.Categorical:
    codes, written = pd.factorize(cells.to_numpy())
    texts = [text.strip().replace("\r", "\n") for text in written]
    recode, distinct = pd.factorize(np.array(texts, dtype=object))
    recode = recode.astype(np.min_scalar_type(-1 - len(distinct)))  # mostly one byte, not eight
    return pd.Categorical.from_codes(recode[codes], pd.Index(distinct, dtype=object))


def _totals(table: pd.DataFrame, is_filled: pd.DataFrame) -> Iterator[int]:
    """The lines that hold a word such as Total, and otherwise only numbers.

    "Total" or "average" could also be a name or a class. So it must occur once, at the foot of the
    table, or else all its rows must leave out a column that most rows fill.
    """
    for c, cells in table.select_dtypes("category").items():
        for word in filter(TOTAL.fullmatch, cells.cat.categories.tolist()):
            rest = table[cells == word].drop(columns=c)
            others = rest.astype(str).to_numpy().ravel()
            written = " ".join(text for text in others if text.lower() not in {*MISSING, "all"})
            is_foot = len(rest) == 1 and is_filled.loc[rest.index[0] :].any(axis=1).sum() <= 3
            has_gap = ((rest == "").all() & (is_filled.mean().drop(c) > 0.5)).any()
            is_sure = word.lower().startswith(("sub", "grand"))
            if re.fullmatch(r"\W*\d[\W\d]*", written) and (is_foot or has_gap or is_sure):
                yield from rest.index
