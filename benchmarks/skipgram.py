"""SkipGram beside gensim's Word2Vec on the IMDB reviews. Times include the vocabulary pass."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from gensim.models import Word2Vec
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from benchmarks._measure import Result, timed, timed_in_turns
from chapter_code.data import load_imdb
from chapter_code.embeddings import SkipGram
from chapter_code.features import tokenize


def ours(model: SkipGram, reviews: list[list[str]]) -> Any:
    return model.fit(reviews).vectors_


def gensim(model: SkipGram, reviews: list[list[str]]) -> Any:
    by_tree = model.objective == "hierarchical"
    peer = Word2Vec(
        reviews,
        sg=1,
        vector_size=model.dim,
        window=model.window,
        hs=int(by_tree),
        negative=0 if by_tree else model.n_negatives,
        min_count=model.min_count,
        sample=model.subsample,
        epochs=model.n_epochs,
        alpha=model.learning_rate,
        workers=model.n_threads,
    )
    return peer.wv


def wordsim(vectors: Any) -> float:
    """Spearman's correlation with WordSim-353 (Finkelstein and others, 2002), on known pairs."""
    path = Path(datapath("wordsim353.tsv"))
    pairs = pd.read_csv(path, sep="\t", comment="#", names=["a", "b", "score"])
    rows = [(a.lower(), b.lower(), score) for a, b, score in pairs.itertuples(index=False)]
    known = [(vectors.similarity(a, b), s) for a, b, s in rows if a in vectors and b in vectors]
    return float(spearmanr(known).statistic)


def compare(
    name: str, model: SkipGram, reviews: list[list[str]], speed_up: float
) -> Iterator[Result]:
    seconds, spearman = [], []
    for fit in (ours, gensim):
        fit(model, reviews[:200])  # compile first
        seconds.append(timed(lambda fit=fit: spearman.append(wordsim(fit(model, reviews)))))  # type: ignore[misc]
        yield Result(f"{name}, {fit.__name__}, time", seconds[-1], "s")
        yield Result(f"{name}, {fit.__name__}, WordSim-353", spearman[-1])
    yield Result(f"{name}, speed-up", seconds[1] / seconds[0], at_least=speed_up)
    yield Result(
        f"{name}, our WordSim-353 less gensim's", spearman[0] - spearman[1], at_least=-0.02
    )


def run() -> Iterator[Result]:
    reviews = [list(map(sys.intern, tokenize(text))) for text in load_imdb(duplicates=True)[0]]
    yield from compare("negative, 2 threads", SkipGram(n_threads=2, random_state=0), reviews, 1.5)
    yield from compare("negative", SkipGram(random_state=0), reviews, 2)
    tree = SkipGram(objective="hierarchical", random_state=0)
    yield from compare("hierarchical", tree, reviews, 1)

    once = SkipGram(n_epochs=1, random_state=0)
    few, many = partial(once.fit, reviews[:2500]), partial(once.fit, reviews)
    short, long = timed_in_turns(few, many, repeats=3)
    yield Result("time for ten times the tokens", long / short, "x", at_most=12)
