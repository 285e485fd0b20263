"""Vectors for queries and documents, learned without labels by contrastive learning."""

import copy
from collections.abc import Iterator
from typing import Any, Self

import autograd.numpy as np
from numpy.random import Generator, default_rng
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from .._core.interrupts import interruptible
from .._core.types import Indices, Matrix, Seed, Vector, Weights
from .._core.validation import check_count, check_positive, check_same_length
from ..features import idf, tf_idf
from ..networks import shuffled_rows, train
from ..networks._primitives import sparse_times
from ._index import Index, Text, counted, ids_and_texts
from ._searcher import Searcher, check_idf_power

SPAN = (8, 25)  # the fewest and the most words of a made-up query


def tower(rows: csr_array, table: Any) -> Any:
    """Each text's bag of embeddings, scaled to length 1."""
    vectors = sparse_times(rows, table)
    return vectors / np.sqrt(np.sum(vectors**2, axis=1, keepdims=True) + 1e-12)


def info_nce(weights: Weights, spans: csr_array, rests: csr_array, temperature: float) -> Any:
    """The NLL of each span's own document, among all those in the batch."""
    queries, documents = tower(spans, weights[0]), tower(rests, weights[0])
    logits = (queries / temperature) @ documents.T  # cosines are at most 1, so `exp` is safe
    own = np.sum(queries * documents, axis=1) / temperature
    return np.mean(np.log(np.sum(np.exp(logits), axis=1)) - own)


