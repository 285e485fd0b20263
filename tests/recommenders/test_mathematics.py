from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from autograd import grad
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import log_softmax
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils.estimator_checks import parametrize_with_checks

from chapter_code._core.memory import padded
from chapter_code.networks import new_layers
from chapter_code.ranking import ndcg_at_k
from chapter_code.recommenders import (
    FactorizationMachine,
    FactorizationRecommender,
    MatrixFactorization,
    UserNeighbors,
    factorization_epoch,
    low_rank_completion,
)
from chapter_code.recommenders._autoencoder import restoring_loss
from chapter_code.recommenders._content import ridge
from chapter_code.recommenders._evaluate import ndcg_of_likes
from chapter_code.recommenders._machine import Machine, machine_epoch, machine_predict
from chapter_code.recommenders._ratings import stable_order
from tests.gradients import numerical_gradient
from tests.recommenders.test_interface import FEATURES, two_camps

seeds = st.integers(0, 10**6)
_ = np.nan


def double_sum(x, b, w, V):
    return b + x @ w + sum(V[j] @ V[m] * x[j] * x[m] for j, m in combinations(range(len(x)), 2))


@given(seeds)
def test_the_machine_is_the_double_sum_and_steps_down_its_gradient(seed):
    rng = np.random.default_rng(seed)
    x, w, V = (
        rng.normal(size=6) * (rng.random(6) < 0.6),
        rng.normal(size=6),
        rng.normal(size=(6, 3)),
    )
    assert machine_predict(sparse.csr_array([x]), 0.5, w, V)[0] == pytest.approx(
        double_sum(x, 0.5, w, V)
    )

    def loss(both):
        error = 2 - double_sum(x, 0.5, both[:, 0], both[:, 1:])
        return error**2 / 2 + 0.3 / 2 * np.sum(both[x != 0] ** 2)

    model = Machine(np.array([0.5]), w.copy(), padded(V, float))
    row = sparse.csr_array([x])
    machine_epoch(model, row.indptr, row.indices, row.data, np.array([2.0]), 0.01, 0.3)
    expected = np.c_[w, V] - 0.01 * numerical_gradient(loss, np.c_[w, V])
    np.testing.assert_allclose(np.c_[model.w, model.V[:, :3]], expected, atol=1e-7)
    assert not model.V[:, 3:].any()


