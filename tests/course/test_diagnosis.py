"""What `check` says about mistakes that no author foresaw."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chapter_code.course import Exercise, check
from chapter_code.course._answer_key import sealed
from chapter_code.course._exercise import make_key
from chapter_code.course._verdict import RIGHT, judge
from companion.authoring.stubs import cut_out_answer


def key_of(right, cases, **settings):
    exercise = Exercise("f", **settings)
    exercise.cases(cases)
    return json.loads(json.dumps(make_key(exercise, right, seed=0)))


def tables(rng):
    return [(rng.normal(size=shape).round(2),) for shape in [(2, 3), (3, 3), (4, 2)]]


def vectors(rng):
    return [(rng.normal(size=n).round(2),) for n in (3, 4, 6)]


def with_gaps(rng):
    return [(np.where(x > 0, x, np.nan),) for (x,) in vectors(rng)]


def said(key, answer):
    return " ".join(str(judge("f", key, {"f": answer})).split())


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        (lambda X: X * 2, lambda X: 2 * X.T, "transpose"),
        (lambda X: X.ravel(), lambda X: X.T.ravel(), "another order"),
        (lambda X: X.sum(axis=1), lambda X: X.sum() / len(X), "mean of the values"),
        (lambda X: X.ravel() + 9, lambda X: 3 * X.ravel() + 27, "always 3 times"),
        (lambda X: X.cumsum(), lambda X: -X.cumsum(), "sign is wrong"),
        (lambda X: X.ravel().argsort(), lambda X: X.ravel().argsort() + 1, "1 too high"),
        (lambda X: X[:, 0].argsort(), lambda X: X[X[:, 0].argsort()], "Return their positions"),
        (lambda X: (X.sum(), X * 2), lambda X: (X * 2, X.sum()), "wrong order"),
        (lambda X: (X.sum(), X * 2), lambda X: (X.sum(), X * 2 - 1), "Only item 1"),
        (lambda X: X.ravel(), lambda X: X.ravel() / X.sum(), "factor that is the same for all"),
        (lambda X: X * 2, lambda X: X * X[:, :1], "Each row is the right one times a factor"),
        (lambda X: X * 2, lambda X: X * 2 - X[0], "Each column is the right one plus a shift"),
        (lambda X: X @ X.T, lambda X: X @ X.T + np.eye(len(X)), "Only the diagonal"),
        (lambda X: X.ravel(), lambda X: [*X.flat[:-1], 7], "Only the last entry"),
        (lambda X: (2 * X).clip(0), lambda X: 2 * X, "should be 0"),
        (lambda X: X.ravel(), lambda X: X.cumsum(), "first entry is always right"),
        (lambda X: [str(X[0, 0])], lambda X: list(map(str, X[0])), "should have been left out"),
        (lambda X: [str(X[0, 0])], lambda X: [str(X[0, 0])] * 2, "more than once"),
        (lambda X: [X * 4, X[0] * 2], lambda X: [X * 2, X[0]], "always 1/2 times"),
        (lambda X: {"a": X.ravel()}, lambda X: {"a": X.ravel() + X.sum()}, "In item 'a': yours is"),
    ],
)
def test_a_pattern_in_the_results_is_named(right, wrong, words):
    assert words in said(key_of(right, tables), wrong)


CODE = [
    (lambda X: X.max(axis=1), tables, "return X.max(axis=0)", "wrong `axis`"),
    (lambda X: X - X.max(1)[:, None], tables, "return X - X.max(axis=1)", "keepdims"),
    (lambda X: X.clip(0), vectors, "return np.max(0, X)", "`np.maximum`"),
    (lambda X: np.isnan(X).sum(), with_gaps, "return np.sum(X == np.nan)", "np.isnan"),
    (lambda X: X / 3 + X, vectors, "return X // 3 + X", "rounds down"),
    (lambda X: np.outer(X, X) + 1, vectors, "return X @ X + 1", "outer product"),
    (lambda X: X @ X, vectors, "s = 0\nfor x in X:\n    s = x * x\nreturn s", "`+=`"),
    (
        lambda X: X @ X,
        vectors,
        "s = 0\nfor x in X:\n    s += x * x\n    return s",
        "inside the loop",
    ),
    (lambda X: np.ptp(X), vectors, "a, b = min(X), max(X)\nreturn a - b", "unpacked in the wrong"),
    (lambda X: X[2:] * 3, vectors, "return X[:2] * 3", "wrong side of the cut"),
    (
        lambda X: np.argsort(X < 0, kind="stable"),
        vectors,
        "return np.argsort(1.0 * (X > 0), kind='stable')[::-1]",
        "turns the ties round",
    ),
    (
        lambda X: X.sum(axis=1),
        tables,
        "s = 0\nout = []\nfor row in X:\n    s += sum(row)\n    out.append(s + 0)\nreturn out",
        "afresh in each round",
    ),
    (lambda X: X @ X, vectors, "s = X + X\nreturn np.cos(X[0]) * 7", "never uses `s`"),
    (
        lambda X: [list(X[::2]), list(X[1::2])],
        vectors,
        "out = [[]] * 2\nfor i, x in enumerate(X):\n    out[i % 2].append(x)\nreturn out",
        "very same object",
    ),
    (
        lambda X: X.T @ X + 2 * np.eye(X.shape[1]),
        tables,
        "return X.T @ X + 2",
        "only to the diagonal",
    ),
    (lambda X: np.sum(X * X), vectors, "return np.round(X @ X)", "`round` does not belong"),
    (
        lambda X: X - 0.3 * (X**2 - np.sin(X)),
        vectors,
        "step = 0.3\nreturn X - step * X**2 - np.sin(X)",
        "`step` must reach the last term",
    ),
    (
        lambda X: X.T @ X + 2 * np.eye(X.shape[1]),
        tables,
        "A = X.T @ X\nA += 2\nreturn A",
        "at `A += 2`: this adds to every entry",
    ),
    (lambda X: np.sin(X) @ X, vectors, "return np.sin(X @ X)", "mind the brackets"),
    (lambda X: -np.sort(-X) @ X, vectors, "return np.sort(X) @ X", "sorts the wrong way"),
    (
        lambda X: np.sin(X[-1]),
        vectors,
        "s = np.cos(X[0])\ns += np.sin(X[-1])\nreturn s",
        "replace",
    ),
    (lambda X: np.sin(X / len(X)), tables, "return np.sin(X / X.shape[1])", "`shape[0]` is rows"),
]


def written(folder, body):
    source = "import numpy as np\ndef f(X):\n" + "".join(
        f"    {line}\n" for line in body.split("\n")
    )
    (folder / "answer.py").write_text(source, encoding="utf-8")
    return runpy.run_path(str(folder / "answer.py"))["f"]


@pytest.mark.parametrize(("right", "cases", "body", "words"), CODE, ids=[row[3] for row in CODE])
def test_a_slip_in_the_code_is_named(tmp_path, right, cases, body, words):
    assert words in said(key_of(right, cases), written(tmp_path, body))


@settings(max_examples=25)
@given(st.integers(0, 999))
def test_results_that_are_noise_get_no_diagnosis(seed):
    rng = np.random.default_rng(seed)
    reply = said(key_of(lambda X: X * 2, tables), lambda X: rng.normal(size=X.shape))
    assert reply.endswith("]]")


def test_no_slip_is_named_unless_mending_it_would_do(tmp_path):
    key = key_of(lambda X: np.sin(X).sum(axis=1), tables)
    reply = said(key, written(tmp_path, "return np.cosh(X // 2).sum(axis=0)"))
    assert "not yet" in reply and "Line" not in reply and "rounds" not in reply


def grades(rng):
    return [(rng.integers(0, 4, size=n).astype(float),) for n in (3, 4, 6, 8)]


def test_a_wrong_comparison_is_blamed_and_not_a_line_that_could_make_up_for_it(tmp_path):
    def reciprocal_rank(X):
        return 1 / (1 + np.argmax(np.append(X, 9) > 0))

    body = "found = np.append(X, 9) > 1\nplace = 1 + np.argmax(found)\nreturn 1 / place"
    reply = said(key_of(reciprocal_rank, grades), written(tmp_path, body))
    assert "Line 2" in reply and "factor" not in reply and "Line 4" not in reply


def test_no_step_is_offered_that_only_cancels_the_mistake(tmp_path):
    key = key_of(lambda X: np.sin(X - X.max()), grades)
    reply = said(key, written(tmp_path, "p = np.exp(X - X.max())\nreturn np.sin(p)"))
    assert "`exp` does not belong" in reply and "log" not in reply


def test_nan_is_not_blamed_where_there_is_none(tmp_path):
    key = key_of(lambda X: np.where(X > 0, np.sin(X), 0), vectors)
    assert "nan" not in said(key, written(tmp_path, "return np.sin(X) * np.maximum(X, 0)"))


def test_a_call_that_works_in_place_is_not_said_to_drop_its_result(tmp_path):
    body = "out = []\nfor x in X:\n    out.append(x)\nreturn out"
    assert "drops it" not in said(key_of(lambda X: None, vectors), written(tmp_path, body))


def test_the_case_that_is_shown_differs_visibly():
    key = key_of(lambda X: X, lambda rng: [(np.array([1.0]),), (np.array([300.0, 2.0]),)])
    assert "f(X=[300.0, 2.0])" in said(key, lambda X: X + X**2 / 10_000)


@pytest.mark.parametrize(
    "body", ["raise NotImplementedError\nreturn X", "Y = X + 0\nraise NotImplementedError"]
)
def test_an_answer_beside_the_stubs_raise_is_told_to_remove_it(tmp_path, body):
    key = key_of(lambda X: X, vectors)
    assert "Remove that line" in said(key, written(tmp_path, body))
    assert said(key, written(tmp_path, "raise NotImplementedError")) == "f: not attempted"


def test_code_that_writes_files_is_not_edited_and_run(tmp_path):
    log = tmp_path / "log"
    body = f"with open({str(log)!r}, 'a') as file:\n    file.write('x')\nreturn X.max(axis=0)"
    said(key_of(lambda X: X.max(axis=1), tables), written(tmp_path, body))
    assert log.read_bytes() == b"xxx"


def test_no_edit_changes_a_module(tmp_path):
    before = np.sort, np.pi
    body = "np.sort(X)\nif X[0] < np.pi:\n    X = X * 2\nreturn X"
    assert "not yet" in said(key_of(lambda X: np.cosh(X), vectors), written(tmp_path, body))
    assert (np.sort, np.pi) == before


def test_the_notebooks_data_is_not_copied_for_a_variable_of_the_same_name(tmp_path):
    class Dear(list):
        def __deepcopy__(self, memo):
            raise AssertionError("copied")

    answer = written(tmp_path, "rows = [0]\nrows.append(X.max(axis=0))\nreturn rows[-1]")
    answer.__globals__.update(X=Dear(), rows=(rows := Dear()))
    assert "`axis`" in said(key_of(lambda X: X.max(axis=1), tables), answer) and not rows


def test_a_large_array_shows_its_first_wrong_entry():
    key = key_of(lambda X: X, lambda rng: [(np.arange(600.0).reshape(20, 30),)])
    assert "first is at [3, 7]: yours 0, expected 97" in said(key, lambda X: X * (X != 97))


@settings(max_examples=25)
@given(st.integers(0, 999))
def test_single_precision_passes_and_a_small_error_does_not(seed):
    def projected(A, kind=float):
        values, Q = np.linalg.eigh(A.astype(kind))
        return Q * values.clip(0) @ Q.T

    A = np.random.default_rng(seed).normal(size=(4, 4))
    key = key_of(lambda A: projected(A), lambda rng: [(A + A.T + np.diag([9, 0, 0, -9]),)])
    assert judge("f", key, {"f": lambda A: projected(A, np.float32).tolist()}).status == RIGHT
    assert judge("f", key, {"f": lambda A: projected(A, np.float32) * 1.001}).status != RIGHT


def test_an_author_sets_the_tolerance():
    key = key_of(lambda X: X, vectors, rtol=0.01)
    assert ": right" in said(key, lambda X: X * 1.005) and "not yet" in said(
        key, lambda X: X * 1.02
    )


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda t: t.assign(b=t["a"] + t["a"]), ": right"),
        (lambda t: t.assign(b=t["a"] * 2).to_numpy(), "should be a DataFrame"),
        (lambda t: t.assign(c=t["a"] * 2), "columns are labelled"),
        (lambda t: t.assign(b=t["a"] * 2).reset_index(drop=True), "rows are labelled"),
        (lambda t: t.assign(b=t["a"].fillna(0) * 2), "column to differ is 'b'"),
    ],
)
def test_a_dataframe_as_the_answer(answer, words):
    table = pd.DataFrame({"a": [1.5, np.nan], "s": ["x", None]}, ["p", "q"])
    assert words in said(key_of(lambda t: t.assign(b=2 * t["a"]), lambda rng: [(table,)]), answer)


CLASS = '''class Total:
    """A running sum."""

    def __init__(self, start):
        """Begin at start."""
        self.seen = [start]

    def add(self, x):
        """Take one more, and return self."""
        self.seen.append(x)
        return self
'''


def test_a_class_as_the_answer():
    def made(source):
        exec(source, names := {})
        return names["Total"]

    key = key_of(made(CLASS), lambda rng: [[(1,), ("seen",), ("add", 2), ("seen",)]])
    assert key["cases"][0]["expected"] == [[1], None, [1, 2]]
    assert ": right" in said(key, made(CLASS))
    assert said(key, made(cut_out_answer(CLASS))) == "f: not attempted"
    assert "it.add(2)" in said(key, made(CLASS.replace("append(x)", "insert(0, x)")))


def test_a_slip_in_a_method_is_named(tmp_path):
    def made(source, name):
        (tmp_path / name).write_text(source, encoding="utf-8")
        return runpy.run_path(str(tmp_path / name))["Total"]

    script = [(1,), ("add", 0), ("add", 2), ("seen",)]
    key = key_of(made(CLASS, "right.py"), lambda rng: [script])
    wrong = CLASS.replace("self.seen.append(x)", "if x:\n            self.seen.append(x)")
    reply = said(key, made(wrong, "wrong.py"))
    assert "Line 3 of `add`, at `if x:`: 0 counts as false" in reply and "it.seen yours" in reply


def test_no_edit_hands_an_infinity_to_least_squares(tmp_path):
    """LAPACK may never come back from one."""
    source = """import numpy as np
