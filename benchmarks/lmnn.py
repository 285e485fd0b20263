"""LMNN beside metric-learn's, on the Digits split of chapter 09; and its memory against rows.

Both get the same rows, neighbours and threads, and otherwise their defaults. Each is timed on one
thread and on two, and the speed-up sets each one's better median against the other's.
"""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numba
import numpy as np
from sklearn.datasets import make_classification
from sklearn.neighbors import KNeighborsClassifier

from benchmarks._measure import THREADS, Result, peak_bytes, timings
from benchmarks._tables import dense_split
from chapter_code.metric_learning import LMNN

NEIGHBORS = 3
REPEATS = 3
ROWS = (1000, 2000, 4000, 8000)


def fit_peer(X: np.ndarray, y: np.ndarray, threads: int) -> tuple[list[float], np.ndarray]:
    """The seconds that each of metric-learn's fits takes, and the linear map that it learns."""
    script = Path(__file__).with_name("_lmnn_peer.py")
    with tempfile.TemporaryDirectory() as folder:
        problem, answer = Path(folder, "problem.npz"), Path(folder, "answer.npz")
        np.savez(problem, X=X, y=y, n_neighbors=NEIGHBORS, threads=threads, repeats=REPEATS)
        uv = os.environ.get("UV", "uv")
        subprocess.run([uv, "run", "--quiet", "--script", script, problem, answer], check=True)
        with np.load(answer) as saved:
            return saved["seconds"].tolist(), saved["components"]


def against_peer() -> Iterator[Result]:
    X, y, X_test, y_test = dense_split("digits")

    def accuracy(transform: Callable[[np.ndarray], np.ndarray]) -> float:
        return KNeighborsClassifier(NEIGHBORS).fit(transform(X), y).score(transform(X_test), y_test)

    model = LMNN(n_neighbors=NEIGHBORS)
    ours, theirs = [], []
    for threads in sorted({1, THREADS}):
        ours.append(median(timings(partial(model.fit, X, y), REPEATS, threads)))
        seconds, L = fit_peer(X, y, threads)
        theirs.append(median(seconds))
        yield Result(f"fit on {threads} thread(s), ours", ours[-1], "s")
        yield Result(f"fit on {threads} thread(s), metric-learn", theirs[-1], "s")
    yield Result("speed-up, each on its better thread count", min(theirs) / min(ours), at_least=8)

    our_score, their_score = accuracy(model.transform), accuracy(lambda rows: rows @ L.T)
    yield Result("3-NN accuracy, Euclidean", accuracy(lambda rows: rows))
    yield Result("3-NN accuracy, ours", our_score)
    yield Result("3-NN accuracy, metric-learn", their_score)
    yield Result("gap in accuracy", abs(our_score - their_score), at_most=0.01)


def require_numba_traced() -> None:
    """An n-by-n array made inside a compiled loop must not escape the count."""
    allocate = numba.njit(lambda: np.ones(1_000_000))
    allocate()
    if peak_bytes(allocate) < 8_000_000:
        raise RuntimeError("tracemalloc does not see the arrays of this version of numba")


def memory_against_rows() -> Iterator[Result]:
    require_numba_traced()
    # The classes overlap, so the number of impostors grows with the square of the rows.
    X, y = make_classification(ROWS[-1], 16, n_informative=8, n_classes=4, random_state=0)
    model = LMNN(n_neighbors=NEIGHBORS).fit(X[:100], y[:100])  # compile before counting
    peaks = []
    for n in ROWS:
        peaks.append(peak_bytes(partial(model.fit, X[:n], y[:n])))
        yield Result(f"peak memory of a fit, {n} rows", peaks[-1] / 1e6, "MB")
    power = np.log(peaks[-1] / peaks[-2]) / np.log(ROWS[-1] / ROWS[-2])
    yield Result("memory grows as rows to the power (1 is linear)", power, at_most=1.1)


def run() -> Iterator[Result]:
    yield from against_peer()
    yield from memory_against_rows()
