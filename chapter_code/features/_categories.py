"""Categories as columns of 0 and 1. The categories given decide the columns; the rows never do.

The results are dense. For thousands of categories, scikit-learn's `OneHotEncoder` is sparse.
"""

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any, Literal

import numpy as np
import pandas as pd

from .._core.types import Matrix


def one_hot(
    values: Iterable[Hashable],
    categories: Iterable[Hashable],
    *,
    unknown: Literal["error", "zeros"] = "error",
) -> Matrix:
    """A row for each value and a column for each category, with a 1 where they are equal.

    Parameters
    ----------
    values
        One column of a table.
    categories
        What the columns stand for, in order. List None to give a column to the missing values:
        None, NaN and pandas' NA and NaT all count as the same.
    unknown
        What a value that is not listed gives, be it unseen or missing: "error" for a ValueError
        that names it, or "zeros" for a row of zeros.

    Examples
    --------
    >>> one_hot(["truck", "van", np.nan], ["SUV", "truck", None], unknown="zeros")
    array([[0., 1., 0.],
           [0., 0., 0.],
           [0., 0., 1.]])
    """
    values, column_of = _as_list("values", values), _number(categories)
    _check_unknown(values, column_of, unknown)
    X = np.zeros((len(values), len(column_of)))
    for row, value in enumerate(values):
        if value in column_of:
            X[row, column_of[value]] = 1
    return X


def cross(
    first: Iterable[Hashable],
    second: Iterable[Hashable],
    first_categories: Iterable[Hashable],
    second_categories: Iterable[Hashable],
    *,
    unknown: Literal["error", "zeros"] = "error",
) -> Matrix:
    """A column for every pair of categories, whether it occurs or not; the first varies fastest.

    With C first categories, the pair (i, j) has the column i + C j. Rows are paired by position.
    Missing values and `unknown` are as for `one_hot`: with "zeros", a row is all zeros if either
    of its values is not listed.

    Examples
    --------
    >>> cross(["truck"], ["Japan"], ["SUV", "truck", "family"], ["USA", "Japan"])
    array([[0., 0., 0., 0., 1., 0.]])
    """
    A = one_hot(first, first_categories, unknown=unknown)
    B = one_hot(second, second_categories, unknown=unknown)
    if len(A) != len(B):
        raise ValueError(f"first has {len(A)} values, but second has {len(B)}")
    return np.hstack([A * B[:, [j]] for j in range(B.shape[1])])


def _as_list(name: str, given: Any) -> list[Hashable]:
    """The items in order, with None for each missing one (NaN is not even equal to itself)."""
    if getattr(given, "ndim", 1) != 1:
        raise ValueError(f"{name} must be 1-dimensional, but has shape {np.shape(given)}")
    if isinstance(given, str | bytes | Set | Mapping) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must be an ordered list, not of type {type(given).__name__}")
    items = list(given)
    try:
        set(items)
    except TypeError as error:
        raise ValueError(f"{name} must hold strings, numbers or the like: {error}") from None
    return [None if pd.isna(item) is True else item for item in items]


def _number(categories: Iterable[Hashable]) -> dict[Hashable, int]:
    column_of: dict[Hashable, int] = {}
    for column, category in enumerate(_as_list("categories", categories)):
        if column_of.setdefault(category, column) != column:
            raise ValueError(f"categories lists {_shown(category)} twice")
    if not column_of:
        raise ValueError("categories is empty")
    return column_of


def _check_unknown(values: list[Hashable], column_of: dict[Hashable, int], unknown: str) -> None:
    if unknown not in ("error", "zeros"):
        raise ValueError(f'unknown must be "error" or "zeros", not {unknown!r}')
    if unknown == "zeros":
        return
    for row, value in enumerate(values):
        if value not in column_of:
            listed = ", ".join(map(_shown, list(column_of)[:10]))
            more = f" and {len(column_of) - 10} more" if len(column_of) > 10 else ""
            raise ValueError(
                f"row {row} is {'missing' if value is None else _shown(value)}, but the categories "
                f'are {listed}{more}; list {_shown(value)} too, or pass unknown="zeros"'
            )


def _shown(value: Hashable) -> str:
    return repr(value.item() if isinstance(value, np.number | np.str_ | np.bool_) else value)
