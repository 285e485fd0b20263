"""Figures for chapter 15 and its extra."""

import textwrap
from collections.abc import Callable, Mapping

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .._figure import panels
from .._intervals import draw_intervals
from .._live import live_table
from .._models import two_stages, two_towers
from .._style import GREY

__all__ = ["ablation", "ceiling", "saturation", "search_box", "two_stages", "two_towers"]


def saturation(curves: Mapping[str, pd.Series]) -> Figure:
    figure, axes = panels("Each repeat of a word adds less than the one before", size=(6.4, 3.4))
    for (name, curve), style in zip(curves.items(), ("o-", "s--", "^:"), strict=False):
        axes.plot(curve, style, label=name)
    axes.set(xlabel="count of the word", ylabel="share of its full weight", ylim=(0, 1))
    axes.legend(loc="lower right")
    return figure


def ceiling(recall: pd.DataFrame) -> Figure:
    figure, axes = panels("No reranker can show what the first stage has missed")
    for name, style in zip(recall, ("o-", "s--", "^:"), strict=False):
        axes.plot(recall[name], style, label=name)
    axes.set(xscale="log", xlabel="candidates kept", ylabel="recall", ylim=(0, 1))
    axes.set_xticks(recall.index, [str(n) for n in recall.index])
    axes.legend(loc="upper left")
    return figure


def ablation(ndcg: pd.DataFrame, title: str) -> Figure:
    """`ndcg` has a row for each query, and a column for each system. One is called BM25."""
    figure, (left, right) = panels(title, 2, size=(8.8, 3.8), sharey=True)
    draw_intervals(left, ndcg, "NDCG@10, give or take two standard errors")
    draw_intervals(right, ndcg.sub(ndcg["BM25"], axis=0), "lead on BM25, for the same queries")
    right.axvline(0, color=GREY, linewidth=1)
    return figure


def search_box(search: Callable[..., pd.DataFrame], texts: pd.Series, start: str) -> None:
    """A box that shows the start of the five best documents. `texts` holds them by id."""
    box = widgets.Text(
        start, continuous_update=False, layout={"width": "40em", "max_width": "100%"}
    )
    hint = widgets.Label("Type a query, and press Enter.")

    def answer() -> pd.DataFrame:
        found = search(box.value, 5)["document"]
        starts = [textwrap.shorten(text[:2000], 90, placeholder=" …") for text in texts.loc[found]]
        table = pd.DataFrame(
            {"document": found.to_numpy(), "begins": starts}, np.arange(len(found)) + 1
        )
        return table if len(table) else pd.DataFrame({"begins": ["Nothing was found."]}, [""])

    live_table([hint, box], answer, f'"{start}"')
