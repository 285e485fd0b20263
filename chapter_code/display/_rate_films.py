"""A form on which the reader rates a few films, and gets a list."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ._live import live_table

STARS = [("not seen", 0), *(("★" * n, n) for n in range(1, 6))]


def rate_films(
    recommend_for: Callable[[dict[Any, float]], pd.DataFrame],
    titles: pd.Series,
    start: Mapping[str, int],
    n_empty: int = 3,
) -> None:
    """Show a row for each title in `start`, and a few empty ones. `titles` is indexed by item, and
    where a title repeats, its first item counts."""
    item_of = {title: item for item, title in titles.drop_duplicates().items()}
    rows = [
        widgets.HBox(
            [
                widgets.Combobox(
                    title,
                    options=list(item_of),
                    placeholder="Type a title",
                    layout={"width": "26em"},
                ),
                widgets.Dropdown(options=STARS, value=stars, layout={"width": "8em"}),
            ]
        )
        for title, stars in [*start.items(), *[("", 0)] * n_empty]
    ]

    def answer() -> pd.DataFrame:
        chosen = [(row.children[0].value, row.children[1].value) for row in rows]
        rated = {title: stars for title, stars in chosen if title and stars}
        if unknown := [title for title in rated if title not in item_of]:
            raise ValueError(f"No film is called {unknown[0]!r}. Pick one from the list.")
        best = recommend_for({item_of[title]: stars for title, stars in rated.items()})
        return pd.DataFrame({"for you": titles[best["item"]].to_numpy()}, best.index + 1)

    live_table(rows, answer, ", ".join(f"{title} {'★' * stars}" for title, stars in start.items()))
