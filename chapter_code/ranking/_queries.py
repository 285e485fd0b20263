"""Checking grades and query ids, and finding the rows of each query."""

from collections.abc import Hashable, Iterable
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._core.types import Indices, Vector
from .._core.validation import as_floats

QueryIds: TypeAlias = Iterable[Hashable]


def as_grades(name: str, values: ArrayLike) -> Vector:
    grades = as_floats(name, values, ndim=1)
    if (grades < 0).any():
        raise ValueError(f"{name} contains the negative grade {grades.min():g}; the lowest is 0")
    return grades


def number_queries(qid: QueryIds, n_rows: int) -> Indices:
    """Replace ids of any type by 0, 1, 2 and so on, in the order in which they first appear."""
    if isinstance(qid, str) or not isinstance(qid, Iterable) or getattr(qid, "ndim", 1) != 1:
        raise ValueError("qid must be a flat sequence with one query id for each row")
    # As objects, the ids 1 and "1" stay apart, and large whole numbers stay exact.
    ids = qid if isinstance(qid, np.ndarray | pd.Series) else pd.Series(list(qid), dtype=object)
    if len(ids) != n_rows:
        raise ValueError(
            f"qid has {len(ids)} entries for {n_rows} rows. It takes each row's query id, and not "
            "the sizes of the queries."
        )
    query = pd.factorize(ids)[0]
    if (query < 0).any():
        raise ValueError(f"qid is missing (None or NaN) in row {query.argmin()}")
    return query


def starts_of(query: Indices) -> Indices:
    """With the rows sorted by query, query q runs from starts[q] up to starts[q + 1]."""
    return np.r_[0, np.cumsum(np.bincount(query))]
