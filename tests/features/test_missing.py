import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import MissingIndicator
from sklearn.linear_model import LogisticRegression

from chapter_code.data import load_airquality, load_penguins
from chapter_code.features._missing import chances, mar, mcar, missing_mask, nmar

KINDS = {
    "MCAR": lambda x, other, seed: mcar(x, 0.3, seed),
    "MAR": lambda x, other, seed: mar(x, other, 0.3, 2, seed),
    "NMAR": lambda x, other, seed: nmar(x, 0.3, 2, seed),
}


@pytest.mark.parametrize("load", [load_airquality, load_penguins])
def test_mask_matches_scikit_learn(load):
    table = load().select_dtypes("number")
    assert_array_equal(missing_mask(table), MissingIndicator(features="all").fit_transform(table))


def test_mask_finds_holes_among_text_and_takes_nothing_else_for_one():
    assert missing_mask(["nan", np.nan, None, "", 0, np.inf]).tolist() == [0, 1, 1, 0, 0, 0]
    assert missing_mask(load_penguins()).any(axis=1).sum() == 344 - 333


@given(st.lists(st.integers(-999, 999), min_size=1), st.floats(0, 1), st.floats(-50, 50))
def test_the_mean_chance_is_the_rate(cause, rate, strength):
    assert chances(cause, rate, strength).mean() == pytest.approx(rate, abs=1e-9)


@pytest.mark.parametrize(("kind", "weights"), [("MCAR", [0, 0]), ("MAR", [0, 2]), ("NMAR", [2, 0])])
def test_logistic_regression_recovers_the_cause_of_the_holes(kind, weights):
    X = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 40_000)
    gone = np.isnan(KINDS[kind](*(5 + 30 * X.T), 1))
    assert_allclose(LogisticRegression().fit(X, gone).coef_[0], weights, atol=0.1)
    assert gone.mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_holes_follow_the_seed_and_leave_the_rest_alone(make):
    x = np.arange(100.0)
    column = make(x, -x, 0)
    assert_array_equal(x, np.arange(100))
    assert_array_equal(column[~np.isnan(column)], x[~np.isnan(column)])
    assert_array_equal(column, make(x, -x, 0))
    assert not np.array_equal(column, make(x, -x, 1), equal_nan=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mcar([1, 2], 40), "rate .* at most 1"),
        (lambda: mcar([1, 2], -0.1), "rate .* at least 0"),
        (lambda: nmar([1, 2], 0.5, np.inf), "strength contains infinity"),
        (lambda: mar([1, 2], [1, np.nan], 0.5, 1), "cause of the holes contains NaN"),
        (lambda: mar([1, 2], [1], 0.5, 1), "x has 2 values"),
        (lambda: missing_mask([[1, np.nan], [2]]), "rows of equal length"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
