"""Checks on a collection of documents. Each goes through it once, so a generator will do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .._core.progress import progress
from ._tokens import tokenize

Token = str | int  # a word, or a number from a BytePairEncoder
Documents = Iterable[str | Sequence[Token]]


def each_text(documents: Iterable[str]) -> Iterator[str]:
    """The documents, all of which must be strings."""
    for i, document in _numbered(documents):
        if not isinstance(document, str):
            raise TypeError(f"documents[{i}] must be a string, not {type(document).__name__}")
        yield document


def each_token_list(documents: Documents) -> Iterator[Sequence[Token]]:
    """The tokens of each document."""
    return (tokens_of(f"documents[{i}]", document) for i, document in _numbered(documents))


def tokens_of(name: str, document: Any) -> Sequence[Token]:
    """A string is tokenized, and a list is taken as it is."""
    if isinstance(document, np.ndarray):
        document = document.tolist()
    if isinstance(document, str):
        return tokenize(document)
    if not isinstance(document, list | tuple):
        kind = type(document).__name__
        raise TypeError(f"{name} must be a string or a list of tokens, not {kind}")
    check_tokens(name, document)
    return document


def check_tokens(name: str, tokens: Iterable[object]) -> None:
    """Refuse tokens that are neither strings nor whole numbers."""
    kinds = set(map(type, tokens))
    if wrong := [kind.__name__ for kind in kinds if not issubclass(kind, str | int | np.integer)]:
        raise TypeError(f"the tokens in {name} must be strings or whole numbers, not {min(wrong)}")


def _numbered(documents: Any) -> Iterator[tuple[int, Any]]:
    if isinstance(documents, str):
        raise TypeError("documents is a single string; put it in a list, as in [text]")
    if isinstance(documents, Mapping) or hasattr(documents, "columns"):
        raise TypeError(
            f"documents is a {type(documents).__name__}; pass just the texts, as a list or a column"
        )
    if isinstance(documents, bytes) or not isinstance(documents, Iterable):
        raise TypeError(f"documents must be a list of texts, not {type(documents).__name__}")
    return enumerate(progress(documents, "Reading documents"))
