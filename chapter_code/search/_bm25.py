"""BM25 on an inverted index. Every weight is worked out once, so a query only adds."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

from .._core.compiled import njit
from .._core.interrupts import plain_interrupts
from .._core.types import Indices, Matrix, Vector
from .._core.validation import check_fraction, check_positive
from ._index import Index, Text
from ._searcher import Searcher, best_first, check_idf_power, in_order
from ._shortlist import Shortlister


def bm25_idf(df: Indices, n_documents: int) -> Vector:
    return np.log(1 + (n_documents - df + 0.5) / (df + 0.5))


def bm25_weights(counts: csr_array, k1: float, b: float, idf_power: float) -> csc_array:
    """What each word adds to each document's score. Stored by columns, it is an inverted index."""
    length, postings = counts.sum(axis=1), counts.tocsc().astype(float)
    df = np.diff(postings.indptr)  # how many documents hold each word
    idf = bm25_idf(df, len(length)) ** idf_power
    half_way = k1 * (1 - b + b * length / length.mean())
    count = postings.data
    postings.data = idf.repeat(df) * count / (count + half_way[postings.indices])
    return postings


@njit(cache=True)
def add_postings(
    scores: Vector, words: Indices, in_query: Vector, postings: tuple[Indices, Indices, Vector]
) -> None:
    """Walk the list of each word of the query, and add its weights to those documents' scores.
    They are multiplied by the word's weight in the query."""
    starts, documents, weights = postings
    for n, word in enumerate(words):
        for entry in range(starts[word], starts[word + 1]):
            scores[documents[entry]] += in_query[n] * weights[entry]


class BM25(Searcher):
    """Score a document by the query's words in it: the rarer the better, with repeats fading.

    This is Lucene's form, whose idf is never negative. A word that the query repeats counts again.

    Parameters
    ----------
    k1
        The count at which a word has half of its full weight, in a document of the mean length.
    b
        From 0 to 1: how much a document's length is held against it.
    idf_power
        Above 1, rare words count for more than in the standard form. It is at most 10.

    Examples
    --------
    >>> BM25().fit({"a": "cats purr", "b": "dogs bark", "c": "cats and dogs"}).search("cats")
      document     score
    0        a  0.226898
    1        c  0.191281

    References
    ----------
    Robertson and Zaragoza, "The probabilistic relevance framework: BM25 and beyond" (2009).
    """

    _uses_blas = False

    def __init__(self, k1: float = 1.2, b: float = 0.75, idf_power: float = 1) -> None:
        self.k1 = k1
        self.b = b
        self.idf_power = idf_power

    def _learn(self, index: Index) -> None:
        check_positive("k1", self.k1, or_zero=True)
        check_fraction("b", self.b)
        check_idf_power(self.idf_power)
        postings = bm25_weights(index.counts, self.k1, self.b, self.idf_power)
        # Unsigned indices spare numba a test for negative ones, which costs as much as the sum.
        self._postings = (
            postings.indptr.astype(np.uint64),
            postings.indices.astype(np.uint32),
            postings.data,
        )
        self._shortlist = Shortlister(self._postings, index.counts)

    def __getstate__(self) -> dict[str, Any]:
        """The shortlister is large, and quick to make again."""
        state = dict(super().__getstate__())
        state.pop("_shortlist", None)
        return state

    @cached_property
    def _shortlist(self) -> Shortlister:
        """For a model that was unpickled."""
        return Shortlister(self._postings, self._index.counts)

    def _standard_idf(self) -> Vector:
        """Of each word, whatever `idf_power` is."""
        return bm25_idf(np.diff(self._postings[0]).astype(np.int64), len(self._index.ids))

    def _scores(self, queries: list[Text]) -> Matrix:
        scores = np.zeros((len(queries), len(self._index.ids)))
        for row, words in zip(scores, map(self._words, queries), strict=True):
            add_postings(row, words, np.ones(len(words)), self._postings)
        return scores

    @plain_interrupts()
    def _best(self, queries: list[Text], n: int) -> list[tuple[Indices, Vector]]:
        results = []
        for words in map(self._words, queries):
            if few := self._shortlist(words, n):
                documents, scores = few
                best = in_order(scores)[:n]
                results.append((documents[best], scores[best]))
            else:
                scores = np.zeros(len(self._index.ids))
                add_postings(scores, words, np.ones(len(words)), self._postings)
                results.append((best := best_first(scores, n), scores[best]))
        return results

    def _words(self, query: Text) -> Indices:
        return np.array(self._index.known(query), np.int64)
