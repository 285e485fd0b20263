"""LMNN's loss and its gradient.

Any two rows of different classes may be impostors to each other, but few are. A matrix product in
single precision rules most pairs out, a tile of them at a time. The rest are measured in double
precision, so the result is that of measuring them all.
"""

from collections.abc import Iterator

import numpy as np

from .._core.compiled import njit
from .._core.interrupts import portions
from .._core.types import Indices, Matrix, Vector

TILE_ROWS, TILE_COLUMNS = 128, 512  # a tile fits in the cache, and never holds up an interrupt


class Loss:
    """The loss as a function of the map L. The classes y are numbered from 0."""

    def __init__(self, X: Matrix, y: Indices, targets: Indices, mu: float, width: int) -> None:
        """`width` is that of the mapped rows."""
        order = np.argsort(y, kind="stable")  # with classmates together, their pairs can be skipped
        self.X, self.y, self.mu = X[order], y[order], mu
        self.targets = np.argsort(order)[targets[order]]
        # Every call reuses these. To ask the system for them anew would take a fifth of its time.
        self.Z, self.G = np.empty((2, len(X), width))
        self.room = np.empty((2, len(X), width + 2), np.float32)

    def __call__(self, L: Matrix) -> tuple[float, Matrix]:
        """The loss for each row, and its gradient with respect to L."""
        Z, G = np.matmul(self.X, L.T, out=self.Z), self.G
        y, targets, mu = self.y, self.targets, self.mu
        stretches = list(portions(len(Z), len(L) * targets.shape[1]))
        to_target = np.empty(targets.shape)
        for rows in stretches:
            measure_targets(Z, targets, to_target, rows.start, rows.stop)
        # Nearer than this is an impostor. A row that stands as its own target has none.
        margins = np.where(targets == np.arange(len(Z))[:, None], 0, 1 + to_target)

        G.fill(0)
        n_impostors, overlap = np.zeros(targets.shape, np.intp), 0.0
        for top, left, near in near_pairs(Z, y, margins.max(axis=1, initial=0), self.room):
            overlap += push(G, Z, y, margins, n_impostors, mu, top, left, near)
        weights = 1 - mu + mu * n_impostors  # each impostor also pulls the target in
        for rows in stretches:
            pull(G, Z, targets, weights, rows.start, rows.stop)
        loss = (1 - mu) * to_target.sum() + mu * overlap
        return float(loss) / len(Z), G.T @ self.X / len(Z)  # the chain rule, through z_i = L x_i


def near_pairs(
    Z: Matrix, y: Indices, reach: Vector, room: Matrix
) -> Iterator[tuple[int, int, Indices]]:
    """Tiles of the table of pairs: the first row, the first column, and the places worth a look.

    They include each pair with y[i] < y[m] whose squared distance is within the reach of i or m.
    `room` holds two tables for the work, each two columns wider than Z.
    """
    n, width = Z.shape
    unit = max(Z.max(initial=1), -Z.min(initial=0))  # so that single precision cannot overflow
    # ||a - b||^2 = a.a + b.b - 2 a.b is the product of the rows [a, a.a, 1] and [-2 b, 1, b.b].
    A, B = room
    A[:, -1] = B[:, -2] = 1
    points = np.divide(Z, unit, out=A[:, :width], casting="same_kind")
    np.multiply(points, -2, out=B[:, :width])
    slack = 4 * (width + 4) * np.finfo(np.float32).eps  # more than all the rounding can add up to
    A[:, -2] = B[:, -1] = (1 - slack) * np.einsum("nf,nf->n", points, points)
    reach = ((1 + slack) * reach / unit / unit + np.finfo(np.float32).tiny).astype(np.float32)

    for top in range(0, n, TILE_ROWS):
        rows, next_class = slice(top, top + TILE_ROWS), int(y.searchsorted(y[top], "right"))
        for left in range(next_class, n, TILE_COLUMNS):
            columns = slice(left, left + TILE_COLUMNS)
            at_least = A[rows] @ B[columns].T
            near = np.zeros((len(at_least), TILE_COLUMNS), bool)
            mark_near(at_least, reach[rows], reach[columns], near)
            yield top, left, np.flatnonzero(near)


@njit(cache=True)
def mark_near(at_least: Matrix, row_reach: Vector, column_reach: Vector, near: Matrix) -> None:
    for i in range(len(row_reach)):
        reach = row_reach[i]
        for m in range(len(column_reach)):
            near[i, m] = at_least[i, m] < max(reach, column_reach[m])


@njit(cache=True)
def measure_targets(Z: Matrix, targets: Indices, out: Matrix, start: int, stop: int) -> None:
    for i in range(start, stop):
        for k in range(targets.shape[1]):
            out[i, k] = squared_distance(Z, i, targets[i, k])


@njit(cache=True)
def push(
    G: Matrix,
    Z: Matrix,
    y: Indices,
    margins: Matrix,
    n_impostors: Indices,
    mu: float,
    top: int,
    left: int,
    near: Indices,
) -> float:
    """Push a tile's impostors out, count them for each target, and sum how far in they were."""
    total = 0.0
    for place in near:
        i, m = top + place // TILE_COLUMNS, left + place % TILE_COLUMNS
        if y[i] >= y[m]:
            continue
        d, n_crossed = squared_distance(Z, i, m), 0
        for k in range(margins.shape[1]):
            into_i, into_m = max(margins[i, k] - d, 0.0), max(margins[m, k] - d, 0.0)
            total += into_i + into_m
            n_impostors[i, k] += into_i > 0
            n_impostors[m, k] += into_m > 0
            n_crossed += (into_i > 0) + (into_m > 0)
        add_spring(G, Z, i, m, -mu * n_crossed)
    return total


@njit(cache=True)
def pull(G: Matrix, Z: Matrix, targets: Indices, weights: Matrix, start: int, stop: int) -> None:
    for i in range(start, stop):
        for k in range(targets.shape[1]):
            add_spring(G, Z, i, targets[i, k], weights[i, k])


@njit(cache=True, forceinline=True)
def add_spring(G: Matrix, Z: Matrix, i: int, j: int, weight: float) -> None:
    """Add the gradient of weight * ||z_i - z_j||^2 to G."""
    for f in range(Z.shape[1]):
        G[i, f] += 2 * weight * (Z[i, f] - Z[j, f])
    for f in range(Z.shape[1]):
        G[j, f] -= 2 * weight * (Z[i, f] - Z[j, f])


@njit(cache=True, forceinline=True, fastmath={"reassoc", "contract"})
def squared_distance(Z: Matrix, i: int, m: int) -> float:
    total = 0.0
    for f in range(Z.shape[1]):
        total += (Z[i, f] - Z[m, f]) ** 2
    return total
