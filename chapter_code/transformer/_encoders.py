"""The two uses of a transformer in search: a vector for one text, and a score for a pair."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from .._core.types import Matrix, Vector
from ..features._documents import each_text
from ._batches import pooled
from ._bert import Bert, Input
from ._files import (
    CONFIG,
    MODULES,
    POOLING,
    TOKENIZER,
    WEIGHTS,
    WINDOW,
    local_copy,
    model_folder,
    read_json,
)
from ._linear import Linear
from ._passages import passages_of

LIMITS = "tokenizer_config.json"
REMEMBERED = 5000  # vectors; with their pieces, at most 20 MB for the default model


class Pretrained:
    """A model that is loaded at its first use. A pickle of it holds only its name."""

    FILES: tuple[str, ...]

    def __init__(self, name: str | Path) -> None:
        copy = local_copy(name, self.FILES)
        is_folder = copy == Path(name).expanduser().resolve()
        self._name = str(copy if is_folder else name)  # so that it is found from anywhere

    @property
    def name(self) -> str:
        return self._name

    @property
    def is_downloaded(self) -> bool:
        """Whether the model can be used with no network."""
        return local_copy(self.name, self.FILES) is not None

    @cached_property
    def folder(self) -> Path:
        """Where the model's files are. They are downloaded first, if need be."""
        return model_folder(self.name, self.FILES)

    @cached_property
    def window(self) -> int:
        """The most word pieces that the model reads at once, with [CLS] and [SEP]."""
        most = read_json(self.folder / CONFIG)["max_position_embeddings"]
        stated = self._settings(WINDOW).get("max_seq_length")
        return int(min(most, stated or self._settings(LIMITS).get("model_max_length") or most))

    def word_pieces(self, text: str) -> list[str]:
        """All the pieces of a text, between [CLS] and [SEP]."""
        pieces = self._model.pieces
        numbers = [pieces.first, *pieces.of_text(_string("text", text)), pieces.last]
        return [pieces.piece_of[number] for number in numbers]

    @cached_property
    def _model(self) -> Bert:
        return Bert(self.folder)

    def _settings(self, file: str) -> Any:
        return read_json(self.folder / file) if (self.folder / file).is_file() else {}

    def __getstate__(self) -> dict[str, str]:
        return {"_name": self._name}

    def __sklearn_clone__(self) -> Self:
        return self  # it never changes

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


class SentenceEncoder(Pretrained):
    """Turn texts into vectors, whose dot products say how alike their meanings are.

    Give one to `SearchEngine` as its `encoder`, to search by meaning.

    Parameters
    ----------
    name
        A BERT model with weights in safetensors: its name on the Hugging Face hub, or a folder.
        The default reads English, is a download of 90 MB, and has the Apache 2.0 licence.

    References
    ----------
    Reimers and Gurevych, "Sentence-BERT: sentence embeddings using Siamese BERT-networks" (2019).
    """

    FILES = (CONFIG, MODULES, WINDOW, POOLING, TOKENIZER, LIMITS, WEIGHTS)

    def __init__(self, name: str | Path = "sentence-transformers/all-MiniLM-L6-v2") -> None:
        super().__init__(name)

    @cached_property
    def _recent(self) -> dict[tuple[int, ...], Vector]:
        """The vectors of the latest texts, by their pieces, with the oldest first."""
        return {}

    def encode(self, texts: Iterable[str]) -> Matrix:
        """A row for each text, as the published model gives it. The default's have length 1.

        Only the first `window` pieces of a text are read. For all of it, encode its `passages`.
        An encoder remembers its last 5,000 texts, so it is quick to encode one of them again.
        """
        texts = _strings(texts)
        (pooling, is_scaled), pieces = self._recipe, self._model.pieces
        cut, known = [tuple(pieces.of_text(text, self.window - 2)) for text in texts], self._recent
        # Each is looked up once, since another thread may drop it while the model runs.
        found = {numbers: vector for numbers in cut if (vector := known.get(numbers)) is not None}
        new = [numbers for numbers in dict.fromkeys(cut) if numbers not in found]
        inputs = [Input([pieces.first, *numbers, pieces.last], self.window) for numbers in new]
        found.update(zip(new, pooled(self._model, inputs, pooling, "Encoding"), strict=True))
        vectors = np.empty((len(cut), self._model.width), np.float32)
        for row, numbers in enumerate(cut):
            vectors[row] = found[numbers]
        for numbers, vector in zip(cut[-REMEMBERED:], vectors[-REMEMBERED:], strict=True):
            known.pop(numbers, None)  # so that it moves to the end
            known[numbers] = vector.copy()
        for numbers in list(islice(known, max(0, len(known) - REMEMBERED))):
            known.pop(numbers, None)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True) if is_scaled else vectors

    def passages(self, text: str) -> list[str]:
        """The text itself, if it fits the window. Otherwise parts of it, which fill half the window
        each, overlap by a quarter, and together leave out nothing."""
        return passages_of(_string("text", text), self._model.pieces, self.window - 2)

    @cached_property
    def _recipe(self) -> tuple[str, bool]:
        """How the pieces' vectors are pooled, and whether the result is scaled to length 1."""
        if _has_classifier(self.folder):
            raise ValueError(f"{self.name} gives scores, and not vectors. Try CrossEncoder.")
        steps = [module["type"].rpartition(".")[2] for module in self._settings(MODULES)]
        if unknown := [s for s in steps if s not in ("Transformer", "Pooling", "Normalize")]:
            raise ValueError(f"{self.name} has a {unknown[0]} module, which cannot be run here")
        if steps and not self._settings(POOLING):
            raise FileNotFoundError(f"{self.folder} has no {POOLING}")
        # Sentence Transformers has two ways to write this: a name, or a flag for each kind.
        settings = self._settings(POOLING)
        flags = [key for key in settings if key.startswith("pooling_mode_") and settings[key]]
        pooling = settings.get("pooling_mode") or " and ".join(flags) or "mean"
        known = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
        if (pooling := known.get(str(pooling), pooling)) not in ("mean", "cls"):
            raise ValueError(f"{self.name} pools by {pooling}; only mean and cls can be run here")
        return pooling, not steps or "Normalize" in steps


