"""`read_ratings` beside `pandas.read_csv`, and the memory that loading word vectors takes."""

import multiprocessing
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks._measure import SHARED_DATA, Result, peak_resident_bytes
from benchmarks._race import Side, race
from chapter_code.data import read_ratings
from chapter_code.embeddings import WordVectors


def write_ratings(path: Path, n_millions: int, line: str) -> Path:
    """Like MovieLens 32M: 160 ratings a user, of 85,000 items, each at its own time."""
    rng, fame = np.random.default_rng(0), 1 / (np.arange(85_000) + 50) ** 1.3
    with path.open("w", encoding="utf-8") as file:
        file.write("userId,movieId,rating,timestamp\n")
        for first in range(0, n_millions * 10**6, 10**6):
            user = np.arange(first, first + 10**6) // 160
            item = 3 * rng.choice(len(fame), 10**6, p=fame / fame.sum())
            stars, when = rng.integers(1, 11, 10**6) / 2, rng.integers(8 * 10**8, 17 * 10**8, 10**6)
            file.writelines(map(line.format, *(c.tolist() for c in (user, item, stars, when))))
    return path


def cost(read: Callable[[Path], object], path: Path) -> tuple[float, int]:
    """The seconds, and how far the peak of this process's memory rises."""
    before, start = peak_resident_bytes(), time.perf_counter()
    read(path)
    return time.perf_counter() - start, peak_resident_bytes() - before


def in_new_process(read: Callable[[Path], object], path: Path) -> tuple[float, int]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(cost, (read, path))


def read_by_pandas(path: Path) -> pd.DataFrame:
    with pd.option_context("mode.max_threads", 1):  # as ours has
        return pd.read_csv(path)


READERS = (read_ratings, read_by_pandas)


def beside_pandas(name: str, path: Path) -> Iterator[Result]:
    """The median of three turns: the first process to use so much memory waits longest for it."""
    turns = [[in_new_process(read, path) for read in READERS] for _ in range(3)]
    (seconds, peak), theirs = np.median(turns, axis=0)
    yield Result(f"{name}, size", path.stat().st_size / 1e6, "MB")
    yield Result(f"{name}, time", seconds, "s")
    yield Result(f"{name}, time over pandas'", seconds / theirs[0], "x", at_most=4)
    yield Result(f"{name}, memory", peak / 1e9, "GB")
    yield Result(f"{name}, memory over pandas'", peak / theirs[1], "x", at_most=3)


def reading(read: Callable[[Path], object], path: Path) -> Side:
    return Side(partial(read, path))


def run() -> Iterator[Result]:
    if (small := SHARED_DATA / "ml-latest-small/ratings.csv").exists():
        ours, theirs = race(*(partial(reading, read, small) for read in READERS))
        yield Result(
            "MovieLens's small file, time over pandas'",
            ours.seconds / theirs.seconds,
            "x",
            at_most=4,
        )
    with tempfile.TemporaryDirectory() as folder:
        path, archive = Path(folder, "ratings.csv"), Path(folder, "download.zip")
        yield from beside_pandas("ids as text", write_ratings(path, 4, "u{},B{:09},{},{}\n"))
        yield from beside_pandas("32 million ratings", write_ratings(path, 32, "{},{},{},{}\n"))
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            packed.write(path, "ml/ratings.csv")
        yield from beside_pandas("their zip", archive)

        for dim, name in [(300, "vectors.bin"), (300, "vectors.txt"), (100, "vectors.bin")]:
            matrix = np.random.default_rng(0).random((200_000, dim), np.float32)
            WordVectors(map("word{}".format, range(len(matrix))), matrix).save(Path(folder, name))
            ratio = in_new_process(WordVectors.load, Path(folder, name))[1] / matrix.nbytes
            target = 1.3 if dim == 300 else None
            yield Result(
                f"{name} of {dim} numbers, memory over the matrix", ratio, "x", None, target
            )
