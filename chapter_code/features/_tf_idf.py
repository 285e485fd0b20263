"""Weighting word counts, so that a rare word says more than a common one."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse, sparray

from .._core.types import Vector
from .._core.validation import as_floats


def idf(counts: sparray | ArrayLike) -> Vector:
    """Each word's inverse document frequency, ln((1 + N) / (1 + df)) + 1.

    `counts` is the training set's bag of words, sparse or dense. Of its N rows, df hold the word.

    Examples
    --------
    >>> idf([[2, 1], [2, 0]]).round(3)
    array([1.   , 1.405])
    """
    X = _sparse_copy(counts)
    df = (X > 0).sum(axis=0)
    return np.log((1 + X.shape[0]) / (1 + df)) + 1


def tf_idf(counts: sparray | ArrayLike, idf: ArrayLike, sublinear: bool = False) -> csr_array:
    """Each count times its word's idf, in sparse rows of length 1. An empty row stays empty.

    Parameters
    ----------
    counts
        A bag of words, sparse or dense.
    idf
        One weight for each column, from the training set.
    sublinear
        Use 1 + ln(count) in place of each count above zero.

    Examples
    --------
    >>> tf_idf([[3, 2], [0, 0]], idf=[1, 2]).toarray()
    array([[0.6, 0.8],
           [0. , 0. ]])
    """
    X = _sparse_copy(counts)  # X.data holds the counts above zero, and X.indices their columns
    if sublinear:
        X.data = 1 + np.log(X.data)
    X.data *= _one_per_column(idf, X)[X.indices]
    lengths = np.sqrt((X * X).sum(axis=1))
    X.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(X.indptr))
    return X


def _sparse_copy(counts: sparray | ArrayLike) -> csr_array:
    given = counts if issparse(counts) else as_floats("counts", counts)
    if np.ndim(given) != 2:
        raise ValueError(f"counts must be 2-dimensional, but has shape {np.shape(given)}")
    X = csr_array(given, copy=True)
    X.data = as_floats("counts", X.data)
    X.sum_duplicates()
    X.eliminate_zeros()
    if (X.data < 0).any():
        raise ValueError(f"counts contains a negative number ({X.data.min():g})")
    return X


def _one_per_column(idf: ArrayLike, X: csr_array) -> Vector:
    weights = as_floats("idf", idf, ndim=1)
    if len(weights) != X.shape[1]:
        raise ValueError(
            f"idf has {len(weights)} weights, but counts has {X.shape[1]} columns; "
            "make both with the training set's vocabulary"
        )
    return weights
