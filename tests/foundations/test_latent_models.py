"""What ProbabilisticPCA and VariationalAutoencoder both promise."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from chapter_code.foundations import ProbabilisticPCA, VariationalAutoencoder

X = np.random.default_rng(0).normal(size=(20, 4))


@pytest.fixture(
    params=[ProbabilisticPCA(), VariationalAutoencoder(hidden=4, n_steps=5, random_state=0)],
    ids=["pca", "vae"],
)
def model(request):
    return clone(request.param)


def test_it_is_a_scikit_learn_transformer(model):
    check_estimator(model, on_skip=None)


def test_it_can_be_tuned_by_its_score_and_names_its_columns(model):
    table = pd.DataFrame(X, columns=list("abcd"))
    best = GridSearchCV(model, {"n_components": [1, 2]}, cv=2).fit(table).best_estimator_
    Z = best.set_output(transform="pandas").transform(table)
    assert Z.columns[0] == f"{type(model).__name__.lower()}0"
    assert best.inverse_transform(Z).shape == X.shape


@pytest.mark.parametrize(
    "rows",
    [X[:, [0, 0, 1, 1]], X * [1, 0, 0, 0], X[[0, 0, 1, 1]], X.T, X[:2], 0 * X + 3, X * 1e-90],
    ids=["repeated columns", "constant columns", "repeated rows", "wide", "two", "flat", "tiny"],
)
def test_rank_deficient_data_give_finite_results(model, rows):
    model.fit(rows)
    for new in (rows, rows + 1):
        assert np.isfinite(model.score(new))
        assert np.isfinite(model.inverse_transform(model.transform(new))).all()
    assert np.isfinite(model.sample(3, noise=True)).all()


def test_samples_follow_their_seed_and_add_noise_only_on_request(model):
    clean = model.fit(X).sample(5000, random_state=1)
    assert_array_equal(clean, model.sample(5000, random_state=1))
    assert not np.allclose(clean, model.sample(5000, random_state=2))
    noise = model.sample(5000, random_state=1, noise=True) - clean
    assert_allclose(noise.var(axis=0), model.noise_variance_, rtol=0.1)


def test_bad_input_is_named(model):
    for call in (model.sample, lambda: model.inverse_transform([[0, 0]]), lambda: model.score(X)):
        with pytest.raises(NotFittedError):
            call()
    with pytest.raises(ValueError, match="1 sample"):
        model.fit(X[:1])
    for scale in (1e200, 1e-200):
        with pytest.raises(ValueError, match="Rescale"):
            model.fit(X * scale)
    model.fit(X)
    with pytest.raises(ValueError, match=r"Z has 4 columns.*n_components=2"):
        model.inverse_transform(X)
    with pytest.raises(ValueError, match="Z contains NaN"):
        model.inverse_transform([[0, np.nan]])
    with pytest.raises(ValueError, match="n_samples"):
        model.sample(0)
    for bad in (0, 0.9, None):
        with pytest.raises(ValueError, match="n_components"):
            model.set_params(n_components=bad).fit(X)
