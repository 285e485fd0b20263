"""Encoding beside ONNX Runtime, from text to vectors. The peer's best batch size counts."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from huggingface_hub import hf_hub_download

from benchmarks._measure import Result
from benchmarks._race import Side, race
from chapter_code.data import load_imdb
from chapter_code.transformer import SentenceEncoder
from tools.fetch_models import ONNX_COPY

BATCH_SIZES = (1, 8, 32)


def ours(texts: list[str]) -> Side:
    encoder = SentenceEncoder()

    def encode_afresh() -> np.ndarray:
        encoder._recent.clear()
        return encoder.encode(texts)

    return Side(encode_afresh, np.asarray)


def peer(texts: list[str], threads: int, batch_size: int) -> Side:
    from benchmarks._onnx_peer import OnnxEncoder

    encoder = OnnxEncoder(SentenceEncoder().folder, threads)
    return Side(partial(encoder.encode, texts, batch_size), np.asarray)


def run() -> Iterator[Result]:
    hf_hub_download(*ONNX_COPY)
    reviews = list(load_imdb()[0][:400])
    sets = {"sentences": [review.partition(". ")[0] for review in reviews], "reviews": reviews[:50]}
    for name, texts in sets.items():
        for threads in (1, 2):
            peers = (partial(peer, texts, threads, size) for size in BATCH_SIZES)
            our, *theirs = race(partial(ours, texts), *peers, threads=threads, repeats=3)
            best = min(theirs, key=lambda outcome: outcome.seconds)
            label = f"{name}, {threads} thread{'s' * (threads > 1)}"
            yield Result(f"{label}: our time", our.seconds, "s")
            yield Result(f"{label}: speed-up", best.seconds / our.seconds, at_least=1 / 1.25)
        difference = np.abs(our.quality - best.quality).max()
        yield Result(f"{name}: largest difference", difference, at_most=1e-4)
