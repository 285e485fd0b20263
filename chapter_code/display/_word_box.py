"""A box in which the reader tries words and analogies."""

import ipywidgets as widgets
import pandas as pd

from ..embeddings import WordVectors
from ..features import tokenize
from ._live import live_table


def word_box(vectors: WordVectors, start: str) -> None:
    """One word gets its neighbours; three words a, b and c get "a is to b as c is to what?"."""
    box = widgets.Text(start, placeholder="One word, or three", continuous_update=False)
    hint = widgets.Label("Type one word, or three for an analogy, and press Enter.")

    def answer() -> pd.DataFrame:
        match tokenize(box.value):
            case [word]:
                heading, best = f"near {word}", vectors.most_similar(word, 5)
            case [a, b, c]:
                heading, best = f"{a} is to {b} as {c} is to", vectors.analogy(a, b, c, 5)
            case _:
                raise ValueError("Type one word, or three.")
        return pd.DataFrame(best, range(1, len(best) + 1), [heading, "cosine"]).round(2)

    live_table([hint, box], answer, f'"{start}"')