@parametrize_with_checks([FactorizationMachine()])
def test_the_machine_is_an_estimator(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    check(estimator)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil"])
def test_the_machine_learns_a_product_in_any_units_and_layout(layout):
    X = np.random.default_rng(0).choice([-1.0, 0, 1], (1000, 3)) * [1e4, 1e-3, 1]
    y = 500 + 30 * X[:, 0] * X[:, 1]
    model = FactorizationMachine(random_state=0).fit(sparse.csr_array(X).asformat(layout), y)
    assert model.score(X, y) > 0.98


def test_the_recommender_predicts_what_its_machine_does():
    ratings = two_camps().assign(rating=lambda r: r["rating"] + r["item"] / 5)
    model = FactorizationRecommender(FEATURES, random_state=0).fit(ratings)
    users, items = pd.factorize(ratings["user"])[0], pd.factorize(ratings["item"])[0]
    X = np.c_[np.eye(60)[users], np.eye(20)[items], FEATURES.loc[ratings["item"]]]
    stars = ratings["rating"]
    expected = (stars.mean() + stars.std(ddof=0) * model.machine_.predict(X)).clip(1, stars.max())
    np.testing.assert_allclose(model.predict(ratings["user"], ratings["item"]), expected)


@given(seeds)
def test_factorization_steps_down_its_gradient(seed):
    start = np.random.default_rng(seed).normal(size=(2, 4))
    P, Q = factorization_epoch(start[:1], start[1:], [0], [0], [1.5], 0.1, 0.2)
    slope = numerical_gradient(lambda v: (1.5 - v[0] @ v[1]) ** 2 / 2 + 0.1 * np.sum(v**2), start)
    np.testing.assert_allclose(np.r_[P, Q], start - 0.1 * slope, atol=1e-7)


@given(seeds, st.integers(1, 70))
def test_a_fit_is_the_plain_loop_whatever_padding_its_factors_need(seed, n_factors):
    ratings = two_camps()[:80]
    start, fitted = (
        MatrixFactorization(n_factors, n_epochs, 0.1, 0.2, random_state=seed).fit(ratings)
        for n_epochs in (0, 1)
    )
    data, (b, c, P, Q) = start._data, start._model
    for row in np.random.default_rng(seed).permutation(len(ratings)):
        u, i = data.user[row], data.item[row]
        error = data.z[row] - b[u] - c[i] - P[u] @ Q[i]
        P[u], Q[i] = 0.98 * P[u] + 0.1 * error * Q[i], 0.98 * Q[i] + 0.1 * error * P[u]
    assert fitted.item_factors_.shape == (len(data.items), n_factors)
    np.testing.assert_allclose(fitted.item_factors_, Q, atol=1e-6)


@given(st.integers(1, 5), st.integers(1, 70))
def test_each_padded_row_starts_on_a_cache_line(n_rows, width):
    assert all(row.ctypes.data % 64 == 0 for row in padded(np.ones((n_rows, width))))


@given(st.lists(st.integers(0, 9), min_size=1))
def test_the_counting_sort_is_a_stable_sort(numbers):
    assert stable_order(np.array(numbers)).tolist() == np.argsort(numbers, kind="stable").tolist()


def test_an_epoch_refuses_a_row_that_is_not_there_and_a_step_that_overflows():
    ones = np.ones((2, 3))
    with pytest.raises(ValueError, match="items"):
        factorization_epoch(ones, ones, [0], [2], [1], 0.1, 0)
    with pytest.raises(ValueError, match="Lower learning_rate"):
        factorization_epoch(ones, ones, [0] * 50, [0] * 50, [1] * 50, 50, 0)


@given(seeds)
def test_the_autoencoders_loss_and_gradient_are_those_of_the_dense_formula(seed):
    rng = np.random.default_rng(seed)
    lot, weights = rng.random((4, 6)), new_layers([6, 2, 6], rng)
    kept, dropped = lot < 0.3, lot > 0.7
    kept[:, 0] = False  # so that each softmax has an item left

    def dense(W1, b1, W2, b2):
        inputs = kept / np.sqrt(np.maximum(kept.sum(axis=1, keepdims=True), 1))
        logits = np.where(kept, -np.inf, np.tanh(inputs @ W1 + b1) @ W2 + b2)
        nll = -log_softmax(logits, axis=1)[dropped].sum() / max(dropped.sum(), 1)
        return nll + 0.1 * (np.sum(W1**2) + np.sum(W2**2))

    batch = sparse.csr_array(kept, dtype=float), sparse.csr_array(dropped, dtype=float), 0.1
    assert restoring_loss(weights, *batch) == pytest.approx(dense(*weights))
    for n, gradient in enumerate(grad(restoring_loss)(weights, *batch)):
        slope = numerical_gradient(
            lambda w, n=n: dense(*weights[:n], w, *weights[n + 1 :]), weights[n]
        )
        np.testing.assert_allclose(gradient, slope, atol=1e-6)


def test_ridge_is_scikit_learns():
    X = np.random.default_rng(0).normal(size=(3, 5))
    np.testing.assert_allclose(
        ridge(X, X[:, 0], 2), Ridge(2, fit_intercept=False).fit(X, X[:, 0]).coef_
    )


def test_neighbours_follow_the_formula_on_a_dense_table():
    ratings = two_camps()
    ratings["rating"] += np.random.default_rng(0).normal(size=len(ratings))
    R = ratings.pivot(index="user", columns="item", values="rating").to_numpy()
    usual = (np.nansum(R, axis=1) + 5 * np.nanmean(R)) / (np.isfinite(R).sum(axis=1) + 5)
    opinions = np.nan_to_num(R - usual[:, None])
    cosine = cosine_similarity(opinions)[0]
    near = np.argsort(-cosine)[1:8]
    vote = cosine[near] @ opinions[near] / (cosine[near] @ np.isfinite(R[near]) + 0.5)
    np.testing.assert_allclose(
        UserNeighbors(7, 0.5).fit(ratings).predict([0] * 20, range(20)), usual[0] + vote
    )


@given(st.permutations(range(12)), st.sets(st.integers(0, 11), min_size=1), st.integers(1, 14))
def test_a_lists_ndcg_is_chapter_10s(order, liked, k):
    assert ndcg_of_likes(order, liked, k) == pytest.approx(
        ndcg_at_k([i in liked for i in order], k)
    )


@pytest.mark.parametrize(
    ("fill", "holes"),
    [
        (
            "zero",
            [0.152720, 0.152720, -0.176308, 0.382173, -0.176308, -0.275232, 0.228354, 0.314555],
        ),
        ("mean", [3.753875, 3.753875, 4.579545, 3.323409, 4.579545, 4.839124, 3.740348, 3.511242]),
    ],
)
def test_completion_gives_the_syllabus_figures(fill, holes):
    R = np.array([[5, 4, _, 1, _], [5, 5, _, _, _], [_, _, 5, 4, 5], [_, 1, 4, 5, 4]])
    np.testing.assert_allclose(low_rank_completion(R, 2, fill)[np.isnan(R)], holes, atol=1e-6)


def test_the_chapters_completion_looks_plausible_and_loses_to_the_mean():
    R = np.array([[5, 4, _, 1, _], [_, 5, 4, _, 2], [1, _, _, 5, 4], [4, 3, _, _, 5]])
    expected = [
        [5.21, 3.95, 3.54, 1.25, 3.25],
        [3.58, 3.96, 3.74, 3.23, 3.69],
        [1.2, 3.48, 3.53, 5.22, 3.78],
        [3.63, 4.13, 3.92, 3.5, 3.88],
    ]
    np.testing.assert_allclose(low_rank_completion(R, 2), expected, atol=5e-3)
    errors = []
    for u, i in np.argwhere(~np.isnan(R)):
        rest = R.copy()
        rest[u, i] = _
        errors.append(R[u, i] - [low_rank_completion(rest, 2)[u, i], np.nanmean(rest)])
    assert np.mean(np.square(errors), axis=0) ** 0.5 == pytest.approx([1.676, 1.572], abs=5e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(([[_]], 1), "no rating"), (([[1, 2]], 2), "at most 1"), (([[1]], 1, "median"), "fill")],
)
def test_completion_names_bad_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        low_rank_completion(*arguments)


@given(st.integers(0, 10**6), st.integers(1, 50), st.integers(1, 30))
def test_an_epoch_takes_the_steps_of_a_plain_loop_at_any_width(seed, width, n_ratings):
    rng = np.random.default_rng(seed)
    P, Q = rng.normal(0, 0.2, (2, width, 4)).swapaxes(1, 2)
    users, items = rng.integers(4, size=(2, n_ratings))
    residuals = rng.normal(size=n_ratings)
    found = factorization_epoch(P, Q, users, items, residuals, 0.05, 0.1)
    for u, i, residual in zip(users, items, residuals, strict=True):
        error = residual - P[u] @ Q[i]
        P[u], Q[i] = (a + 0.05 * (error * b - 0.1 * a) for a, b in [(P[u], Q[i]), (Q[i], P[u])])
    np.testing.assert_allclose(found, [P, Q], atol=1e-12)
