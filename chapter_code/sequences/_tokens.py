"""Checking sequences, and numbering their tokens."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

import numpy as np

from .._core.types import Indices
from .._core.validation import check_same_length
from ..features._documents import Token, check_tokens

BLANK, END = 0, 1  # padding; and what follows the last token
UNKNOWN = "<unk>"  # stands for any rare token
LONGEST = 100

Sequences = list[list[Token]]


def as_sequences(name: str, sequences: Any) -> Sequences:
    is_table = isinstance(sequences, Mapping | Set) or hasattr(sequences, "columns")
    if isinstance(sequences, str | bytes) or is_table or not isinstance(sequences, Iterable):
        raise TypeError(f"{name} must be a list of sequences, not a {type(sequences).__name__}")
    sequences = list(sequences)
    if set(map(type, sequences)) <= {list, tuple}:
        with suppress(TypeError):  # the slower way below then names the sequence at fault
            check_tokens(name, chain.from_iterable(sequences))
            return list(map(list, sequences))
    return [as_sequence(f"{name}[{n}]", sequence) for n, sequence in enumerate(sequences)]


def as_sequence(name: str, sequence: Any) -> list[Token]:
    if isinstance(sequence, np.ndarray):
        sequence = sequence.tolist()
    if isinstance(sequence, str):
        sequence = unicodedata.normalize("NFC", sequence)
    elif isinstance(sequence, list | tuple):
        check_tokens(name, sequence)
    else:
        raise TypeError(f"{name} must be a string or a list of tokens, not {sequence!r:.40}")
    return list(sequence)


def as_pairs(sources: Any, targets: Any) -> tuple[Sequences, Sequences]:
    given, wanted = as_sequences("sources", sources), as_sequences("targets", targets)
    check_same_length(sources=given, targets=wanted)
    if not given:
        raise ValueError("sources is empty; at least one pair is needed")
    return given, wanted


def check_lengths(name: str, sequences: Sequences) -> None:
    for n, sequence in enumerate(sequences):
        if len(sequence) > LONGEST:
            raise ValueError(
                f"{name}[{n}] has {len(sequence):,} tokens, past the limit of {LONGEST}"
            )


class Alphabet:
    """The tokens of one side, numbered from 2 in the order of their first use.

    If there are more than `most`, only the commonest are kept, and UNKNOWN stands for the rest.
    """

    unknown: int | None = None  # the number of UNKNOWN, if any token was rare

    def __init__(self, sequences: Sequences, most: int | None = None) -> None:
        counts = Counter(chain.from_iterable(sequences))
        common = dict(counts.most_common(most))  # of a tie, the first to be used
        known = [token for token in counts if token in common]
        self.n_rare = len(counts) - len(known)
        if self.n_rare:
            known = [*(token for token in known if token != UNKNOWN), UNKNOWN]
            self.unknown = len(known) + 1
        self.longest = max(map(len, sequences))
        self.tokens: list[Token] = ["<blank>", "<end>", *known]
        self.number_of = {token: number for number, token in enumerate(known, start=2)}

    def numbered(self, sequences: Sequences, stranger: int | None = None) -> Indices:
        """A row for each sequence: its numbers, END, and BLANKs. Any other token counts as UNKNOWN.
        If training never needed that, it gets the number `stranger`, or else is left out."""
        if self.unknown is not None:
            stranger = self.unknown
        sizes = np.fromiter(map(len, sequences), int, len(sequences))
        tokens, missing = chain.from_iterable(sequences), -1 if stranger is None else stranger
        numbers = np.fromiter(map(self.number_of.get, tokens, repeat(missing)), int, sizes.sum())
        row_of = np.arange(len(sizes)).repeat(sizes)
        n_kept = np.bincount(row_of[numbers >= 0], minlength=len(sizes))[:, None]
        places = np.arange(sizes.max(initial=0) + 1)
        rows = np.where(places == n_kept, END, BLANK)
        rows[places < n_kept] = numbers[numbers >= 0]
        return rows

    def spelled(self, row: Iterable[int]) -> list[Token]:
        """The tokens of a row, up to its END."""
        numbers = [*row, END]
        return [self.tokens[number] for number in numbers[: numbers.index(END)] if number != BLANK]


def trimmed(rows: Indices) -> Indices:
    """Without the columns that are padding in every row."""
    return rows[:, : (rows != BLANK).sum(axis=1).max()]


def shifted(rows: Indices, by: int) -> Indices:
    """In each place, the token that stands `by` places later, or BLANK."""
    margin, width = abs(by), rows.shape[1]
    wider = np.full((len(rows), width + 2 * margin), BLANK)
    wider[:, margin : margin + width] = rows
    return wider[:, margin + by : margin + by + width]