def cut_spans(index: Index, rows: Indices, rng: Generator) -> csr_array:
    """The counts of a random run of words from each of these documents: at most half of it."""
    lengths = np.diff(index.starts)[rows]
    sizes = np.minimum(rng.integers(*SPAN, len(rows), endpoint=True), lengths // 2)
    firsts = index.starts[rows] + rng.integers(lengths - sizes + 1)
    words = [index.words[first : first + size] for first, size in zip(firsts, sizes, strict=True)]
    return counted(np.concatenate(words), np.cumsum([0, *sizes]), len(index.number_of))


class ContrastiveEncoder(Searcher):
    """Score a document by the cosine between its vector and the query's.

    Both towers share one table of word embeddings. It starts as LSA's, and learns to match a span
    of a document with the rest of it, against the other documents of a batch.

    Parameters
    ----------
    dim
        The length of a vector. A collection with fewer documents or words gets shorter ones.
    n_epochs, batch_size, learning_rate
        Passes over the documents, and the settings of Adam. With 0 epochs, this is LSA.
    temperature
        The cosines are divided by it to give logits. It is at least 0.01.
    max_words
        Only the words in the most documents have embeddings. Each `add` may bring as many more.
    random_state
        Draws the spans and the batches.
    idf_power
        Each word's idf is raised to it, so above 1 it stresses rare words. It is at most 10.

    Attributes
    ----------
    vectors_
        A row for each document.
    embeddings_
        A row for each column of `bags`.
    loss_curve_
        The loss at each step.

    References
    ----------
    van den Oord, Li and Vinyals, "Representation learning with contrastive predictive coding"
    (2018). Lee, Chang and Toutanova, "Latent retrieval for weakly supervised open domain question
    answering" (2019).
    """

    # An engine with this encoder starts from BM25, and does not try the encoder alone.
    _usual_method, _methods_alone = "bm25", ("bm25",)
    _bm25_weight = 1.0  # in fusion

    def __init__(
        self,
        dim: int = 128,
        n_epochs: int = 10,
        batch_size: int = 1024,
        learning_rate: float = 0.004,
        temperature: float = 0.1,
        max_words: int = 20_000,
        random_state: Seed = None,
        idf_power: float = 1,
    ) -> None:
        self.dim = dim
        self.n_epochs = n_epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.temperature = temperature
        self.max_words = max_words
        self.random_state = random_state
        self.idf_power = idf_power

    @property
    def embeddings_(self) -> Matrix:
        check_is_fitted(self, "ids_")
        return self._table

    def bags(self, texts: Any) -> csr_array:
        """What a tower reads: a sparse row of TF-IDF for each text. A text's vector is its row
        times `embeddings_`, scaled to length 1."""
        return self._bags("texts", texts)

    def loss(self, queries: Any, documents: Any) -> float:
        """InfoNCE for one batch of texts, in which each query's answer is the document at its own
        position."""
        asked, answers = self._bags("queries", queries), self._bags("documents", documents)
        check_same_length(queries=range(asked.shape[0]), documents=range(answers.shape[0]))
        if not asked.shape[0]:
            raise ValueError("queries is empty; at least one pair is needed")
        return float(info_nce([self._table], asked, answers, self.temperature))

    @classmethod
    def _for_engine(cls, given: Any, index: Index, texts: list[Text], seed: Seed) -> Self:
        """A fitted encoder with the given one's settings. One that knows this index is reused."""
        model: Self = given or cls()
        if hasattr(model, "ids_") and model._index == index:
            return copy.copy(model)
        seed = seed if model.random_state is None else model.random_state
        return clone(model).set_params(random_state=seed)._fit(index)

    def _bags(self, name: str, texts: Any) -> csr_array:
        check_is_fitted(self, "ids_")
        return self._weighted(self._index.bags(ids_and_texts(name, texts)[1]))

    def _learn(self, index: Index) -> None:
        for name in ("dim", "batch_size", "max_words"):
            check_count(name, getattr(self, name))
        check_count("n_epochs", self.n_epochs, least=0)
        check_positive("temperature", self.temperature)
        if self.temperature < 0.01:
            raise ValueError(f"temperature must be at least 0.01, not {self.temperature}")
        check_idf_power(self.idf_power)
        rng, weight = default_rng(self.random_state), idf(index.counts)
        self._columns = _commonest(weight, self.max_words)
        self._idf, n = weight[self._columns] ** self.idf_power, len(index.ids)
        documents = self._weighted(index.counts)
        weights = [interruptible(_lsa, documents, self.dim)]

        def batches() -> Iterator[tuple[csr_array, csr_array, float]]:
            for rows in shuffled_rows(n, self.batch_size, rng):
                spans = cut_spans(index, rows, rng)
                rests = index.counts[rows] - spans
                yield self._weighted(spans), self._weighted(rests), self.temperature

        n_steps, self.loss_curve_ = self.n_epochs * -(-n // self.batch_size), []
        if n_steps:
            self.loss_curve_ = train(
                info_nce, weights, batches(), n_steps, self.learning_rate, "Encoder"
            )
        self._table, self.vectors_ = weights[0], tower(documents, weights[0])

    def _learn_more(self, index: Index) -> None:
        """Nothing is trained. A document gets its vector from the words that have embeddings, and
        a word that is new points where its documents do."""
        n_documents, n_words = self._index.counts.shape
        counts, weight = index.counts[n_documents:], idf(index.counts)
        vectors = tower(self._weighted(counts), self._table)
        is_strange = ~vectors.any(axis=1)  # it has only new words, so it gets a random direction
        random = default_rng(n_documents).normal(size=vectors[is_strange].shape)
        vectors[is_strange] = random / np.linalg.norm(random, axis=1, keepdims=True)
        new = n_words + _commonest(weight[n_words:], self.max_words)
        length = np.median(np.linalg.norm(self._table, axis=1))
        self._table = np.vstack([self._table, length * tower(counts[:, new].T, vectors)])
        self._columns = np.concatenate([self._columns, new])
        self._idf = np.concatenate([self._idf, weight[new] ** self.idf_power])
        self.vectors_ = np.vstack([self.vectors_, tower(self._weighted(counts), self._table)])

    def _weighted(self, counts: csr_array) -> csr_array:
        return tf_idf(counts[:, self._columns], self._idf, sublinear=True)

    def _scores(self, queries: list[Text]) -> Matrix:
        cosines = tower(self._weighted(self._index.bags(queries)), self._table) @ self.vectors_.T
        # A cosine that is above 0 only by rounding error must not count as a match.
        return np.where(np.abs(cosines) < 1e-9, 0, cosines)


def _commonest(idf: Vector, n: int) -> Indices:
    return np.sort(np.argsort(idf.round(9), kind="stable")[:n])


def _lsa(rows: csr_array, dim: int) -> Matrix:
    """A vector for each word, from the strongest patterns. Its entries are about 0.01 in any
    collection, so one learning rate suits all."""
    _, strengths, Vt = randomized_svd(rows, min(dim, *rows.shape), n_iter=3, random_state=0)
    table = np.ascontiguousarray(Vt[strengths > 1e-6 * strengths[0]].T)
    return table * 0.01 * np.sqrt(len(table))
