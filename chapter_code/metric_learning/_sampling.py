"""Drawing pairs and triplets of rows from labelled data."""

import numpy as np

from .._core.compiled import njit
from .._core.types import Indices


def draw_pairs(n_rows: int, count: int, rng: np.random.Generator) -> Indices:
    """`count` draws of two row numbers, less the draws that gave one row twice."""
    pairs = rng.integers(n_rows, size=(count, 2))
    return pairs[pairs[:, 0] != pairs[:, 1]]


class Triplets:
    """Draws an anchor, one of its classmates, and a row of another class.

    Each is a single draw from its candidates in ascending order. A row that is alone in its class
    is never an anchor. Memory is linear in the rows, however many classes there are.
    """

    def __init__(self, y: Indices) -> None:
        self.y = y
        self.members = np.argsort(y, kind="stable")  # the rows, class by class
        self.sizes = np.bincount(y)
        self.starts = np.concatenate([[0], np.cumsum(self.sizes)])
        self.anchors = np.flatnonzero(self.sizes[y] > 1)
        if not len(self.anchors):
            raise ValueError("Every class has a single row, so no two rows are alike")
        classes = y[self.members]
        strangers_before = self.members - (np.arange(len(y)) - self.starts[classes])
        self._keys = classes * len(y) + strangers_before  # one rising list for all the classes

    def draw(self, count: int, rng: np.random.Generator, anchors: Indices | None = None) -> Indices:
        anchors = self.anchors if anchors is None else anchors
        triplets = np.empty((count, 3), np.intp)
        _draw(self.y, self.members, self.starts, anchors, rng, triplets)
        # To reach stranger number s, step over each classmate that has at most s before it.
        classes, stranger = self.y[triplets[:, 0]], triplets[:, 2]
        places = self._keys.searchsorted(classes * len(self.y) + stranger, side="right")
        stranger += places - self.starts[classes]
        return triplets


@njit(cache=True)
def _draw(
    y: Indices, members: Indices, starts: Indices, anchors: Indices, rng: np.random.Generator,
    out: Indices,
) -> None:  # fmt: skip
    """Fill each row with an anchor, a classmate, and a place among the rows of other classes."""
    for t in range(len(out)):
        anchor = anchors[rng.integers(0, len(anchors))]
        first, last = starts[y[anchor]], starts[y[anchor] + 1]
        mate = first + rng.integers(0, max(last - first - 1, 1))
        if members[mate] >= anchor and last - first > 1:  # step over the anchor itself
            mate += 1
        out[t, 0], out[t, 1] = anchor, members[mate]
        out[t, 2] = rng.integers(0, len(y) - (last - first))
