"""An n-gram model of rows of whole numbers, with interpolated Kneser-Ney smoothing."""

from typing import NamedTuple

import numpy as np

from .._core.types import Indices, Matrix, Vector
from ._tokens import BLANK, shifted

DISCOUNT = 0.85  # taken from each count, and shared out by the next shorter context


class Table(NamedTuple):
    keys: Indices  # in order
    values: Vector

    def get(self, keys: Indices, default: float) -> Matrix:
        at = self.keys.searchsorted(keys) % len(self.keys)
        return np.where(self.keys[at] == keys, self.values[at], default)


def extended(hashes: Indices, tokens: Indices) -> Indices:
    """The hash of a run of tokens with one more. It wraps round at 64 bits."""
    return hashes * np.uint64(1_000_003) + tokens.astype(np.uint64)


def contexts_of(before: list[Indices], shape: tuple[int, ...]) -> list[Indices]:
    """The hashes of the last 0, 1, 2 and so on of the tokens, which come latest first."""
    hashes: list[Indices] = [np.zeros(shape, np.uint64)]
    for tokens in before:
        hashes.append(extended(hashes[-1], tokens))
    return hashes


class KneserNey:
    """Counts of n-grams in rows that are padded with BLANK. The longest are counted as they
    occur. A shorter one is counted once for each different token that stood before it."""

    def __init__(self, rows: Indices, n: int) -> None:
        is_real = rows != BLANK
        tokens, before = rows[is_real], [shifted(rows, -by)[is_real] for by in range(1, n)]
        self.n_tokens, counted = len(np.unique(tokens)), np.arange(len(tokens))
        self.levels: list[tuple[Table, Table]] = []
        for context in reversed(contexts_of(before, tokens.shape)):
            grams = extended(context[counted], tokens[counted])
            grams, first, count = np.unique(grams, return_index=True, return_counts=True)
            counted = counted[first]
            seen, which = np.unique(context[counted], return_inverse=True)
            total = np.bincount(which, count)
            kept = Table(grams, (count - DISCOUNT) / total[which])
            self.levels.insert(0, (kept, Table(seen, DISCOUNT * np.bincount(which) / total)))

    def probability(self, tokens: Indices, before: list[Indices]) -> Matrix:
        """Of each token along the last axis, after the n - 1 tokens before it, latest first."""
        p = np.full(tokens.shape, 1 / self.n_tokens)
        contexts = contexts_of(before, (*tokens.shape[:-1], 1))
        for context, (kept, shared) in zip(contexts, self.levels, strict=True):
            p = kept.get(extended(context, tokens), 0) + shared.get(context, 1) * p
        return p
