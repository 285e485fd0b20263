"""Which target tokens each source token wrote, found by aligning and counting in turn."""

import numpy as np

from .._core.compiled import njit
from .._core.types import Indices, Matrix
from ._tokens import BLANK, END

N_ROUNDS = 4  # of aligning and counting
MOST_CELLS = 20_000_000  # in the table of what each source token may write


def align(X: Indices, Y: Indices, m: int, n: int) -> Indices:
    """What each source token writes, given m source and n target tokens. The output (a, b) has
    the number a n + b. Padding gets -1, and so does a pair that cannot be lined up."""
    if m * n * n > MOST_CELLS:
        raise ValueError(f"With {m} and {n} different tokens, use Seq2Seq")
    counts = np.full((m, n * n), 0.01)
    counts[:, 0] = np.bincount(X.ravel(), minlength=m) / 10 + 0.01
    width, alike = min(X.shape[1], Y.shape[1]), (X > END).sum(axis=1) == (Y > END).sum(axis=1)
    np.add.at(counts, (X[alike, :width], Y[alike, :width]), 1)  # a first guess: one for one
    for _ in range(N_ROUNDS):
        costs = -np.log(counts / counts.sum(axis=1, keepdims=True))
        outputs = cheapest(X, Y, np.rint(costs * 1024), n)  # whole numbers, so that ties are exact
        counts[:] = 0.01
        np.add.at(counts, (X[outputs >= 0], outputs[outputs >= 0]), 1)
    if (outputs < 0).all():
        raise ValueError("Every target is over twice as long as its source; use Seq2Seq")
    return outputs


@njit(cache=True)
def cheapest(X: Indices, Y: Indices, costs: Matrix, n: int) -> Indices:
    """What each source token writes in the cheapest alignment, or -1 if its pair has none."""
    outputs = np.full(X.shape, -1)
    for row in range(len(X)):
        x, y = X[row][X[row] > END], Y[row][Y[row] > END]
        best = np.full((len(x) + 1, len(y) + 1), np.inf)  # for the first i and the first j tokens
        last = np.zeros((len(x) + 1, len(y) + 1), np.int64)
        best[0, 0] = 0
        for i in range(1, len(x) + 1):
            for j in range(len(y) + 1):
                for size in range(min(j, 2) + 1):
                    output = (y[j - 1] if size else BLANK) + (n * y[j - 2] if size == 2 else BLANK)
                    cost = best[i - 1, j - size] + costs[x[i - 1], output]
                    if cost < best[i, j]:
                        best[i, j], last[i, j] = cost, output
        j = len(y)
        for i in range(len(x) if best[-1, -1] < np.inf else 0, 0, -1):
            outputs[row, i - 1] = last[i, j]
            j -= (last[i, j] > 0) + (last[i, j] >= n)
    return outputs
