"""Texts with ids, and a collection as numbered words."""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from .._core.progress import progress
from ..features import tokenize
from ..features._documents import Token, _numbered, tokens_of
from ._analysis import Analyzer, is_file_name, words_of_path

Text = str | Sequence[Token]  # plain text, or a list of tokens


def as_text(name: str, text: Any) -> Text:
    return text if isinstance(text, str) else tokens_of(name, text)


def ids_and_texts(name: str, texts: Any) -> tuple[pd.Index, list[Text]]:
    if isinstance(texts, Mapping):
        texts = pd.Series(list(texts.values()), list(texts), dtype=object)
    try:
        checked = [as_text(f"documents[{n}]", text) for n, text in _numbered(texts)]
    except TypeError as error:
        raise TypeError(str(error).replace("documents", name)) from None
    ids = texts.index if isinstance(texts, pd.Series) else pd.RangeIndex(len(checked))
    if ids.has_duplicates:
        raise ValueError(f"Two of the {name} have the id {ids[ids.duplicated()].tolist()[0]!r}")
    return ids, checked


class Index:
    """`words` holds the numbers of all the tokens, and document d starts at `starts[d]`.

    Only a collection that is all plain text is analyzed. Stems would not meet tokens that someone
    else has cut, so beside those a string is only cut into words, by `tokenize`.

    Several models may share an index, so it never changes.
    """

    is_analyzed = False  # for an index that was pickled without this attribute

    def __init__(self, ids: pd.Index, texts: list[Text]) -> None:
        self.ids, self.is_analyzed = ids, all(isinstance(text, str) for text in texts)
        self.number_of: dict[Token, int] = {}
        self.words, self.starts = self._read(ids, texts)
        if not self.starts[-1]:
            raise ValueError("documents hold no words to search")
        self.counts = counted(self.words, self.starts, len(self.number_of))

    def extended(self, ids: pd.Index, texts: list[Text]) -> Self:
        """A new index, with these documents after the present ones, which are not read again."""
        if (is_taken := ids.isin(self.ids)).any():
            raise ValueError(
                f"There is already a document with the id {ids[is_taken].tolist()[0]!r}. "
                "To change a document, fit again."
            )
        if self.is_analyzed and not all(isinstance(text, str) for text in texts):
            raise TypeError("The documents so far are plain text, so add strings, and not tokens")
        new = copy.copy(self)
        new.ids, new.number_of = self.ids.append(ids), dict(self.number_of)
        words, starts = new._read(ids, texts)
        new.words = np.append(self.words, words)
        new.starts = np.append(self.starts, self.starts[-1] + starts[1:])
        old, n_words = self.counts, len(new.number_of)
        widened = csr_array((old.data, old.indices, old.indptr), (len(self.ids), n_words))
        new.counts = vstack([widened, counted(words, starts, n_words)], "csr")
        return new

    def _read(self, ids: pd.Index, texts: list[Any]) -> tuple[Any, Any]:
        """The `words` and `starts` of these documents. Their new words get the next numbers."""
        documents, analyzer = [], Analyzer()
        for name, text in zip(ids, progress(texts, "Indexing"), strict=True):
            if not self.is_analyzed:
                documents.append(tokenize(text) if isinstance(text, str) else text)
            elif ids.name == "path" or is_file_name(name):
                documents.append(analyzer.terms(f"{words_of_path(str(name))} {text}"))
            else:
                documents.append(analyzer.terms(text))
        starts = np.cumsum([0, *map(len, documents)])
        numbers = defaultdict(count(len(self.number_of)).__next__, self.number_of)
        words = np.fromiter(map(numbers.__getitem__, chain(*documents)), np.int32, starts[-1])
        self.number_of = dict(numbers)
        return words, starts

    def terms(self, query: Text) -> Sequence[Token]:
        """The query in the form that the documents have."""
        if not self.is_analyzed:
            return tokenize(query) if isinstance(query, str) else query
        analyzer = Analyzer()
        if isinstance(query, str):
            return analyzer.terms(query)
        terms: list[Token] = []
        for token in query:  # a token such as "cats" is in no list of stems
            terms += [token] if token in self.number_of else analyzer.terms(str(token))
        return terms

    def known(self, query: Text) -> list[int]:
        return [self.number_of[word] for word in self.terms(query) if word in self.number_of]

    def bags(self, queries: list[Text]) -> csr_array:
        """A row of counts for each query."""
        known = [self.known(query) for query in queries]
        words = np.fromiter(chain(*known), np.int32)
        return counted(words, np.cumsum([0, *map(len, known)]), len(self.number_of))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Index)
            and self.is_analyzed == other.is_analyzed
            and self.ids.equals(other.ids)
            and self.number_of == other.number_of
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.words, other.words)
        )


def counted(words: Any, starts: Any, n_words: int) -> csr_array:
    """A bag of words. Converting to CSC sorts the entries quickly, so repeats are easy to add."""
    ones = np.ones(len(words), np.int32)
    by_word = csr_array((ones, words, starts.astype(np.int32)), (len(starts) - 1, n_words)).tocsc()
    by_word.sum_duplicates()
    return by_word.tocsr()
