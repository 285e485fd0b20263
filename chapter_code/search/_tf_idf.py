"""The baseline of chapter 7, as a way to search."""

import numpy as np

from .._core.types import Matrix
from ..features import idf, tf_idf
from ._bm25 import add_postings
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
        # SciPy's product would be stored as sparse, though it is nearly full.
        for row, first, end in zip(scores, rows.indptr[:-1], rows.indptr[1:], strict=True):
            add_postings(row, rows.indices[first:end], rows.data[first:end], postings)
        return scores
