"""Large margin nearest neighbours, trained by L-BFGS on the map L, where A = L'L.

The paper solves a semidefinite program in A. Working on L keeps A semidefinite for free, but the
loss is not convex in L. No table of all pairs is built, so memory is linear in the rows.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core.compiled import njit
from .._core.interrupts import interruptible, portions
from .._core.minimize import minimize
from .._core.types import Indices, Matrix
from .._core.validation import (
    as_labels,
    as_positions,
    as_rows,
    check_count,
    check_fraction,
    check_positive,
    check_same_length,
    encode_classes,
)
from ..foundations._probabilistic_pca import principal_directions
from ._distances import distance, points
from ._lmnn_loss import Loss, squared_distance

MOST_ENTRIES = 4_000_000  # of L; L-BFGS keeps some 25 arrays of that size, or 800 MB
WIDEST = 10_000  # features; `metric_` then takes 800 MB


def loss_and_gradient(
    L: Matrix, X: Matrix, y: Indices, targets: Indices, mu: float
) -> tuple[float, Matrix]:
    """The loss for each row, and its gradient with respect to L."""
    L = as_rows("L", L)
    X, y = as_rows("X", X, width=L.shape[1]), as_labels("y", y)
    targets = as_positions("targets", targets, below=len(X), ndim=2)
    check_same_length(X=X, y=y, targets=targets)
    check_fraction("mu", mu)
    return Loss(X, np.unique(y, return_inverse=True)[1], targets, float(mu), len(L))(L)


def target_neighbors(X: Matrix, y: Indices, k: int) -> Indices:
    """Each row's k nearest classmates. A row with fewer fills the list with its own number."""
    X, y = as_rows("X", X), as_labels("y", y)
    check_same_length(X=X, y=y)
    check_count("k", k)
    targets = np.tile(np.arange(len(X))[:, None], k)
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        members, nearest = X[rows], np.empty((len(rows), min(k, len(rows) - 1)), np.intp)
        for some in portions(len(rows), members.size + nearest.size):
            find_nearest(members, nearest, some.start, some.stop)
        targets[rows, : nearest.shape[1]] = rows[nearest]
    return targets


@njit(cache=True)
def find_nearest(X: Matrix, nearest: Indices, start: int, stop: int) -> None:
    """List the nearest other rows for some rows of X. In a tie, the earlier comes first."""
    k, d = nearest.shape[1], np.empty(len(X))
    for i in range(start, stop):
        farthest = 0.0
        for m in range(len(X)):
            d[m] = squared_distance(X, i, m)
            farthest = max(farthest, d[m])
        for m in range(len(X)):  # to 12 digits, so that every machine sees the same ties
            d[m] = np.rint(d[m] / (farthest or 1.0) * 1e12)
        found = 0
        for m in range(len(X)):
            if m == i:
                continue
            place = found
            while place > 0 and d[m] < d[nearest[i, place - 1]]:  # the farther ones move back
                if place < k:
                    nearest[i, place] = nearest[i, place - 1]
                place -= 1
            if place < k:
                nearest[i, place] = m
            found = min(found + 1, k)


