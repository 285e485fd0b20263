import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import minimize_scalar
from scipy.stats import norm
from sklearn.metrics import mean_squared_error

from chapter_code.foundations import gaussian_nll, mse

pairs = arrays(float, st.tuples(st.just(2), st.integers(1, 8)), elements=st.floats(-1e3, 1e3))
each_loss = pytest.mark.parametrize("loss", [mse, lambda y, mean: gaussian_nll(y, mean, 2)])


def test_worked_examples():
    assert mse([2, 1], [4, 5]) == 10
    assert gaussian_nll([2, 1], [4, 5], 1) == pytest.approx(5.918939, abs=5e-7)


@given(pairs)
def test_mse_matches_scikit_learn(pair):
    assert mse(*pair) == pytest.approx(mean_squared_error(*pair))


@given(pairs, st.data())
def test_nll_with_a_sigma_for_each_matches_scipy(pair, data):
    sigma = data.draw(arrays(float, pair.shape[1], elements=st.floats(1e-3, 1e3)))
    assert gaussian_nll(*pair, sigma) == pytest.approx(-norm.logpdf(*pair, sigma).mean())


@given(pairs, st.floats(1e-3, 1e3))
def test_nll_is_affine_in_mse(pair, sigma):
    expected = mse(*pair) / (2 * sigma**2) + np.log(2 * np.pi * sigma**2) / 2
    assert gaussian_nll(*pair, sigma) == pytest.approx(expected)


def test_the_best_sigma_is_the_rmse():
    best = minimize_scalar(lambda s: gaussian_nll([2, 1], [4, 5], s), bounds=(0.1, 20))
    assert best.x == pytest.approx(10**0.5, abs=1e-4)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_nll_is_finite_where_the_variance_is_not_a_float(scale):
    assert gaussian_nll([scale], [0], scale) == pytest.approx(-norm.logpdf(1) + np.log(scale))


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.float16])
def test_narrow_types_do_not_wrap_or_overflow(dtype):
    assert mse(np.array([0, 255], dtype), np.array([255, 0], dtype)) == 255**2


@each_loss
def test_one_prediction_serves_for_all(loss):
    assert loss([1, 2, 6], 3) == loss([1, 2, 6], [3, 3, 3])


@each_loss
def test_a_table_is_averaged_over_all_its_entries(loss):
    y, mean = np.random.default_rng(0).normal(size=(2, 4, 3))
    assert loss(y, mean) == pytest.approx(loss(y.ravel(), mean.ravel()))


@each_loss
def test_arguments_are_left_alone(loss):
    y, mean = np.array([2.0, 1.0]), np.array([4.0, 5.0])
    loss(y, mean)
    assert (y.tolist(), mean.tolist()) == ([2, 1], [4, 5])


@each_loss
@pytest.mark.parametrize(
    ("y", "predicted", "message"),
    [
        ([1, 2], [[1], [2]], r"y has shape \(2,\), but \w+ has shape \(2, 1\)"),
        ([1, 2], [1], "shape"),
        ([], [], "y is empty"),
        ([np.nan], [1], "y contains NaN"),
        ([1], [np.inf], "(predicted|mean) contains infinity"),
        (["a"], [1], "y must be an array of real numbers"),
    ],
)
def test_bad_input_is_named(loss, y, predicted, message):
    with pytest.raises(ValueError, match=message):
        loss(y, predicted)


@pytest.mark.parametrize("sigma", [0, -1, [1, 0], np.nan, np.inf, [1, 1, 1], [[1], [1]], None])
def test_bad_sigma_is_named(sigma):
    with pytest.raises(ValueError, match=r"^sigma"):
        gaussian_nll([2, 1], [4, 5], sigma)
