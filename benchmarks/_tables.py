"""The data and settings behind chapter 09's dense table and the newsgroups table."""

from typing import Any, NamedTuple

import numpy as np
from sklearn import datasets
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler, normalize

from chapter_code.data import load_newsgroups
from chapter_code.metric_learning import pairwise_squared_distances
from chapter_code.metric_learning._neighbors import vote

DRAWS = {"iris": 20_000, "wine": 30_000, "digits": 50_000}
NEWSGROUPS = {
    "space/graphics": ["sci.space", "comp.graphics"],
    "ibm/electronics": ["comp.sys.ibm.pc.hardware", "sci.electronics"],
}


class Split(NamedTuple):
    X: Any
    y: np.ndarray
    X_test: Any
    y_test: np.ndarray

    def accuracy(self, A: np.ndarray, k: int = 3) -> float:
        distances = pairwise_squared_distances(self.X_test, self.X, A)
        return float(np.mean(vote(distances, self.y, k) == self.y_test))


def dense_split(name: str, seed: int = 42) -> Split:
    """30% of iris, wine or digits to train on, standardized."""
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    X, X_test, y, y_test = train_test_split(X, y, stratify=y, test_size=0.7, random_state=seed)
    scaler = StandardScaler().fit(X)
    return Split(scaler.transform(X), y, scaler.transform(X_test), y_test)


def dense_settings(name: str) -> dict[str, dict[str, Any]]:
    return {
        "OASIS": {"C": 0.01, "n_triplets": DRAWS[name]},
        "LEGO": {"eta": 0.1, "n_pairs": DRAWS[name]},
        "POLA": {"n_pairs": 20_000 if name == "digits" else DRAWS[name]},
    }


def newsgroups_split(name: str) -> Split:
    """The 500 commonest words, in sparse rows of length 1, without the empty posts."""
    texts, y = load_newsgroups(NEWSGROUPS[name], download=False)
    present = CountVectorizer(binary=True).fit_transform(texts)
    present = present[:, np.argsort(-present.getnnz(axis=0), kind="stable")[:500]]
    kept = present.getnnz(axis=1) > 0
    X, X_test, y, y_test = train_test_split(
        normalize(present[kept]), y[kept], stratify=y[kept], test_size=0.3, random_state=42
    )
    return Split(X, y, X_test, y_test)