def lstsq(A, b, given=[]):
    given.append(bool(np.isinf(A).any()))
    return np.linalg.lstsq(np.nan_to_num(A, posinf=1, neginf=1), b)
def f(X):
    return lstsq(X[:, None] / (X[0] + 9), X)[0]
"""
    (tmp_path / "answer.py").write_text(source, encoding="utf-8")
    answer = runpy.run_path(str(tmp_path / "answer.py"))["f"]
    said(key_of(lambda X: np.sin(X[:1]), vectors), answer)
    (was_infinite,) = answer.__globals__["lstsq"].__defaults__
    assert len(was_infinite) > 100 and not any(was_infinite)


def test_a_right_line_is_not_blamed_for_a_slip_that_is_made_twice_below_it(tmp_path):
    body = (
        "total = X.sum(axis=1, keepdims=True)\n"
        "low = X.min(axis=0, keepdims=True)\n"
        "return total * (X - low) * X.max(axis=0, keepdims=True)"
    )
    key = key_of(lambda X: np.array([x.sum() * (x - x.min()) * x.max() for x in X]), tables)
    words = said(key, written(tmp_path, body))
    assert "Line 3" in words and "wrong `axis`" in words and "made again" in words


@pytest.mark.slow
@settings(max_examples=8)
@given(st.floats(1e-3, 1e6))
def test_a_sealed_value_is_judged_but_cannot_be_read(value):
    key = sealed("f", make_key(Exercise("f"), [value, "word"], seed=0))
    assert "word" not in json.dumps(key) and repr(value) not in key["cases"][0]["expected"].values()
    assert judge("f", key, {"f": (value * (1 + 5e-7), "word")}).status == RIGHT
    assert judge("f", key, {"f": (value * 1.001, "word")}).status != RIGHT


def test_the_failing_arguments_are_left_behind_but_never_over_the_learners_own(toy):
    code = 'double = lambda x: 0\ncheck("double")'
    exec(code, names := {"check": check})
    assert names["failing_arguments"] == (3,)
    exec(code, names := {"check": check, "failing_arguments": "mine"})
    assert names["failing_arguments"] == "mine"
