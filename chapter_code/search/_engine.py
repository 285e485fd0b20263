"""BM25, the encoder and LambdaMART together, each used only where judgements show that it helps."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from .._core.threads import one_thread
from .._core.types import Indices, Seed, Vector
from .._core.validation import check_count
from ..ranking import LambdaMART
from ..transformer import SentenceEncoder
from ._bm25 import BM25
from ._candidates import FEATURES, Candidates, candidates_of, feedback
from ._encoder import ContrastiveEncoder
from ._index import Index, Text, ids_and_texts
from ._judging import check_same_type, judge_run, relevant_only
from ._matching import matches_of
from ._pretrained import PretrainedSearcher
from ._searcher import Searcher, best_first
from ._tf_idf import TfIdf

METHODS = ("bm25", "dense", "fused", "reranked")
# With fewer judged queries than this, one method may beat another by chance.
FEWEST_QUERIES, N_FOLDS = 30, 3


def chosen_method(ndcg: pd.DataFrame, usual: str = "bm25") -> str:
    """The usual method, unless another leads it by over two standard errors. Then the best one.

    Only leaving the safe choice needs proof. To ask for proof at each further step would throw
    away a gain that is made of two modest ones.
    """
    lead = ndcg.sub(ndcg[usual], axis=0)
    if (lead.mean() > 2 * lead.sem()).any():
        return str(lead.mean().round(9).idxmax())  # of a tie, the simpler
    return usual


class SearchEngine(Searcher):
    """Fuse BM25 with a learned encoder, and rerank the best documents by LambdaMART.

    By default it is BM25, until at least 30 judged queries show that more would help. It then takes
    the method that does best on them. `candidates` shows the features that the reranker reads.

    Given a pretrained `SentenceEncoder`, it starts from fusion instead, with BM25 at half weight,
    and finds a long document by its best passage. A pickle holds the documents' vectors and the
    model's name, but no weights.

    Parameters
    ----------
    method
        "auto", or else "bm25", "dense" (the encoder alone), "fused" or "reranked" to insist. The
        last needs judgements. It may be changed after `fit`, to any method that was trained.
    n_candidates
        How many documents the first stage passes on. A reranked list is no longer.
    bm25, encoder, ranker
        The settings of each part, as a model. An encoder that is already fitted to the same
        documents is used as it is.
    random_state
        For an encoder that has none of its own.

    Attributes
    ----------
    method_
        What "auto" stands for.
    validation_
        Each method's NDCG@10 on each judged query, if there were enough. For "reranked" it is
        cross-validated.
    ranker_
        The fitted LambdaMART, or None.

    Examples
    --------
    >>> engine = SearchEngine().fit(["cats purr", "dogs bark"])
    >>> engine.search("Do dogs purr or bark?")["document"].tolist()
    [1, 0]
    """

    def __init__(
        self,
        method: str = "auto",
        n_candidates: int = 100,
        bm25: BM25 | None = None,
        encoder: ContrastiveEncoder | SentenceEncoder | None = None,
        ranker: LambdaMART | None = None,
        random_state: Seed = None,
    ) -> None:
        self.method = method
        self.n_candidates = n_candidates
        self.bm25 = bm25
        self.encoder = encoder
        self.ranker = ranker
        self.random_state = random_state

    def fit(
        self, documents: Any, queries: Any = None, judgements: pd.DataFrame | None = None
    ) -> Self:
        """Index the documents. Given queries and their judgements, also learn to rerank.

        The documents are read as `BM25.fit` reads them. Only the judgements of these queries are
        used. A relevant document that is not in the collection counts as missed.
        """
        check_count("n_candidates", self.n_candidates)
        self._check_method()
        kind = _searcher_for(self.encoder)
        ids, texts = ids_and_texts("documents", documents)
        index = Index(ids, texts)
        judged, relevant = _judged(index, queries, judgements)
        if self.method == "reranked" and judged.empty:
            raise ValueError('method="reranked" needs queries, and judgements of them')
        is_enough = len(judged) >= FEWEST_QUERIES and self.method != "bm25"
        with self._fitting(index):
            self._bm25, self.method_ = clone(self.bm25 or BM25())._fit(index), kind._usual_method
            self._encoder = self.ranker_ = self.validation_ = None
            if is_enough or self._method() != "bm25":
                self._encoder = kind._for_engine(self.encoder, index, texts, self.random_state)
                self._tf_idf = TfIdf()._fit(index)
            if is_enough or self.method == "reranked":
                self._learn_to_rank(judged, relevant, validate=is_enough)
        return self

    def candidates(self, queries: Any) -> pd.DataFrame:
        """What the reranker sees: a row for each query and each of its candidates, in fused order.

        After the columns query and document come the features. An idf here is BM25's standard one.

        - fused, BM25, encoder, TF-IDF: scores, standardized over all the documents.
        - behind BM25's best: how far the document trails, in the same units.
        - document length, query length: in tokens.
        - phrases: the idf of both words of each pair that stands side by side in both texts.
        - nearness: the idf of the query's words in the document's best ten tokens in a row.
        - coverage: the idf of all the words that they share. This and the last two are shares of
          the whole query's idf, and count each word or pair once.
        - rarest match: the highest idf of a shared word.
        - feedback: the document's mean cosine with the first five candidates.
        """
        check_is_fitted(self, "ids_")
        check_count("n_candidates", self.n_candidates)
        if self._encoder is None:
            raise ValueError('This engine is BM25 alone. For candidates, fit with method="fused".')
        with one_thread():
            return self._table(*ids_and_texts("queries", queries)).infer_objects()

    def _with_texts(self, index: Index, texts: list[Text]) -> Self:
        engine = self._extended(index)
        if self._encoder is not None:
            engine._encoder = self._encoder._with_texts(index, texts)
        return engine

    def _learn_more(self, index: Index) -> None:
        self._bm25 = self._bm25._extended(index)
        if self._encoder is not None:
            self._tf_idf = self._tf_idf._extended(index)

    def _passage(self, query: str, text: str, width: int) -> list[tuple[str, bool]]:
        is_by_meaning = self._encoder is not None and self._method() != "bm25"
        model: Any = self._encoder if is_by_meaning and len(text) > width else self._bm25
        return model._passage(query, text, width)

    def _method(self) -> str:
        self._check_method()
        return self.method_ if self.method == "auto" else self.method

    def _check_method(self) -> None:
        if self.method not in ("auto", *METHODS):
            raise ValueError(f"method must be auto, {', '.join(METHODS)}, not {self.method!r}")

    def _candidates(self, queries: list[Text], n: int) -> list[Candidates]:
        models: Any = self._bm25, self._encoder, self._tf_idf
        bm25, encoder, tf_idf = (model._scores(queries) for model in models)
        lengths = np.diff(self._index.starts)
        sizes = [len(self._index.terms(query)) for query in queries]
        return candidates_of(bm25, encoder, tf_idf, lengths, sizes, n, models[1]._bm25_weight)

    def _described(self, queries: list[Text]) -> list[Candidates]:
        """The candidates of each query, with all the FEATURES."""
        encoder: Any = self._encoder
        described, idf = [], self._bm25._standard_idf()
        for query, found in zip(queries, self._candidates(queries, self.n_candidates), strict=True):
            matches = matches_of(self._index, idf, query, found.documents)
            more = np.column_stack([matches, feedback(encoder.vectors_[found.documents])])
            described.append(found._replace(features=np.hstack([found.features, more.round(6)])))
        return described

    def _table(self, ids: pd.Index, queries: list[Text]) -> pd.DataFrame:
        found = [c for part in self._parts(queries) for c in self._described(part)]
        features = np.vstack([np.empty((0, len(FEATURES))), *(c.features for c in found)])
        pairs = self._run(ids, [c.documents for c in found])
        return pairs.join(pd.DataFrame(features, columns=FEATURES))

    def _learn_to_rank(self, queries: pd.Series, relevant: pd.DataFrame, validate: bool) -> None:
        table = self._table(queries.index, queries.tolist())
        pairs, X = table[["query", "document"]], table[FEATURES].to_numpy()
        y = pairs.merge(relevant, "left")["grade"].fillna(0).to_numpy(float)
        qid = queries.index.get_indexer(pairs["query"])

        def fitted(rows: Any) -> Any:
            """None if there is nothing to learn, as when no query's candidates differ in grade."""
            if not pd.Series(y[rows]).groupby(qid[rows]).nunique().gt(1).any():
                return None
            if self.ranker is not None:
                return clone(self.ranker).fit(X[rows], y[rows], qid[rows])
            min_rows = 100 if len(y[rows]) >= 1000 else None
            small = LambdaMART(n_trees=50, n_leaves=4, learning_rate=0.1, min_rows=min_rows)
            try:
                return small.fit(X[rows], y[rows], qid[rows])
            except ValueError:  # no feature tells the candidates apart, as with copies of one text
                return None

        self.ranker_ = fitted(slice(None))
        if not validate:
            return
        scores = np.zeros(len(y))
        for held in (qid % N_FOLDS == fold for fold in range(N_FOLDS)):
            if held.any() and (ranker := fitted(~held)) is not None:
                scores[held] = ranker.predict(X[held])
        # Eleven, as `judge_run` may leave out a document that has the query's id.
        alone: dict[str, Any] = {"bm25": self._bm25, "dense": self._encoder}
        runs = {}
        for name in alone["dense"]._methods_alone:
            parts = self._parts(queries.tolist())
            lists = [best for part in parts for best, _ in alone[name]._best(part, 11)]
            runs[name] = self._run(queries.index, lists)
        runs["fused"] = pairs
        runs["reranked"] = pairs.iloc[np.argsort(-scores.round(9), kind="stable")]
        ndcg = pd.DataFrame({name: judge_run(run, relevant)["NDCG"] for name, run in runs.items()})
        self.validation_, self.method_ = ndcg, chosen_method(ndcg, self.method_)

    def _run(self, queries: pd.Index, lists: list[Indices]) -> pd.DataFrame:
        documents = self._index.ids[np.concatenate([np.arange(0), *lists])]
        return pd.DataFrame(
            {"query": queries.repeat(list(map(len, lists))), "document": documents}, dtype=object
        )

    def _best(self, queries: list[Text], n: int) -> list[tuple[Indices, Vector]]:
        method = self._method()
        if method == "bm25":
            return self._bm25._best(queries, n)
        if self._encoder is None or (method == "reranked" and self.ranker_ is None):
            raise ValueError(
                f"This engine has had nothing from which to learn the method {method!r}"
            )
        if method == "dense":
            return self._encoder._best(queries, n)
        found = self._candidates(queries, n) if method == "fused" else self._described(queries)
        X = np.vstack([c.features for c in found])
        scores = X[:, FEATURES.index("fused")]
        if self.ranker_ and method == "reranked" and len(X):
            scores = self.ranker_.predict(X[:, : self.ranker_.n_features_in_])
        results = []
        for c, own in zip(
            found, np.split(scores, np.cumsum([len(c.documents) for c in found])), strict=False
        ):
            order = best_first(own, n, floor=-np.inf)  # a tie keeps the fused order
            results.append((c.documents[order], own[order]))
        return results


