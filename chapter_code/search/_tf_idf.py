"""The baseline of chapter 7, as a way to search."""

import numpy as np

from .._core.compiled import njit
from .._core.types import Indices, Matrix, Vector
from ..features import idf, tf_idf
from ._index import Index, Text
from ._searcher import Searcher


class TfIdf(Searcher):
    """Score a document by the cosine between its row of sublinear TF-IDF and the query's."""

    def _learn(self, index: Index) -> None:
        self._idf = idf(index.counts)
        self._by_word = tf_idf(index.counts, self._idf, sublinear=True).T.tocsr()

    def _scores(self, queries: list[Text]) -> Matrix:
        rows = tf_idf(self._index.bags(queries), self._idf, sublinear=True)
        scores, by_word = np.zeros((len(queries), len(self._index.ids))), self._by_word
        postings = by_word.indptr, by_word.indices, by_word.data
        _add_products(scores, rows.indptr, rows.indices, rows.data, *postings)
        return scores


@njit(cache=True)
def _add_products(
    scores: Matrix,
    query_starts: Indices,
    words: Indices,
    in_query: Vector,
    word_starts: Indices,
    documents: Indices,
    in_document: Vector,
) -> None:
    """The product of two sparse matrices. SciPy would make it sparse, though it is nearly full."""
    for query in range(len(scores)):
        for n in range(query_starts[query], query_starts[query + 1]):
            for entry in range(word_starts[words[n]], word_starts[words[n] + 1]):
                scores[query, documents[entry]] += in_query[n] * in_document[entry]
