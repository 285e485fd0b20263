"""How the readers' time and memory grow, from 20,000 lines to 200,000."""

import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks._measure import Result, peak_bytes, timed_in_turns
from chapter_code.data import read_corpus, read_letor, read_ratings, read_table


def stream_corpus(path: Path) -> None:
    deque(read_corpus(path), maxlen=0)


READERS: list[tuple[Callable[[Path], object], str, str]] = [
    (read_table, "name;x;y\n", "row {0};{0},5;{1}\n"),
    (read_ratings, "user,item,rating\n", "{0},{1},4.5\n"),
    (read_letor, "", "1 qid:{1} 1:{0} 2:0.5 7:3\n"),
    (stream_corpus, "", "this is line {0} of {1}\n"),
]


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        for read, header, line in READERS:
            works = []
            for n in (20_000, 200_000):
                path = Path(folder, str(n))
                path.write_text(header + "".join(line.format(i, i % 97) for i in range(n)), "utf-8")
                works.append(partial(read, path))
            short, long = timed_in_turns(*works, repeats=3)
            small, large = map(peak_bytes, works)
            yield Result(f"{read.__name__}, 200,000 lines", long, "s")
            yield Result(f"{read.__name__}, peak memory", large / 1e6, "MB")
            # Squared growth would give 100.
            yield Result(
                f"{read.__name__}, time for ten times the lines", long / short, "x", at_most=15
            )
            yield Result(f"{read.__name__}, memory for them", large / small, "x", at_most=15)
