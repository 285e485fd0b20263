"""OASIS: a similarity x'Wv, learned from triplets, one at a time."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._core.compiled import njit
from .._core.types import Indices, Matrix, Seed, Vector
from .._core.validation import check_count, check_positive
from ._distances import square_root
from ._online import OnlineMetricLearner, Point
from ._sampling import Triplets


@njit(cache=True, fastmath={"reassoc", "contract"})
def oasis_step(W: Matrix, x: Vector, rows: Indices, d: Vector, columns: Indices, C: float) -> None:
    """Raise x'Wd towards 1. Only the non-zeros of x and d are given, with their positions."""
    score = x_squared = d_squared = 0.0
    for j in range(len(d)):
        d_squared += d[j] * d[j]
    for i in range(len(x)):
        row, x_squared = W[rows[i]], x_squared + x[i] * x[i]
        for j in range(len(d)):
            score += x[i] * row[columns[j]] * d[j]
    loss, reach = 1 - score, x_squared * d_squared
    if loss > 0 and reach > 0:  # otherwise it is passive
        tau = min(C, loss / reach)
        for i in range(len(x)):
            row, step = W[rows[i]], tau * x[i]
            for j in range(len(d)):
                row[columns[j]] += step * d[j]


def gram(W: Matrix) -> Matrix:
    """Use W as the map L."""
    return W.T @ W


def symmetric(W: Matrix) -> Matrix:
    """Average W with its transpose. Eigenvalues may be negative."""
    return (W + W.T) / 2


def projected(W: Matrix) -> Matrix:
    """The same, with negative eigenvalues set to zero."""
    return gram(square_root(symmetric(W)))


TO_METRIC = {"gram": gram, "symmetric": symmetric, "projected": projected}


@njit(cache=True)
def _steps(W: Matrix, X: tuple[Any, ...], D: tuple[Any, ...], C: float) -> None:
    """One step for each row of two CSR matrices, given as (values, positions, row starts)."""
    for t in range(len(X[2]) - 1):
        x, d = slice(X[2][t], X[2][t + 1]), slice(D[2][t], D[2][t + 1])
        oasis_step(W, X[0][x], X[1][x], D[0][d], D[1][d], C)


def _csr(rows: Any) -> tuple[Vector, Indices, Indices]:
    # Unsigned positions spare numba a test for negative indices in the inner loops.
    return rows.data, rows.indices.astype(np.uint32), rows.indptr


class OASIS(OnlineMetricLearner):
    """Learn a similarity from triplets: x is more like `positive` than like `negative`.

    With d = positive - negative, an update is the least change to W, plus C times the hinge loss
    max(0, 1 - x'Wd) that remains. W starts as the identity. Sparse rows stay sparse, and an update
    touches only the entries of W that their non-zeros select. W itself is dense.

    Parameters
    ----------
    C
        The largest step that one triplet may cause.
    n_triplets
        How many triplets `fit` draws.
    to_metric
        How the similarity becomes a distance. "gram" is W'W, which the paper does not use.
        "symmetric" is (W + W') / 2; it may have negative eigenvalues, and then `distance` clips at
        zero and `transform` refuses. "projected" sets those eigenvalues to zero.
    random_state
        Seeds the draws.

    Attributes
    ----------
    similarity_
        The matrix W.
    metric_
        The matrix of the distance.

    Examples
    --------
    >>> OASIS(C=1).learn_triplet([1, 0], positive=[0, 1], negative=[0, 0]).similarity_
    array([[1., 1.],
           [0., 1.]])

    References
    ----------
    Chechik, Sharma, Shalit and Bengio (2009). An online algorithm for large scale image similarity
    learning. NIPS 22.
    """

    _accept_sparse = "csr"

    def __init__(
        self,
        C: float = 0.01,
        n_triplets: int = 20_000,
        to_metric: str = "gram",
        random_state: Seed = None,
    ) -> None:
        self.C = C
        self.n_triplets = n_triplets
        self.to_metric = to_metric
        self.random_state = random_state

    def learn_triplet(self, x: Point, positive: Point, negative: Point) -> Self:
        """Continue from the current similarity with one more triplet."""
        self._check_parameters()
        anchor, near, far = self._read(x=x, positive=positive, negative=negative)
        d = near - far
        rows, columns = (np.flatnonzero(v).astype(np.uint32) for v in (anchor, d))
        oasis_step(self.similarity_, anchor[rows], rows, d[columns], columns, float(self.C))
        self._metrics.clear()
        return self

    @property
    def metric_(self) -> Matrix:  # type: ignore[override]
        if not hasattr(self, "similarity_"):
            raise AttributeError("metric_ exists only after fit or learn_triplet")
        if self.to_metric not in self._metrics:  # it costs D^3, so only on demand
            self._check_parameters()
            self._metrics[self.to_metric] = TO_METRIC[self.to_metric](self.similarity_)
        return self._metrics[self.to_metric]

    def _check_parameters(self) -> None:
        check_positive("C", self.C)
        check_count("n_triplets", self.n_triplets)
        if self.to_metric not in TO_METRIC:
            raise ValueError(f"to_metric must be one of {list(TO_METRIC)}, not {self.to_metric!r}")

    def _start(self, width: int) -> None:
        self.similarity_ = np.eye(width)
        self._metrics: dict[str, Matrix] = {}

    def _learn_from(self, X: Any, y: Indices, rng: np.random.Generator) -> None:
        X, triplets = sparse.csr_array(X, copy=True), Triplets(y)
        X.sum_duplicates()
        for size in self._batches(self.n_triplets, 4 * np.mean(np.diff(X.indptr) ** 2.0)):
            anchor, near, far = triplets.draw(size, rng).T
            _steps(self.similarity_, _csr(X[anchor]), _csr(X[near] - X[far]), float(self.C))

    def _map(self) -> Matrix:
        if self.to_metric == "gram":
            return self.similarity_
        if self.to_metric == "symmetric" and np.linalg.eigvalsh(self.metric_)[0] < -1e-9:
            raise ValueError(
                "(W + W') / 2 has a negative eigenvalue, so no map gives it. Use "
                'to_metric="projected", or pass metric_ to pairwise_squared_distances.'
            )
        return super()._map()


def train_oasis(X: Any, y: ArrayLike, **params: Any) -> Matrix:
    """The matrix that `OASIS(**params)` learns, with `random_state=0` unless it is given."""
    return OASIS(**{"random_state": 0, **params}).fit(X, y).metric_
