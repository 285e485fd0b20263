"""Operations with our own gradients, where autograd has none or a slow one.

Each imports the compiled loops only when it runs, since a chapter that trains no network should
not wait for numba.
"""

from typing import Any

import numpy as np
from autograd.extend import defjvp, defvjp, primitive
from scipy.sparse import csr_array

from .._core.types import Array, Indices, Matrix, Vector


@primitive
def tanh(x: Any) -> Any:
    from ._loops import fill_with_tanh

    if type(x) is not np.ndarray or x.dtype != np.float64:
        return np.tanh(x)
    out = np.empty(x.shape)
    fill_with_tanh(x.ravel(), out.ravel())
    return out


@primitive
def weighted_rows(
    table: Matrix, sources: Indices, weights: Vector, targets: Indices, n_rows: int
) -> Matrix:
    """Row t is the sum of weights[n] * table[sources[n]] over each n whose target is t."""
    from ._loops import add_weighted_rows

    table, out = np.ascontiguousarray(table, float), np.zeros((n_rows, table.shape[1]))
    add_weighted_rows(out, targets, table, sources, weights)
    return out


def sparse_times(rows: csr_array, table: Any) -> Any:
    """`rows @ table`: for each row, the weighted sum of the embeddings that it names."""
    rows, (n_rows, width) = rows.tocsr(), rows.shape
    if width != len(table):  # the compiled loop does not check
        raise ValueError(f"The rows have {width} columns, but there are {len(table)} embeddings")
    sources, targets = rows.indices.astype(np.intp), np.arange(n_rows).repeat(np.diff(rows.indptr))
    return weighted_rows(table, sources, np.asarray(rows.data, float), targets, n_rows)


@primitive
def kept(x: Array, mask: Array) -> Array:
    """`x[mask]`. autograd's own gradient allows for repeated indices, which makes it slow."""
    return x[mask]


def _put_back(gradient: Array, x: Array, mask: Array) -> Array:
    whole = np.zeros_like(x)
    whole[mask] = gradient
    return whole


def _weighted_rows_backward(_: Matrix, table: Matrix, *how: Any) -> Any:
    sources, weights, targets, _ = how
    return lambda gradient: weighted_rows(gradient, targets, weights, sources, len(table))


defvjp(tanh, lambda y, _: lambda gradient: gradient * (1 - y * y))
defjvp(tanh, lambda change, y, _: change * (1 - y * y))
defvjp(weighted_rows, _weighted_rows_backward)
defvjp(kept, lambda _, x, mask: lambda gradient: _put_back(gradient, x, mask))