class LMNN(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Learn a distance under which each point's nearest neighbours share its class.

    With d the squared distance, j a target neighbour of i, and m of another class, it minimizes
    (1 - mu) sum d(i, j) + mu sum max(0, 1 + d(i, j) - d(i, m)), where mu is `push_weight`.
    Target neighbours are chosen once, by Euclidean distance, so standardize features whose units
    differ. A step takes time quadratic in the rows. Nothing is random.

    Parameters
    ----------
    n_neighbors
        Target neighbours for each point. A point in a smaller class uses all that it has.
    push_weight
        The share of the loss that goes to pushing impostors out, above 0 and at most 1.
    max_iter
        The most steps of L-BFGS to take.
    tol
        Stop once a step lowers the loss by less than this fraction.
    n_components
        The number of columns that `transform` gives; by default, as many as X has. With fewer, L
        starts from the principal directions. L may have 4 million entries, which at full rank is
        2,000 features, and X may never have more than 10,000.

    Attributes
    ----------
    metric_
        The matrix A.
    components_
        The map L that `transform` applies.
    loss_curve_
        The loss for each row, at the start and after each of the `n_iter_` steps.

    Examples
    --------
    >>> X = [[0, 0], [0, 4], [0, 8], [1, 2], [1, 6], [1, 10]]  # only column 0 tells the class
    >>> model = LMNN(n_neighbors=1).fit(X, [0, 0, 0, 1, 1, 1])
    >>> model.distance(X[0], X[1]) < model.distance(X[0], X[3])
    True

    References
    ----------
    Weinberger and Saul (2009). Distance metric learning for large margin nearest neighbor
    classification. JMLR 10.
    """

    n_components: int | None = None

    def __init__(
        self,
        n_neighbors: int = 3,
        push_weight: float = 0.5,
        max_iter: int = 100,
        tol: float = 1e-5,
        n_components: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.push_weight = push_weight
        self.max_iter = max_iter
        self.tol = tol
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the distance, starting from the Euclidean one."""
        check_count("n_neighbors", self.n_neighbors)
        check_count("max_iter", self.max_iter)
        check_positive("tol", self.tol, or_zero=True)
        check_positive("push_weight", self.push_weight)
        check_fraction("push_weight", self.push_weight)
        rows, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        self._check_width(rows.shape[1])
        classes, codes = encode_classes(labels)
        if len(classes) == len(rows):
            raise ValueError("Every class has a single row, so no point has a target neighbour")
        rows = rows - rows.mean(axis=0)
        targets = target_neighbors(rows, codes, min(self.n_neighbors, len(rows)))
        # The margin is 1, so start in units that put a typical target neighbour at distance 1.
        gaps = [np.mean(np.sum((rows - rows[column]) ** 2, axis=1)) for column in targets.T]
        unit = np.sqrt(np.mean(gaps)) or rows.std() or 1.0
        rows /= unit
        first_map = self._first_map(rows)
        L, self.loss_curve_ = minimize(
            Loss(rows, codes, targets, float(self.push_weight), len(first_map)),
            first_map,
            "LMNN",
            self.max_iter,
            loss_tol=self.tol,
        )
        self.components_ = L / unit
        self.metric_ = self.components_.T @ self.components_
        self.n_iter_ = len(self.loss_curve_) - 1
        self._n_features_out = len(L)
        return self

    def _check_width(self, width: int) -> None:
        if self.n_components is not None:
            check_count("n_components", self.n_components)
            if self.n_components > width:
                raise ValueError(
                    f"n_components={self.n_components} is more than X's {width} features"
                )
        if width > WIDEST:
            raise ValueError(
                f"X has {width:,} features, past the limit of {WIDEST:,}. Apply PCA first."
            )
        if width * (self.n_components or width) > MOST_ENTRIES:
            raise ValueError(
                f"With {width:,} features, the map passes the limit of {MOST_ENTRIES:,} entries. "
                f"Set n_components to {MOST_ENTRIES // width:,} or fewer, or apply PCA first."
            )

    def _first_map(self, centred: Matrix) -> Matrix:
        width = centred.shape[1]
        if self.n_components in (None, width):
            return np.eye(width)
        # With few rows there may be too few directions, so rows of the identity fill the rest.
        directions = interruptible(principal_directions, centred)[0]
        return np.vstack([directions, np.eye(self.n_components, width)])[: self.n_components]

    def transform(self, X: ArrayLike) -> Matrix:
        """Map rows to where Euclidean distance is the learned distance."""
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.components_.T

    def distance(self, u: ArrayLike, v: ArrayLike) -> float:
        """The learned distance, not squared, between two points."""
        check_is_fitted(self)
        width = self.n_features_in_
        return distance(points("u", u, width), points("v", v, width), self.metric_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
