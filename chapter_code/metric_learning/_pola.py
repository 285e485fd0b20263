"""POLA: a distance and a threshold, learned from pairs marked similar or not."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._core.compiled import njit
from .._core.interrupts import interruptible
from .._core.types import Indices, Matrix, Seed, Vector
from .._core.validation import check_count
from ._online import OnlineMetricLearner, Point
from ._rank_one import add_outer
from ._sampling import draw_pairs

SIMILAR, DIFFERENT = 1, -1


def pola_steps(A: Matrix, b: float, Z: Matrix, signs: Indices) -> float:
    """For each pair in turn, move (A, b) just far enough to put it on its side of the threshold.
    Returns b. The eigenvectors are left to NumPy, as numba takes seconds to compile its own."""
    t = -1
    while True:
        t, b = _until_a_subtraction(A, b, Z, signs, t + 1)
        if t == len(Z):
            return b
        eigenvalues, eigenvectors = np.linalg.eigh(A)  # smallest first
        add_outer(A, -min(eigenvalues[0], 0.0), eigenvectors[:, 0].copy())


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _until_a_subtraction(
    A: Matrix, b: float, Z: Matrix, signs: Indices, start: int
) -> tuple[int, float]:
    """Returns the pair at which it stopped, and b."""
    for t in range(start, len(Z)):
        z, y, distance, length = Z[t], signs[t], 0.0, 0.0  # both are squared
        for i in range(len(z)):
            mapped = 0.0
            for j in range(len(z)):
                mapped += A[i, j] * z[j]
            distance, length = distance + z[i] * mapped, length + z[i] * z[i]
        loss = y * (distance - b) + 1
        if loss <= 0:
            continue
        alpha = loss / (1 + length * length)
        add_outer(A, -y * alpha, z)
        b = max(1.0, b + y * alpha)
        if y == SIMILAR:  # subtracting zz' can turn one eigenvalue negative; adding it cannot
            return t, b
    return len(Z), b


class POLA(OnlineMetricLearner):
    """Learn a distance from pairs that are marked similar or not.

    A similar pair should have a squared distance of at most b - 1, and any other pair at least
    b + 1. An update projects (A, b) onto the pair's half-space, and then back to a positive
    semidefinite A and b >= 1. It starts from A = 0 and b = 1. Each pair is trusted fully, so wrong
    labels do harm. An update for a similar pair takes time cubic in the features.

    Parameters
    ----------
    n_pairs
        How many pairs `fit` draws. Classmates are similar.
    random_state
        Seeds the draws.

    Attributes
    ----------
    metric_
        The matrix A.
    threshold_
        The number b.

    Examples
    --------
    >>> POLA().learn_pair([0, 0], [1, 0], similar=False).metric_
    array([[1., 0.],
           [0., 0.]])

    References
    ----------
    Shalev-Shwartz, Singer and Ng (2004). Online and batch learning of pseudo-metrics. ICML.
    """

    threshold_: float

    def __init__(self, n_pairs: int = 20_000, random_state: Seed = None) -> None:
        self.n_pairs = n_pairs
        self.random_state = random_state

    def learn_pair(self, u: Point, v: Point, similar: bool | int) -> Self:
        """Continue with one more pair. `similar` is True or +1, or else False, 0 or -1."""
        if np.ndim(similar) or similar not in (1, 0, -1):
            raise ValueError(f"similar must be True or False (or +1 or -1), not {similar!r}")
        a, b = self._read(u=u, v=v)
        self._update((a - b)[None], np.array([similar == 1]))
        return self

    def _update(self, Z: Matrix, similar: Vector) -> None:
        A = self.metric_.copy()
        arguments = A, self.threshold_, Z, np.where(similar, SIMILAR, DIFFERENT)
        is_slow = len(A) > 1000  # a single eigendecomposition takes seconds
        b = interruptible(pola_steps, *arguments) if is_slow else pola_steps(*arguments)
        self.metric_, self.threshold_ = A, b

    def _check_parameters(self) -> None:
        check_count("n_pairs", self.n_pairs)

    def _start(self, width: int) -> None:
        self.metric_ = np.zeros((width, width))
        self.threshold_ = 1.0

    def _learn_from(self, X: Matrix, y: Indices, rng: np.random.Generator) -> None:
        for size in self._batches(self.n_pairs, X.shape[1] ** 3 / 2):
            i, j = draw_pairs(len(X), size, rng).T
            self._update(X[i] - X[j], y[i] == y[j])


def train_pola(X: ArrayLike, y: ArrayLike, **params: Any) -> Matrix:
    """The matrix that `POLA(**params)` learns, with `random_state=0` unless it is given."""
    return POLA(**{"random_state": 0, **params}).fit(X, y).metric_
