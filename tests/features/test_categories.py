import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.preprocessing import OneHotEncoder

from chapter_code.features import cross, one_hot

TYPES, ORIGINS = ["SUV", "truck", "family"], ["USA", "Japan"]
name = st.sampled_from("abcde")
categories = st.lists(name, min_size=1, unique=True)
rows = st.lists(st.tuples(name, name), min_size=1, max_size=12)


def by_scikit_learn(values, listed):
    encoder = OneHotEncoder(categories=[listed], handle_unknown="ignore", sparse_output=False)
    return encoder.fit_transform(np.array(values, dtype=object)[:, None])


def test_the_design_matrix_of_four_cars():
    kind, place = ["SUV", "truck", "family", "SUV"], ["USA", "Japan", "USA", "Japan"]
    blocks = [one_hot(kind, TYPES), one_hot(place, ORIGINS), cross(kind, place, TYPES, ORIGINS)]
    assert np.column_stack([np.ones(4), *blocks]).tolist() == [
        [1, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0],
        [1, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0],
        [1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0],
        [1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0],
    ]


@given(st.lists(name | st.none(), min_size=1), categories, st.booleans())
def test_one_hot_matches_scikit_learn(values, listed, column_for_missing):
    listed = [*listed, None] if column_for_missing else listed
    assert_array_equal(one_hot(values, listed, unknown="zeros"), by_scikit_learn(values, listed))


@given(rows, categories, categories)
def test_cross_matches_scikit_learn_on_joined_names(pairs, left, right):
    expected = by_scikit_learn([a + b for a, b in pairs], [a + b for b in right for a in left])
    assert_array_equal(cross(*zip(*pairs, strict=True), left, right, unknown="zeros"), expected)


@given(rows, categories, categories)
def test_a_row_is_the_same_alone_and_in_a_batch(pairs, left, right):
    alone = [cross([a], [b], left, right, unknown="zeros")[0] for a, b in pairs]
    assert_array_equal(cross(*zip(*pairs, strict=True), left, right, unknown="zeros"), alone)


def test_an_empty_batch_keeps_its_columns():
    assert cross([], [], TYPES, ORIGINS).shape == (0, 6)


@pytest.mark.parametrize("listed", [None, np.nan, pd.NA])
def test_all_marks_of_a_missing_value_are_one_category(listed):
    holes = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "D")]
    assert one_hot([*holes, "nan"], ["nan", listed]).tolist() == [[0, 1]] * 6 + [[1, 0]]
    assert cross(holes, ["x"] * 6, ["a", listed], ["x"]).tolist() == [[0, 1]] * 6


@pytest.mark.parametrize("dtype", [object, float, "Int64", "category"])
def test_series_are_read_by_position_and_left_alone(dtype):
    values = pd.Series([8, None, 4], index=[2, 0, 1], dtype=dtype)
    before = values.copy()
    assert one_hot(values, [8, 4], unknown="zeros").tolist() == [[1, 0], [0, 0], [0, 1]]
    pd.testing.assert_series_equal(values, before)


def test_large_ids_and_tuples_are_kept_exactly():
    listed = [2**60, 2**60 + 1, ("a", 1), None]
    assert_array_equal(one_hot(iter(listed), listed), np.eye(4))


@pytest.mark.parametrize(
    ("values", "listed", "message"),
    [
        (np.array(["USA", "Korea"]), ORIGINS, "row 1 is 'Korea', but the categories are 'USA'"),
        ([np.nan], ORIGINS, "row 0 is missing.*list None too"),
        (["7"], range(12), "row 0 is '7'.* 9 and 2 more"),
        (["a"], ["a", "b", "a"], "lists 'a' twice"),
        (["a"], [None, np.nan], "lists None twice"),
        (["a"], [], "categories is empty"),
        (["a"], {"a", "b"}, "categories must be an ordered list, not of type set"),
        ("USA", ORIGINS, "values must be an ordered list, not of type str"),
        (3, [3], "values must be an ordered list, not of type int"),
        (pd.DataFrame({"a": ["a"]}), ["a"], "values must be 1-dimensional"),
        ([["a"]], ["a"], "values must hold strings"),
    ],
)
def test_bad_input_is_named(values, listed, message):
    with pytest.raises(ValueError, match=message):
        one_hot(values, listed)


def test_cross_refuses_strangers_unequal_lengths_and_unknown_options():
    with pytest.raises(ValueError, match="'van'"):
        cross(["van"], ["USA"], TYPES, ORIGINS)
    with pytest.raises(ValueError, match="'Korea'"):
        cross(["SUV"], ["Korea"], TYPES, ORIGINS)
    with pytest.raises(ValueError, match="first has 1 values, but second has 2"):
        cross(["SUV"], ORIGINS, TYPES, ORIGINS)
    with pytest.raises(ValueError, match=r"unknown must be .* not 'ignore'"):
        cross(["SUV"], ["USA"], TYPES, ORIGINS, unknown="ignore")
