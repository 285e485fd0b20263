"""Empirical risk, against scikit-learn and against sums done by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, roc_curve, zero_one_loss

from chapter_code.foundations._risk import best_threshold, empirical_risk, zero_one_costs

PLAIN = [[0, 1], [1, 0]]
pairs = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=30)


@given(pairs)
def test_zero_one_risk_matches_scikit_learn(rows):
    y, predicted = np.transpose(rows)
    risk = empirical_risk(y, predicted, zero_one_costs(3))
    assert risk == pytest.approx(zero_one_loss(y, predicted))


@given(pairs, st.lists(st.integers(-5, 20), min_size=9, max_size=9))
def test_risk_weighs_the_confusion_matrix_by_the_costs(rows, prices):
    (y, predicted), costs = np.transpose(rows), np.reshape(prices, (3, 3))
    shares = confusion_matrix(y, predicted, labels=[0, 1, 2], normalize="all")
    assert empirical_risk(y, predicted, costs) == pytest.approx((shares * costs).sum())


def test_rows_are_the_truth_and_booleans_are_classes():
    costs = [[0, 1], [10, 0]]
    assert empirical_risk([True, True], [False, True], costs) == 5
    assert empirical_risk([False, True], [True, True], costs) == 0.5


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 1)), max_size=20),
    st.integers(1, 10),
    st.integers(1, 10),
)
def test_best_threshold_is_the_cheapest_point_of_the_roc_curve(rows, false_alarm, miss):
    x, y = np.transpose([*rows, (3, 0), (3, 1)])
    alarms, hits, _ = roc_curve(y, x, drop_intermediate=False)
    lowest = np.min(false_alarm * alarms * (y == 0).sum() + miss * (1 - hits) * y.sum())
    said = x > best_threshold(x, y, [[0, false_alarm], [miss, 0]])
    paid = false_alarm * (said & (y == 0)).sum() + miss * (~said & (y == 1)).sum()
    assert paid == pytest.approx(lowest)


def test_the_lowest_of_tied_thresholds_wins():
    assert best_threshold([4, 3, 2, 1], [1, 0, 1, 0], PLAIN) == 1.5
    # Three false alarms at 0.1 cost as much as one miss at 0.3, though their float sum is larger.
    assert best_threshold([1, 1, 1, 1], [0, 0, 0, 1], [[0, 0.1], [0.3, 0]]) == -np.inf


def test_one_class_needs_no_cut():
    assert best_threshold([1, 2], [1, 1], PLAIN) == -np.inf
    assert best_threshold([1, 2], [0, 0], PLAIN) == np.inf


@pytest.mark.parametrize("x", [[np.nextafter(1, 0), 1], [1e308, 1.7e308]])
def test_extreme_neighbours_are_parted(x):
    assert x[0] <= best_threshold(x, [0, 1], PLAIN) < x[1]


def test_arguments_are_left_alone():
    x, y, costs = np.array([3.0, 1.0, 2.0]), np.array([1, 0, 0]), zero_one_costs(2)
    best_threshold(x, y, costs)
    assert (x.tolist(), y.tolist(), costs.tolist()) == ([3, 1, 2], [1, 0, 0], PLAIN)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (empirical_risk, ([0, -1], [0, 1], PLAIN), "y must hold class numbers from 0 to 1, not -1"),
        (empirical_risk, ([0, 1], [0, 2], PLAIN), "predicted must hold class numbers"),
        (empirical_risk, ([0, 1], [0.2, 0.9], PLAIN), "not 0.2"),
        (empirical_risk, (["Gentoo"], [0], PLAIN), "y must be an array of real numbers"),
        (empirical_risk, ([0, 1], [0], PLAIN), "2 labels, but there are 1 predictions"),
        (empirical_risk, ([[0], [1]], [0, 1], PLAIN), "y must be 1-dimensional"),
        (empirical_risk, ([], [], PLAIN), "y is empty"),
        (empirical_risk, ([0], [0], [[0, 1]]), "a row and a column for each class"),
        (empirical_risk, ([0], [0], [[0, np.nan], [1, 0]]), "costs contains NaN"),
        (best_threshold, ([1, np.nan], [0, 1], PLAIN), "x contains NaN"),
        (zero_one_costs, (0,), "n_classes must be a whole number"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