class CrossEncoder(Pretrained):
    """Read a query and a text together, and say how well the text answers it.

    Nothing can be worked out in advance, so use it on a few candidates.

    Parameters
    ----------
    name
        A BERT model with one output and weights in safetensors: its name on the Hugging Face hub,
        or a folder. The default reads English, is a download of 90 MB, and has the Apache 2.0
        licence.

    References
    ----------
    Nogueira and Cho, "Passage re-ranking with BERT" (2019).
    """

    FILES = (CONFIG, TOKENIZER, LIMITS, WEIGHTS)

    def __init__(self, name: str | Path = "cross-encoder/ms-marco-MiniLM-L6-v2") -> None:
        super().__init__(name)

    def score(self, query: str, texts: Iterable[str]) -> Vector:
        """A logit for each text: the higher, the better.

        If a pair has more than `window` pieces, the longer of the two loses its end, as in the
        published model. To score all of a long text, take the best of its `passages`.
        """
        query, texts = _string("query", query), _strings(texts)
        (hidden, output), pieces, room = self._head, self._model.pieces, self.window - 3
        asked, inputs = pieces.of_text(query), []
        for answer in map(pieces.of_text, texts):
            # Each may have half the room, and whatever the other leaves.
            half = room // 2 + (room % 2 and len(asked) > len(answer))
            first = asked[: max(half, room - len(answer))]
            numbers = [pieces.first, *first, pieces.last, *answer[: room - len(first)], pieces.last]
            inputs.append(Input(numbers, len(first) + 2))
        vectors = pooled(self._model, inputs, "cls", "Scoring")
        return output(np.tanh(hidden(vectors)))[:, 0]

    def passages(self, text: str) -> list[str]:
        """The text itself, or overlapping parts of it, with room left for a query."""
        return passages_of(_string("text", text), self._model.pieces, self.window * 7 // 8)

    @cached_property
    def _head(self) -> tuple[Linear, Linear]:
        if not _has_classifier(self.folder):
            raise ValueError(f"{self.name} has no layer that scores a pair. Try SentenceEncoder.")
        if (n := len(self._settings(CONFIG).get("id2label") or [0])) != 1:
            raise ValueError(f"{self.name} has {n} outputs, and a reranker has one")
        weights, width = self._model.other_weights, self._model.width
        hidden = Linear(*weights.layer("pooler.dense", width, width))
        return hidden, Linear(*weights.layer("classifier", 1, width))


def _has_classifier(folder: Path) -> bool:
    architectures = read_json(folder / CONFIG).get("architectures") or []
    return "BertForSequenceClassification" in architectures


def _string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def _strings(texts: Iterable[str]) -> list[str]:
    try:
        return list(each_text(texts))
    except TypeError as error:
        raise TypeError(str(error).replace("documents", "texts")) from None
