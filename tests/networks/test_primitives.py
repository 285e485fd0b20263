"""The compiled steps of training, against NumPy, SciPy and finite differences."""

import numpy as np
import pytest
from autograd.test_util import check_grads
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from chapter_code.networks import train
from chapter_code.networks._primitives import kept, sparse_times, tanh

numbers = st.floats(-25, 25) | st.floats()  # the second has NaN, and the huge and the tiny


@given(arrays(float, array_shapes(min_side=0, max_side=9), elements=numbers))
def test_tanh_is_numpys_to_the_last_digits_in_any_layout(x):
    np.testing.assert_allclose(tanh(x.T), np.tanh(x.T), rtol=2e-15, atol=1e-300)


def test_tanh_keeps_single_precision_and_never_passes_one():
    assert tanh(np.ones(2, np.float32)).dtype == np.float32
    assert tanh(np.linspace(15, 25, 10_000)).max() == 1


@given(st.integers(0, 6), st.integers(1, 6), st.sampled_from(["csr", "csc"]))
def test_a_sparse_product_is_scipys(n_rows, width, layout):
    rng = np.random.default_rng([n_rows, width])
    rows = sparse.csr_array(rng.poisson(0.7, (n_rows, width))).asformat(layout)
    table = rng.normal(size=(3, width)).T
    np.testing.assert_allclose(sparse_times(rows, table), rows @ table, atol=1e-12)
    with pytest.raises(ValueError, match="embeddings"):
        sparse_times(rows, table[1:])


def test_the_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    x, rows = rng.normal(size=(4, 3)), sparse.csr_array(rng.poisson(0.7, (5, 4)))
    check_grads(tanh, order=2)(x)
    check_grads(lambda table: sparse_times(rows, table), modes=["rev"], order=2)(x)
    check_grads(lambda table: kept(table, x[:, 0] > 0), modes=["rev"], order=1)(x)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_adams_first_step_moves_each_weight_by_the_rate_in_any_layout(dtype):
    slopes, whole = np.array([[2.0, -30, 0.5], [-1, 7, -4]]), np.zeros((6, 2), dtype)
    train(lambda weights: (weights[0] * slopes).sum(), [whole[::2].T], iter([()]), 1, 0.1)
    np.testing.assert_allclose(whole[::2].T, -0.1 * np.sign(slopes), rtol=1e-5)
    assert not whole[1::2].any()
