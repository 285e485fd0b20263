"""Documents as rows of word counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from .._core.validation import check_count
from ._documents import Documents, Token, check_tokens, each_token_list


def build_vocabulary(documents: Documents, max_words: int | None = None) -> list[Token]:
    """The commonest words, in alphabetical order. A tie goes to the word that sorts first.

    Parameters
    ----------
    documents
        The training documents. Each is a string, which `tokenize` cuts up, or a list of tokens.
    max_words
        How many to keep; all by default. "Alphabetical" is Python's order, by code point.

    Examples
    --------
    >>> build_vocabulary(["The cat sat on the mat", "The dog lay on the rug"], max_words=5)
    ['cat', 'dog', 'lay', 'on', 'the']
    """
    if max_words is not None:
        check_count("max_words", max_words)
    totals = Counter(chain.from_iterable(each_token_list(documents)))
    _check_sortable(totals)
    commonest_first = sorted(totals, key=lambda word: (-totals[word], word))
    return sorted(commonest_first[:max_words])


def bag_of_words(
    documents: Documents, vocabulary: Iterable[Token] | Mapping[Token, int]
) -> csr_array:
    """A sparse matrix of counts, with a row for each document and a column for each word.

    Parameters
    ----------
    documents
        Strings, or lists of tokens. A word outside the vocabulary is left out.
    vocabulary
        The words in the order of their columns, or a dict from each word to its column.

    Examples
    --------
    >>> bag_of_words(["The cat saw the bird", ["dog"]], ["cat", "dog", "the"]).toarray()
    array([[1, 0, 2],
           [0, 1, 0]])
    """
    column_of = _columns(vocabulary)
    counts: list[int] = []
    columns: list[int] = []
    row_starts = [0]
    for tokens in each_token_list(documents):
        row = Counter(column_of[word] for word in tokens if word in column_of)
        counts += row.values()
        columns += row.keys()
        row_starts.append(len(columns))
    return _sparse(counts, columns, row_starts, n_columns=len(column_of))


def _check_sortable(totals: Counter[Token]) -> None:
    if not totals:
        raise ValueError("documents hold no words to build a vocabulary from")
    if len({isinstance(word, str) for word in totals}) > 1:
        raise TypeError("documents mix words with token numbers; use one kind of token")


def _columns(vocabulary: Iterable[Token] | Mapping[Token, int]) -> dict[Token, int]:
    if isinstance(vocabulary, str | bytes | Set) or not isinstance(vocabulary, Iterable):
        raise TypeError(
            f"vocabulary must be a list of words in the order of their columns, "
            f"not {type(vocabulary).__name__}"
        )
    words = list(vocabulary)
    check_tokens("vocabulary", words)
    if not words:
        raise ValueError("vocabulary is empty")
    if isinstance(vocabulary, Mapping):
        if set(vocabulary.values()) != set(range(len(words))):
            raise ValueError(f"vocabulary must use each column from 0 to {len(words) - 1} once")
        return dict(vocabulary)
    if repeated := [word for word, n in Counter(words).items() if n > 1]:
        raise ValueError(f"vocabulary holds {repeated[0]!r} more than once")
    return {word: column for column, word in enumerate(words)}


def _sparse(counts: list[int], columns: list[int], starts: list[int], n_columns: int) -> csr_array:
    # Several of scikit-learn's models refuse 64-bit indices.
    index = np.int32 if len(columns) < 2**31 else np.int64
    parts = np.array(counts, np.int64), np.array(columns, index), np.array(starts, index)
    matrix = csr_array(parts, shape=(len(starts) - 1, n_columns))
    matrix.sort_indices()
    return matrix
