import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

from chapter_code.data import load_auto
from chapter_code.foundations import mse
from chapter_code.foundations._least_squares import least_squares, polynomial_features
from tests.gradients import numerical_gradient


def test_worked_features():
    assert polynomial_features([1, 2, 3], 3).tolist() == [[1, 1, 1, 1], [1, 2, 4, 8], [1, 3, 9, 27]]


@given(st.lists(st.integers(-5000, 5000), min_size=1, max_size=6), st.integers(0, 10))
def test_features_match_scikit_learn_even_where_integers_would_overflow(x, degree):
    expected = PolynomialFeatures(degree).fit_transform(np.array(x, dtype=float)[:, None])
    assert_allclose(polynomial_features(x, degree), expected)


def test_fit_to_the_cars_matches_scikit_learn():
    cars = load_auto()
    X, y = cars[["weight", "year"]].to_numpy(), cars["mpg"].to_numpy()
    theirs = LinearRegression().fit(X, y)
    ours = least_squares(np.column_stack([np.ones(len(X)), X]), y)
    assert_allclose(ours, [theirs.intercept_, *theirs.coef_])


@given(st.integers(0, 1000), st.integers(1, 8), st.integers(1, 8))
def test_gradient_of_the_mse_vanishes_at_the_fit(seed, n_rows, n_columns):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n_rows, n_columns)), rng.normal(size=n_rows)
    gradient = numerical_gradient(lambda w: mse(y, X @ w), least_squares(X, y))
    assert_allclose(gradient, 0, atol=1e-7)


def test_a_repeated_column_shares_its_weight():
    x = np.array([1.0, 2.0, 3.0])
    assert_allclose(least_squares(np.column_stack([x, x]), 4 * x), [2, 2])
