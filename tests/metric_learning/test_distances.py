import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from chapter_code.metric_learning import mahalanobis, pairwise_squared_distances
from chapter_code.metric_learning._neighbors import vote


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_distances_agree_with_scipy_at_any_rank(seed, rank):
    rng = np.random.default_rng(seed)
    U, V, L = rng.normal(size=(3, 4)), rng.normal(size=(5, 4)), rng.normal(size=(rank, 4))
    expected = cdist(U @ L.T, V @ L.T)
    assert_allclose(cdist(U, V, mahalanobis(L.T @ L)), expected, atol=1e-7)
    assert_allclose(pairwise_squared_distances(U, V, L.T @ L), expected**2, atol=1e-9)
    assert pairwise_squared_distances(U, U, L.T @ L).min() >= 0


def test_points_far_from_the_origin_keep_their_distances():
    U = np.array([[0.0], [1.0]]) + 1e9
    assert_array_equal(pairwise_squared_distances(U, U, [[1]]), [[0, 1], [1, 0]])


def test_a_semidefinite_matrix_gives_a_pseudo_metric():
    assert mahalanobis(np.diag([1, 0]))([0, 0], [0, 5]) == 0


def test_the_distance_keeps_its_own_matrix_and_pickles():
    A = np.eye(2)
    d = mahalanobis(A)
    A *= 100
    assert pickle.loads(pickle.dumps(d))([0, 0], [3, 4]) == 5


@pytest.mark.parametrize(
    ("A", "u", "cause"),
    [
        (np.diag([1, -1]), [0, 0], "semidefinite"),
        (np.ones((2, 3)), [0, 0], "square"),
        (np.eye(2), [0, 0, 0], "u has 3 features"),
        (np.eye(2), [0, np.nan], "u contains NaN"),
    ],
)
def test_bad_input_is_named(A, u, cause):
    with pytest.raises(ValueError, match=cause):
        mahalanobis(A)(u, [0, 0])


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_vote_agrees_with_scikit_learn(seed, k):
    rng = np.random.default_rng(seed)
    X, y, queries = rng.normal(size=(20, 2)), rng.integers(3, size=20), rng.normal(size=(9, 2))
    expected = KNeighborsClassifier(k).fit(X, y).predict(queries)
    assert_array_equal(vote(cdist(queries, X), y, k), expected)


def test_rounding_noise_does_not_break_a_tie():
    assert vote(np.array([[1 + 1e-13, 1]]), np.array([7, 3]), 1) == [7]


def test_the_leave_one_out_figures():
    shape = {"n_informative": 1, "n_redundant": 0, "n_clusters_per_class": 1}
    X, y = make_classification(300, 2, class_sep=2.5, random_state=7, **shape)
    X = X * [0.08, 12]
    maps = [LinearDiscriminantAnalysis(), StandardScaler()]
    spaces = [X, *(model.fit_transform(X, y) for model in maps)]
    right = [np.sum(vote(cdist(Z, Z) + 1e9 * np.eye(300), y, 5) == y) for Z in spaces]
    assert right == [218, 298, 298]


def test_the_held_out_figures_of_the_exercise():
    shape = {"n_informative": 1, "n_redundant": 0, "n_clusters_per_class": 1}
    X, y = make_classification(300, 2, random_state=0, **shape)
    X, X_test, y, y_test = train_test_split(X * [1, 8], y, test_size=0.3, random_state=0)
    lda = LinearDiscriminantAnalysis().fit(X, y)
    tables = cdist(X_test, X), cdist(lda.transform(X_test), lda.transform(X))
    assert [np.sum(vote(distances, y, 5) == y_test) for distances in tables] == [85, 89]
