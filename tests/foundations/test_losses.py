import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special
from sklearn.metrics import log_loss

from chapter_code.foundations import binary_cross_entropy, log_softmax, nll, softmax

pytestmark = pytest.mark.filterwarnings("error")
LOGITS = arrays(float, array_shapes(max_dims=3), elements=st.floats(-1e4, 1e4))


def test_the_worked_examples():
    expected = [[0.09003057, 0.24472847, 0.66524096], [0.10650698, 0.78698604, 0.10650698]]
    assert_allclose(softmax([[1, 2, 3], [2, 4, 2]]), expected, atol=1e-8)
    assert_allclose(nll([1, 2], [[1, 2.5, 1.2], [0.8, 0.5, 2]]), [0.40256889, 0.42155128], 1e-7)
    assert_allclose(binary_cross_entropy([1, 1], [1.386, 2.197]), [0.22320243, 0.10538298], 1e-7)


@given(LOGITS)
def test_softmax_agrees_with_scipy_and_leaves_its_argument(logits):
    before = logits.copy()
    assert_allclose(softmax(logits), special.softmax(logits, axis=-1), atol=1e-12)
    assert_allclose(log_softmax(logits), special.log_softmax(logits, axis=-1), atol=1e-9)
    assert_array_equal(logits, before)


def test_nll_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    y, logits = rng.integers(4, size=50), rng.normal(size=(50, 4))
    assert nll(y, logits).mean() == pytest.approx(log_loss(y, special.softmax(logits, axis=1)))


@given(st.floats(0, 1), st.floats(-1e4, 1e4))
def test_binary_cross_entropy_agrees_with_scipy(y, a):
    expected = -y * special.log_expit(a) - (1 - y) * special.log_expit(-a)
    assert binary_cross_entropy([y], [a])[0] == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
def test_saturated_logits_give_finite_losses(dtype):
    logits = np.array([[1000, -1000]] * 2, dtype)
    assert_array_equal(softmax(logits), [[1, 0], [1, 0]])
    assert_array_equal(nll([0, 1], logits), [0, 2000])
    assert_array_equal(binary_cross_entropy([[1, 1], [0, 0]], logits), [[0, 1000], [1000, 0]])


def test_unsigned_logits_do_not_wrap_around():
    assert_allclose(softmax(np.array([1, 2], np.uint8)), special.softmax([1, 2]))


def test_a_masked_class_gets_nothing():
    assert_array_equal(softmax([0, -np.inf, 0]), [0.5, 0, 0.5])
    assert_array_equal(nll([0, 1], [[0, -np.inf]] * 2), [0, np.inf])
    losses = binary_cross_entropy([0, 1, 1, 0], [-np.inf, -np.inf, np.inf, np.inf])
    assert_array_equal(losses, [0, np.inf, 0, np.inf])


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (softmax, [[1, np.nan]], "NaN"),
        (softmax, [[1, np.inf]], r"\+inf"),
        (softmax, [[-np.inf, -np.inf]], "every class is masked"),
        (softmax, [[]], "one entry for each class"),
        (softmax, [["a"]], "real numbers"),
        (softmax, [[[1, 2], [3]]], "real numbers"),
        (nll, [[2], [[0, 0]]], "from 0 to 1, not 2"),
        (nll, [[-1], [[0, 0]]], "not -1"),
        (nll, [[0.5], [[0, 0]]], "not 0.5"),
        (nll, [[0, 1], [[0, 0]]], "2 labels"),
        (nll, [[0], [0, 0]], "2-dimensional"),
        (binary_cross_entropy, [[-1], [0]], "between 0 and 1"),
        (binary_cross_entropy, [[0, 1], [[0], [1]]], "shape"),
    ],
)
def test_bad_input_is_named(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
