import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA

from chapter_code.foundations import ProbabilisticPCA

IRIS = load_iris().data


def covariance(model):
    W = model.loadings_
    return W @ W.T + model.noise_variance_ * np.eye(len(W))


@pytest.mark.parametrize("K", [1, 2, 3, 4])
def test_it_matches_scikit_learn_on_held_out_flowers(K):
    ours, theirs = ProbabilisticPCA(K).fit(IRIS[::2]), PCA(K).fit(IRIS[::2])
    assert_allclose(ours.score_samples(IRIS[1::2]), theirs.score_samples(IRIS[1::2]), rtol=1e-8)
    assert_allclose(ours.score(IRIS[1::2]), theirs.score(IRIS[1::2]), rtol=1e-8)
    assert_allclose(ours.components_, theirs.components_, atol=1e-8)


@given(st.integers(0, 10**6), st.integers(5, 12), st.integers(4, 12), st.integers(1, 3))
def test_it_is_the_gaussian_that_its_parameters_describe(seed, N, D, K):
    X, new = np.random.default_rng(seed).normal(3, 2, (2, N, D))
    model = ProbabilisticPCA(K).fit(X)
    C, W = covariance(model), model.loadings_
    assert_allclose(model.score_samples(new), multivariate_normal(X.mean(axis=0), C).logpdf(new))
    posterior_mean = (new - X.mean(axis=0)) @ np.linalg.solve(C, W)
    assert_allclose(model.transform(new), posterior_mean, atol=1e-8)
    assert_allclose(np.trace(C), X.var(axis=0, ddof=1).sum())  # for wide data too


def test_noisy_samples_have_the_mean_and_covariance_of_the_model():
    samples = ProbabilisticPCA(2).fit(IRIS).sample(200_000, random_state=0, noise=True)
    assert_allclose(samples.mean(axis=0), IRIS.mean(axis=0), atol=0.02)
    assert_allclose(np.cov(samples.T), PCA(2).fit(IRIS).get_covariance(), rtol=0.02, atol=0.005)


def test_data_with_no_noise_are_rebuilt():
    X = IRIS[:, [0, 1, 0, 1]] + 1e6
    model = ProbabilisticPCA(3).fit(X)
    assert_allclose(model.inverse_transform(model.transform(X)), X, rtol=0, atol=1e-6)


def test_signs_do_not_depend_on_the_order_of_the_rows():
    X = np.column_stack([IRIS[:, 0], -IRIS[:, 0]])  # the direction's two entries tie in size
    for rows in (X, X[::-1], -X):
        assert_allclose(ProbabilisticPCA(1).fit(rows).components_, [[0.5**0.5, -(0.5**0.5)]])


@pytest.mark.parametrize("X", [IRIS, IRIS.T])
def test_too_many_components_are_refused(X):
    with pytest.raises(ValueError, match="n_components=5 is too many"):
        ProbabilisticPCA(5).fit(X)
