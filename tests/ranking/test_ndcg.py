import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import dcg_score, ndcg_score

from chapter_code.ranking import dcg_at_k, mean_ndcg, ndcg_at_k

documents = st.lists(st.tuples(st.integers(0, 4), st.integers(-2, 2)), min_size=2, max_size=9)
queries = st.lists(documents.filter(lambda d: any(g for g, _ in d)), min_size=1, max_size=4)


@pytest.mark.parametrize(
    ("grades", "linear", "exponential"),
    [
        ([1, 3, 0, 2, 3], 0.490903, 0.419348),
        ([3, 1, 0, 2, 3], 0.616165, 0.590789),
        ([3, 3, 2, 1, 0], 1, 1),
    ],
)
def test_the_syllabus(grades, linear, exponential):
    assert ndcg_at_k(grades, 3) == pytest.approx(linear, abs=1e-6)
    assert ndcg_at_k(grades, 3, "exponential") == pytest.approx(exponential, abs=1e-6)


def test_the_gain_can_reverse_a_verdict():
    orders = [2, 3, 2, 0], [3, 0, 2, 2]
    for gain, expected in {"linear": [0.9299, 0.9239], "exponential": [0.8580, 0.9422]}.items():
        assert [ndcg_at_k(order, 4, gain) for order in orders] == pytest.approx(expected, abs=5e-5)


@given(documents, st.integers(1, 12))
def test_one_list_agrees_with_scikit_learn(documents, k):
    grades, falling = [g for g, _ in documents], -np.arange(len(documents))
    assert dcg_at_k(grades, k) == pytest.approx(dcg_score([grades], [falling], k=k))
    assert ndcg_at_k(grades, k) == pytest.approx(ndcg_score([grades], [falling], k=k))


@given(queries, st.integers(1, 12), st.sampled_from(["linear", "exponential"]), st.randoms())
def test_shuffled_queries_with_ties_agree_with_scikit_learn(queries, k, gain, random):
    worth = (lambda g: g) if gain == "linear" else (lambda g: 2**g - 1)
    each = [ndcg_score([[worth(g) for g, _ in d]], [[s for _, s in d]], k=k) for d in queries]
    rows = [(g, s, f"q{q}") for q, d in enumerate(queries) for g, s in d]
    random.shuffle(rows)
    assert mean_ndcg(*zip(*rows, strict=True), k, gain) == pytest.approx(np.mean(each))


def test_nists_expected_scores(shared_data):
    def read(name, columns):
        return pd.read_csv(shared_data / "trec_eval" / name, sep=r"\s+", names=columns.split())

    run = read("results.test", "qid _ doc rank score tag")
    run = run.sort_values(["score", "doc"], ascending=False)  # how trec_eval breaks ties
    run["score"] = -np.arange(len(run), dtype=float)
    rows = run.merge(read("qrels.test", "qid _ doc grade"), "outer", ["qid", "doc"])
    rows = rows.fillna({"grade": 0, "score": -np.inf})  # what the run missed comes last
    expected = read("out.test.a", "measure queries value").set_index("measure")["value"]
    for k in (5, 10, 15, 20, 30, 100, 200):
        ours = mean_ndcg(rows.grade, rows.score, rows.qid, k)
        assert ours == pytest.approx(float(expected[f"ndcg_cut_{k}"]), abs=5e-5)


def test_the_corners():
    assert mean_ndcg([2, 1, 0, 0, 0, 0], [3, 2, 1] * 2, [1, 1, 1, 2, 2, 2]) == 1
    assert ndcg_at_k([0, 0, 0], 3) == ndcg_at_k([], 3) == 0
    assert ndcg_at_k([2], 10) == mean_ndcg([2], [0.3], ["only"]) == 1
    for grades in ([1, 0, 0], [0, 0, 1]):
        assert mean_ndcg(grades, [5, 5, 5], [0, 0, 0]) == pytest.approx(0.7103, abs=5e-5)


@pytest.mark.parametrize(("a", "b"), [(1, "1"), (2**70, 2**70 + 1), ((1, 2), (1, 3)), (0.5, 1.5)])
def test_ids_of_any_type_stay_apart(a, b):
    assert mean_ndcg([1, 0, 3, 2], [4, 3, 2, 1], [a, a, b, b]) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ndcg_at_k([1, -1], 2), "negative grade -1"),
        (lambda: dcg_at_k([1, np.nan], 2), "grades contains NaN"),
        (lambda: ndcg_at_k([1], 0), "k must be"),
        (lambda: ndcg_at_k([1], 1, "exp"), "gain must be"),
        (lambda: ndcg_at_k([5000], 1, "exponential"), "too large"),
        (lambda: mean_ndcg([0, 0], [1, 2], [1, 1]), "No query has a grade above 0"),
        (lambda: mean_ndcg([1, 0], [1, np.nan], [1, 1]), "scores contains NaN"),
        (lambda: mean_ndcg([1, 0], [1], [1, 1]), "scores has 1 entries"),
        (lambda: mean_ndcg([1, 0], [1, 2], [2]), "not the sizes"),
        (lambda: mean_ndcg([1, 0], [1, 2], [1, None]), "qid is missing .* row 1"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
