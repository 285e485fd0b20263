"""Labelled points, which most chapters draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._core.types import Matrix, Vector
from ._style import COLORS, MARKERS


def scatter_classes(
    axes: Axes, X: Matrix, y: Vector, names: Sequence[str] | None = None, **style: Any
) -> None:
    """Plot the first two columns of X. Shape as well as colour tells the classes apart."""
    for i, label in enumerate(np.unique(y)):
        look = {"s": 22, "color": COLORS[i % 8], "marker": MARKERS[i % 7], "linewidths": 0.4}
        name = f"class {label}" if names is None else names[i]
        axes.scatter(*X[y == label, :2].T, label=name, **{**look, "edgecolors": "white", **style})