def _searcher_for(encoder: object) -> type[ContrastiveEncoder | PretrainedSearcher]:
    """The class that searches by this encoder's vectors, and says how an engine should use them."""
    if isinstance(encoder, SentenceEncoder):
        return PretrainedSearcher
    if isinstance(encoder, ContrastiveEncoder | None):
        return ContrastiveEncoder
    raise TypeError(
        f"encoder must be a ContrastiveEncoder or a SentenceEncoder, not {type(encoder).__name__}"
    )


def _judged(index: Index, queries: Any, judgements: Any) -> tuple[pd.Series, pd.DataFrame]:
    """The queries that have a relevant document in the index, and their relevant documents."""
    nothing = pd.Series(), pd.DataFrame()
    if judgements is None or (isinstance(judgements, pd.DataFrame) and judgements.empty):
        return nothing
    if queries is None:
        raise ValueError("judgements need queries: the text of each query, by its id")
    ids, texts = ids_and_texts("queries", queries)
    if "grade" in judgements and (judgements["grade"] == 0).all():
        return nothing
    relevant = relevant_only(judgements)
    for column, known in {"query": ids, "document": index.ids}.items():
        if len(known) and not relevant[column].isin(known).any():
            theirs, ours = relevant[column].iloc[0], known.tolist()[0]
            raise ValueError(
                f"No judged {column}, such as {theirs!r}, has an id like the given {ours!r}"
            )
        check_same_type(column, known, relevant[column], "collection")
    can_be_answered = ids.isin(relevant["query"][relevant["document"].isin(index.ids)])
    judged = pd.Series(texts, ids, dtype=object)[can_be_answered]
    return judged, relevant[relevant["query"].isin(judged.index)]
