"""Each update against a numerical solution of the problem that defines it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from chapter_code.metric_learning import LEGO, OASIS, POLA
from chapter_code.metric_learning._lego import lego_step
from chapter_code.metric_learning._pola import pola_steps

SEEDS = st.integers(0, 10**6)


def solve(objective, start, *constraints):
    limits = [{"type": "ineq", "fun": constraint} for constraint in constraints]
    options = {"ftol": 1e-14, "maxiter": 500}
    return minimize(
        objective, start, method="SLSQP", jac="3-point", constraints=limits, options=options
    ).x


@settings(max_examples=20)
@given(SEEDS, st.sampled_from([0.01, 0.3, 10]))
def test_oasis_makes_the_least_change_plus_c_times_the_hinge(seed, C):
    rng = np.random.default_rng(seed)
    learner = OASIS(C).learn_triplet(*rng.normal(size=(3, 3)))
    W, (x, near, far) = learner.similarity_.copy(), rng.normal(size=(3, 3))
    best = solve(
        lambda p: np.sum((p[:9] - W.ravel()) ** 2) / 2 + C * p[9],
        np.append(W, 0),
        lambda p: p[9],
        lambda p: p[9] - 1 + x @ p[:9].reshape(3, 3) @ (near - far),
    )
    assert_allclose(learner.learn_triplet(x, near, far).similarity_.ravel(), best[:9], atol=1e-5)


@settings(max_examples=20)
@given(SEEDS, st.sampled_from([0.01, 0.3, 3]), st.floats(0, 6))
def test_lego_minimizes_the_logdet_divergence_plus_the_squared_error(seed, eta, target):
    rng = np.random.default_rng(seed)
    R, z = rng.normal(size=(2, 2)), rng.normal(size=2)
    A = R @ R.T + np.eye(2)

    def matrix(p):
        L = np.array([[np.exp(p[0]), 0], [p[1], np.exp(p[2])]])
        return L @ L.T

    def objective(p):
        ratio = np.linalg.solve(A, matrix(p))
        error = z @ matrix(p) @ z - target
        return np.trace(ratio) - 2 * (p[0] + p[2]) + eta / 2 * error**2  # less a constant

    best = matrix(minimize(objective, np.zeros(3), jac="3-point", tol=1e-10).x)
    lego_step(A, z, target, eta)
    assert_allclose(A, best, atol=1e-5)


@settings(max_examples=20)
@given(SEEDS, st.sampled_from([1, -1]))
def test_pola_projects_onto_the_half_space_and_then_the_cone(seed, y):
    rng = np.random.default_rng(seed)
    r, z, b = rng.normal(size=3), rng.normal(size=3), rng.uniform(1, 2)
    A = np.outer(r, r)
    start = np.append(A, b)
    half = solve(
        lambda p: np.sum((p - start) ** 2),
        start,
        lambda p: y * (p[9] - z @ p[:9].reshape(3, 3) @ z) - 1,
    )
    root = minimize(
        lambda p: np.sum((p.reshape(3, 3).T @ p.reshape(3, 3) - half[:9].reshape(3, 3)) ** 2),
        rng.normal(size=9), jac="3-point", tol=1e-12,
    ).x.reshape(3, 3)  # fmt: skip
    new_b = pola_steps(A, b, z[None], np.array([y]))
    assert new_b == pytest.approx(max(1, half[9]), abs=1e-5)
    assert_allclose(A, root.T @ root, atol=1e-4)


@given(SEEDS, st.sampled_from([1e-3, 1, 1e3]), st.sampled_from(["auto", 0.1]))
def test_lego_and_pola_stay_positive_semidefinite(seed, scale, eta):
    rng, lego, pola = np.random.default_rng(seed), LEGO(eta), POLA()
    for u, v in scale * rng.normal(size=(25, 2, 4)):
        lego.learn_pair(u, v, scale**2 * rng.choice([0, 1, 20]))
        pola.learn_pair(u, v, rng.random() < 0.5)
        for A in (lego.metric_, pola.metric_):
            assert np.array_equal(A, A.T)
            assert np.linalg.eigvalsh(A)[0] >= -1e-9 * max(np.abs(A).max(), 1)
