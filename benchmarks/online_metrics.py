"""Chapter 09's dense table and the newsgroups table: printed, saved as CSV in build/, and timed
beside plain NumPy loops, all on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from tqdm.auto import tqdm

from benchmarks import _plain_loops
from benchmarks._measure import Result, peak_bytes, timed, timings
from benchmarks._tables import DRAWS, NEWSGROUPS, dense_settings, dense_split, newsgroups_split
from chapter_code.metric_learning import LEGO, OASIS, train_lego, train_oasis, train_pola

OUT = Path(__file__).resolve().parents[1] / "build"
TRAIN: dict[str, Callable[..., Any]] = {
    "OASIS": train_oasis,
    "LEGO": train_lego,
    "POLA": train_pola,
}


def dense_table() -> tuple[pd.DataFrame, float, float]:
    """The table, and the seconds of training by the book's code and by the plain loops."""
    rows, ours, plain = {}, 0.0, 0.0
    for name in tqdm(DRAWS, "dense table", leave=False):
        split = dense_split(name)
        rows[name] = {"Euclidean": split.accuracy(np.eye(split.X.shape[1]))}
        for method, settings in dense_settings(name).items():
            train = partial(TRAIN[method], split.X, split.y, **settings)
            rows[name][method] = split.accuracy(train())
            ours += median(timings(train, 3, threads=1))
            loop = getattr(_plain_loops, method.lower())
            plain += timed(partial(loop, split.X, split.y, **settings))
    return pd.DataFrame(rows).T, ours, plain


def newsgroups_table() -> tuple[pd.DataFrame, float, float]:
    rows, ours, plain = {}, 0.0, 0.0
    for name in tqdm(NEWSGROUPS, "newsgroups table", leave=False):
        split = newsgroups_split(name)
        rows[name] = {"Euclidean": split.accuracy(np.eye(500), k=5)}
        for C in (0.01, 0.1):
            model = OASIS(C, 20_000, random_state=0)
            ours += median(timings(partial(model.fit, split.X, split.y), 3, threads=1))
            plain += timed(partial(_plain_loops.oasis, split.X.toarray(), split.y, C, 20_000))
            for to_metric in ("symmetric", "gram"):
                A = model.set_params(to_metric=to_metric).metric_
                rows[name][f"C={C} {to_metric}"] = split.accuracy(A, k=5)
    return pd.DataFrame(rows).T, ours, plain


def publish(name: str, table: pd.DataFrame) -> None:
    OUT.mkdir(exist_ok=True)
    table.round(4).to_csv(OUT / f"{name}.csv", index_label="data")
    print(f"{table.round(4).to_string()}\nSaved as {OUT / name}.csv\n")


def run() -> Iterator[Result]:
    table, ours, plain = dense_table()
    publish("dense_table", table)
    yield Result("dense table, ours", ours, "s")
    yield Result("dense table, plain loops", plain, "s")
    yield Result("dense table, speed-up", plain / ours, at_least=3)

    try:
        table, ours_text, plain_text = newsgroups_table()
    except FileNotFoundError as error:
        print(f"The newsgroups table is skipped. {error}")
    else:
        publish("newsgroups_table", table)
        yield Result("newsgroups table, ours", ours_text, "s")
        yield Result("newsgroups table, plain loops", plain_text, "s")
        yield Result("both, speed-up", (plain + plain_text) / (ours + ours_text), at_least=10)

    X, y, _, _ = dense_split("wine")
    for method, train in TRAIN.items():
        draws = "n_triplets" if method == "OASIS" else "n_pairs"
        few, many = (
            min(timings(partial(train, X, y, **{draws: n}), 3, threads=1)) for n in (10**5, 10**6)
        )
        yield Result(f"{method}, time for ten times the draws", many / few, "x", at_most=12)

    X, y = make_classification(100_000, 20, random_state=0)
    peak = peak_bytes(partial(LEGO().fit, X, y))
    yield Result("LEGO, peak memory on 100,000 rows", peak / 1e6, "MB", at_most=100)
