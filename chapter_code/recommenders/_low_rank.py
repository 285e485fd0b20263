"""Filling the holes of a small, dense matrix by a truncated SVD."""

import numpy as np
from numpy.typing import ArrayLike

from .._core.types import Matrix
from .._core.validation import as_floats, check_count


def low_rank_completion(R: ArrayLike, rank: int, fill: str = "mean") -> Matrix:
    """Fill the holes, and return the nearest matrix of the given rank.

    This shows the mechanics only: it fits the filling as if it were data. To predict ratings, use
    `MatrixFactorization`.

    Parameters
    ----------
    R
        Ratings, with NaN for each hole.
    fill
        "mean" for the mean of the known ratings, or "zero".

    Examples
    --------
    >>> low_rank_completion([[1, 3], [2, np.nan]], rank=2).round(6).tolist()
    [[1.0, 3.0], [2.0, 2.0]]
    """
    U, strengths, Vt = np.linalg.svd(filled(R, fill, rank), full_matrices=False)
    return U[:, :rank] * strengths[:rank] @ Vt[:rank]


def filled(R: ArrayLike, fill: str, rank: int) -> Matrix:
    check_count("rank", rank)
    if fill not in ("mean", "zero"):
        raise ValueError(f"fill must be 'mean' or 'zero', not {fill!r}")
    ratings = np.asarray(R, dtype=float)
    if (holes := np.isnan(ratings)).all():
        raise ValueError("R holds no rating")
    value = np.nanmean(ratings) if fill == "mean" else 0
    matrix = as_floats("R", np.where(holes, value, ratings), ndim=2)
    if rank > min(matrix.shape):
        raise ValueError(f"rank must be at most {min(matrix.shape)} for the shape {matrix.shape}")
    return matrix
