"""Search by the vectors of a pretrained encoder. A long document has one for each passage."""

import copy
import hashlib
from typing import Any, Self

import numpy as np

from .._core.types import Indices, Matrix, Seed
from ..transformer import SentenceEncoder
from ._candidates import standardized
from ._index import Index, Text
from ._passages import marked, matches_in, with_context, worth_of_terms
from ._searcher import Searcher

LEAST_IDF = np.log(2)  # a word that half the documents hold is not why one was found


class PretrainedSearcher(Searcher):
    """A document's score is the highest cosine between the query and any of its passages.

    An index holds stems, which the encoder cannot read, so `_with_texts` takes the place of `fit`.
    """

    _usual_method, _methods_alone = "fused", ("bm25", "dense")
    # At 1, a chance match of one word outweighs what a pretrained encoder makes of the whole query.
    # Chapter 16 measures it.
    _bm25_weight = 0.5

    def __init__(self, encoder: SentenceEncoder) -> None:
        self.encoder, self._checksum = encoder, encoder._model.checksum
        self._passages = np.empty((0, encoder._model.width), np.float32)  # a vector for each
        self._starts: Indices = np.zeros(1, int)  # each document's first passage, and the end
        self._position_of: dict[bytes, int] = {}  # of a document, by the digest of its text
        self.vectors_ = self._passages  # each document's mean direction

    @classmethod
    def _for_engine(cls, given: Any, index: Index, texts: list[Text], seed: Seed) -> Self:
        return cls(given)._with_texts(index, texts)

    def _with_texts(self, index: Index, texts: list[Text]) -> Self:
        """A copy that also searches these texts, which are the last documents of `index`."""
        strings = _plain("documents", texts)
        cut = [self.encoder.passages(text) for text in strings]
        vectors = self._vectors([passage for passages in cut for passage in passages])
        starts = np.cumsum([0, *map(len, cut)])
        new = copy.copy(self)
        new._passages = np.vstack([self._passages, vectors])
        new._starts = np.append(self._starts, self._starts[-1] + starts[1:])
        digests = enumerate(map(_digest, strings), start=len(self.vectors_))
        new._position_of = self._position_of | {digest: d for d, digest in digests}
        new.vectors_ = np.vstack([self.vectors_, _unit(np.add.reduceat(vectors, starts[:-1]))])
        new._index, new.ids_ = index, index.ids
        return new

    def _passage(self, query: str, text: str, width: int) -> list[tuple[str, bool]]:
        """First the best of the document's passages, and then the best stretch of that."""
        worth, (asked,) = worth_of_terms(self._index, query), self._vectors([query])

        def best_of(parts: list[str], vectors: Matrix) -> int:
            by_words = [
                sum(worth[t] for t in {m.term for m in matches_in(p, worth)}) for p in parts
            ]
            fused = [self._bm25_weight, 1] @ standardized(np.array([by_words, vectors @ asked]))
            return int(fused.round(4).argmax())

        passages = self.encoder.passages(text)
        if (d := self._position_of.get(_digest(text))) is None:
            chosen = best_of(passages, self._vectors(passages))
        else:
            chosen = best_of(passages, self._passages[self._starts[d] : self._starts[d + 1]])
        whole, part = " ".join(text.split()), " ".join(passages[chosen].split())
        offset, step = whole.find(part), max(width // 2, 40)
        places = range(offset, offset + max(1, len(part) - width + step), step)
        middles = (min(place + width // 3, len(whole)) for place in places)
        edges = [with_context(whole, middle, middle, width) for middle in middles]
        stretches = [whole[start:end] for start, end in edges]
        start, end = edges[best_of(stretches, self._vectors(stretches))]
        telling = {term: idf for term, idf in worth.items() if idf > LEAST_IDF}
        return marked(whole, matches_in(whole, telling), start, end)

    def _vectors(self, texts: list[str]) -> Matrix:
        """Of length 1, or 0 for a text in which the model knows nothing, such as an empty one."""
        model = self.encoder._model
        if model.checksum != self._checksum:
            raise ValueError(
                f"{self.encoder.name} is no longer the model that encoded these documents. "
                "Put that one back, or fit again."
            )
        is_known = [model.pieces.knows_any(text, self.encoder.window) for text in texts]
        return _unit(self.encoder.encode(texts)) * np.array(is_known, bool)[:, None]

    def _scores(self, queries: list[Text]) -> Matrix:
        vectors = self._vectors(_plain("queries", queries))
        best = (np.maximum.reduceat(self._passages @ v, self._starts[:-1]) for v in vectors)
        return np.array(list(best), float)


def _plain(name: str, texts: list[Any]) -> list[str]:
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"A SentenceEncoder reads plain text, so give the {name} as strings")
    return texts


def _unit(vectors: Matrix) -> Matrix:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()[:16]
