"""What the three rankers share: their checks on input."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from .._core.types import Indices, Matrix, Vector
from ._queries import QueryIds, as_grades, number_queries


class Ranker(BaseEstimator):
    """A model with `fit(X, y, qid)`, whose `predict(X)` scores rows: the higher, the earlier."""

    def _features(self, X: ArrayLike, reset: bool = False) -> Matrix:
        features = validate_data(self, X, dtype=np.float64, accept_sparse="csr", reset=reset)
        return features.toarray() if sparse.issparse(features) else features

    def _examples(
        self, X: ArrayLike, y: ArrayLike, qid: QueryIds, reset: bool = True
    ) -> tuple[Matrix, Vector, Indices]:
        features, grades = self._features(X, reset), as_grades("y", y)
        if len(grades) != len(features):
            raise ValueError(f"y has {len(grades)} grades, but X has {len(features)} rows")
        query = number_queries(qid, len(grades))
        one_grade = np.empty(query.max() + 1)
        one_grade[query] = grades
        if (grades == one_grade[query]).all():
            raise ValueError(
                "No query has two different grades, so no order is better than another"
            )
        return features, grades, query
