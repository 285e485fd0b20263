"""The Mahalanobis distance: d_A(u, v) = sqrt((u - v)' A (u - v))."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._core.types import Matrix, Vector
from .._core.validation import as_floats


def distance(u: Vector, v: Vector, A: Matrix) -> float:
    """The length of u - v, as the matrix A measures it."""
    z = u - v
    return float(np.sqrt(max(z @ A @ z, 0.0)))  # rounding can leave a zero just below 0


def squared_distances(U: Matrix, V: Matrix, A: Matrix) -> Matrix:
    """u'Au + v'Av - 2 u'Av for every row u of U and v of V, with A symmetric."""
    UA = U @ A
    uAu, vAv = (U * UA).sum(axis=1), (V * (V @ A)).sum(axis=1)
    return np.maximum(uAu[:, None] + vAv[None, :] - 2 * UA @ V.T, 0.0)


def mahalanobis(A: ArrayLike) -> Callable[[ArrayLike, ArrayLike], float]:
    """The distance that a positive semidefinite matrix defines, as a function of two points.

    The function keeps a copy of A, and serves as the `metric` of scikit-learn's neighbours.

    Examples
    --------
    >>> d = mahalanobis([[4, 0], [0, 1]])
    >>> d([0, 0], [2, 3])
    5.0
    """
    A = _symmetric(A)
    eigenvalues = np.linalg.eigvalsh(A)
    if eigenvalues[0] < -1e-8 * np.abs(eigenvalues).max():
        raise ValueError(
            f"A is not positive semidefinite: it has the eigenvalue {eigenvalues[0]:.3g}, "
            "so some squared distances would be negative"
        )
    return partial(_checked_distance, A=A)


def pairwise_squared_distances(U: Any, V: Any, A: ArrayLike) -> Matrix:
    """The matrix of (u - v)' A (u - v), one row for each row u of U, clipped at zero.

    U and V may be sparse, and A need not be semidefinite.

    Examples
    --------
    >>> pairwise_squared_distances([[0, 0]], [[2, 3], [1, 0]], [[4, 0], [0, 1]])
    array([[25.,  4.]])
    """
    A = _symmetric(A)
    U, V = _rows("U", U, len(A)), _rows("V", V, len(A))
    if not (sparse.issparse(U) or sparse.issparse(V)) and len(V):
        # Far from the origin the three terms are huge and cancel. A shift changes no distance.
        U, V = U - V[0], V - V[0]
    return squared_distances(U, V, A)


def points(name: str, values: ArrayLike, width: int, ndim: int = 1) -> Matrix:
    """A point, or rows of points, with as many features as the metric has."""
    array = as_floats(name, values, ndim)
    if array.shape[-1] != width:
        raise ValueError(f"{name} has {array.shape[-1]} features, but the metric has {width}")
    return array


def square_root(A: Matrix) -> Matrix:
    """The symmetric L with L'L = A. Negative eigenvalues count as zero."""
    eigenvalues, Q = np.linalg.eigh(A)
    return (Q * np.sqrt(np.maximum(eigenvalues, 0))) @ Q.T


def _rows(name: str, values: Any, width: int) -> Any:
    if not sparse.issparse(values):
        return points(name, values, width, ndim=2)
    rows = sparse.csr_array(values, dtype=np.float64)
    as_floats(name, rows.data)
    points(name, np.empty((0, *rows.shape[1:])), width, ndim=2)
    return rows


def _checked_distance(u: ArrayLike, v: ArrayLike, A: Matrix) -> float:
    return distance(points("u", u, len(A)), points("v", v, len(A)), A)


def _symmetric(A: ArrayLike) -> Matrix:
    """Only the symmetric part of a matrix affects z'Az."""
    A = as_floats("A", A, ndim=2)
    if A.shape[0] != A.shape[1] or not len(A):
        raise ValueError(f"A must be a square matrix, but has shape {A.shape}")
    return (A + A.T) / 2
