"""Results over many seeds or splits, drawn so that the reader sees their spread."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ._style import COLORS


def draw_spread(axes: Axes, runs: pd.DataFrame, xlabel: str) -> None:
    """One row for each column of `runs`: a dot for each run, and a bar at their mean."""
    lift = np.linspace(-0.18, 0.18, len(runs))  # so that equal results do not hide each other
    for row, name in enumerate(runs):
        axes.scatter(runs[name], row + lift, s=16, color=COLORS[0], alpha=0.6, linewidths=0)
    rows = np.arange(runs.shape[1])
    axes.vlines(runs.mean(), rows - 0.32, rows + 0.32, color=COLORS[4], linewidth=2)
    axes.set_yticks(rows, [str(name) for name in runs])
    axes.set(xlabel=xlabel, ylim=(len(rows) - 0.5, -0.5))
    axes.grid(axis="x", color="#e5e5e5")
    axes.set_axisbelow(True)
