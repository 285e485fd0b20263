"""How a document matches a query, in the ways that a sum over single words cannot tell."""

import numpy as np

from .._core.compiled import njit
from .._core.types import Indices, Matrix, Vector
from ._index import Index, Text

MATCHES = ["phrases", "nearness", "coverage", "rarest match"]
WINDOW = 10  # words


def matches_of(index: Index, idf: Vector, query: Text, documents: Indices) -> Matrix:
    """A row of MATCHES for each of these documents. The first three are sums of idf, as a share of
    the whole query's:

    phrases       of each two neighbours in the query that are neighbours in the document too
    nearness      of the query's different words in the document's best WINDOW
    coverage      of its different words anywhere in the document
    rarest match  the highest idf of a word that they share
    """
    numbers = np.array([index.number_of.get(term, -1) for term in index.terms(query)], np.int64)
    distinct = np.unique(numbers[numbers >= 0])
    if not len(distinct):
        return np.zeros((len(documents), len(MATCHES)))
    slot_of = np.full(len(idf), -1, np.int32)  # each word's place in `distinct`, if it has one
    slot_of[distinct] = np.arange(len(distinct))
    is_pair = (numbers[:-1] >= 0) & (numbers[1:] >= 0)
    firsts, seconds = (slot_of[side[is_pair]].astype(int) for side in (numbers[:-1], numbers[1:]))
    firsts, seconds = np.divmod(np.unique(firsts * len(distinct) + seconds), len(distinct))
    pair_starts = firsts.searchsorted(np.arange(len(distinct) + 1))
    table, worth = np.zeros((len(documents), len(MATCHES))), idf[distinct]
    _measure(index.words, index.starts, documents, slot_of, worth, pair_starts, seconds, table)
    table[:, :3] /= worth.sum()
    return table


@njit(cache=True)
def _measure(
    words: Indices,
    starts: Indices,
    documents: Indices,
    slot_of: Indices,
    idf: Vector,
    pair_starts: Indices,
    seconds: Indices,
    table: Matrix,
) -> None:
    """Fill each row of `table` with the sums of idf, and the rarest match."""
    for row, document in enumerate(documents):
        first, end = starts[document], starts[document + 1]
        # Where the document has a word of the query, and that word's slot
        places, slots, n = np.zeros(end - first, np.int64), np.zeros(end - first, np.int64), 0
        for place in range(first, end):
            places[n], slots[n] = place, slot_of[words[place]]
            n += slots[n] >= 0
        table[row, 0] = _phrases(places[:n], slots[:n], idf, pair_starts, seconds)
        table[row, 1] = _best_window(places[:n], slots[:n], idf)
        met = np.zeros(len(idf), np.int64)
        for slot in slots[:n]:
            table[row, 2] += idf[slot] * (met[slot] == 0)
            table[row, 3] = max(table[row, 3], idf[slot])
            met[slot] = 1


@njit(cache=True)
def _phrases(
    places: Indices, slots: Indices, idf: Vector, pair_starts: Indices, seconds: Indices
) -> float:
    """The idf of the query's pairs of neighbours that the document has too, each counted once. In
    the query, the word in slot a is followed by `seconds[pair_starts[a] : pair_starts[a + 1]]`."""
    met, total = np.zeros(len(seconds), np.int64), 0.0
    for n in range(1, len(places)):
        if places[n - 1] == places[n] - 1:
            before, slot = slots[n - 1], slots[n]
            for pair in range(pair_starts[before], pair_starts[before + 1]):
                if seconds[pair] == slot and not met[pair]:
                    met[pair] = 1
                    total += idf[before] + idf[slot]
    return total


@njit(cache=True)
def _best_window(places: Indices, slots: Indices, idf: Vector) -> float:
    """Slide a window along the matches, and give the most idf that its different words hold."""
    uses, oldest, in_window, best = np.zeros(len(idf), np.int64), 0, 0.0, 0.0
    for n, slot in enumerate(slots):
        while places[oldest] <= places[n] - WINDOW:
            leaving, oldest = slots[oldest], oldest + 1
            uses[leaving] -= 1
            in_window -= idf[leaving] * (uses[leaving] == 0)
        in_window += idf[slot] * (uses[slot] == 0)
        uses[slot] += 1
        best = max(best, in_window)
    return best
