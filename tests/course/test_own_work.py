"""An answer that leans on the book's code or data earns nothing, and is told why."""

import sys

import pytest

from chapter_code.course import check
from companion.authoring.stubs import make_stub
from companion.authoring.twins import read_newer_side
from companion.cli import main
from tests.companion.grading.classroom import (
    grade,
    notebook,
    page,
    remarks,
)

QUIZ = '''\
# %% [markdown]
# # Solutions for a quiz

# %%
import numpy as np

from chapter_code.course import Exercise, Goal, check
from chapter_code.foundations import log_softmax

# %% [markdown]
# ## Exercise 1

# %% tags=["answer"]
def chances(z):
    """Return the softmax."""
    return np.exp(log_softmax(z))

# %% tags=["checker"]
exercise = Exercise("chances", allows=["as_floats"])
_ = exercise.cases(lambda rng: [(rng.normal(size=(2, 3)),)])

# %% tags=["answer"]
half = 0.5

# %% tags=["checker"]
exercise = Exercise("half")

# %% [markdown]
# ### Goal

# %% tags=["answer"]
def names(X, y, X_new):
    """Return the species of each new flower."""
    return y[np.abs(X_new[:, None, 2] - X[:, 2]).argmin(axis=1)]

# %% tags=["goal"]
from sklearn.datasets import load_iris

goal = Goal("names", "accuracy", at_least=0.5)

@goal.trials
def _(rng):
    X, y = load_iris(return_X_y=True)
    yield (X[::2], y[::2], X[1::2]), y[1::2]

_ = goal.score(lambda result, truth: np.mean(result == truth))
'''
NEAREST = "y[np.abs(X_new[:, None, 2] - X[:, 2]).argmin(axis=1)]"
GOAL = "def names(X, y, X_new):\n    "
LOADS = "from sklearn.datasets import load_iris\nALL, LABELS = load_iris(return_X_y=True)"
BORROWED = {
    "alias": ("chances", ["from chapter_code.foundations import softmax as chances"], "`softmax`"),
    "wrapped": (
        "chances",
        ["import chapter_code.foundations as f", "def chances(z):\n    return f.softmax(z)"],
        "`softmax`",
    ),
    "by importlib": (
        "chances",
        [
            "import chapter_code.foundations",  # a first import could use up the call's 5 seconds
            "chances = lambda z: __import__('chapter_code.foundations').foundations.softmax(z)",
        ],
        "`softmax`",
    ),
    "through a library": (
        "chances",
        [
            "from chapter_code.foundations import softmax",
            "def chances(z):\n    return np.apply_along_axis(softmax, 1, z)",
        ],
        "`softmax`",
    ),
    "a value": (
        "half",
        ["from chapter_code.foundations import softmax", "p = softmax([0, 0])", "half = p[0]"],
        "`softmax`",
    ),
    "a model": (
        "names",
        [
            "from chapter_code.foundations import SoftmaxRegression",
            "class Mine(SoftmaxRegression): ...",
            f"{GOAL}return Mine().fit(X, y).predict(X_new)",
        ],
        "`SoftmaxRegression`",
    ),
    "loaded inside": (
        "names",
        [f"{GOAL}from chapter_code.data import load_auto\n    load_auto()\n    return {NEAREST}"],
        "`load_auto`",
    ),
    "loaded before": ("names", [LOADS, f"{GOAL}return LABELS[1::2]"], "`LABELS`"),
    "a table made from it": (
        "names",
        [
            LOADS,
            "known = {}\nfor row, label in zip(ALL, LABELS):\n    known[hash(tuple(row))] = label",
            "del ALL, LABELS\ndef look(row):\n    return known[hash(tuple(row))]",
            f"{GOAL}return list(map(look, X_new))",
        ],
        "`known`",
    ),
    "in a helper file": (
        "names",
        ["import my_helper", f"{GOAL}return my_helper.LABELS[1::2]"],
        "`load_iris`",
    ),
}
OWN = {
    "an allowed helper": (
        "chances",
        [
            "from chapter_code.foundations import log_softmax",
            "chances = lambda z: np.exp(log_softmax(z))",
        ],
    ),
    "compared in another cell": (
        "chances",
        [
            "from chapter_code.foundations import softmax\ntheirs = softmax([1, 2])",
            "def softmax(z):\n    return np.exp(z) / np.exp(z).sum(1, keepdims=True)",
            "def chances(z):\n    return softmax(z)",
        ],
    ),
    "the same names as the data": (
        "names",
        [LOADS, "X, y = ALL, LABELS", f"{GOAL}return {NEAREST}"],
    ),
    "a size taken from the data": (
        "names",
        [
            LOADS,
            "D = ALL.shape[1]\nEYE = np.eye(100 * D)",
            f"{GOAL}X = X @ EYE[:D, :D]\n    return {NEAREST}",
        ],
    ),
}


@pytest.fixture
def quiz(toy, monkeypatch):
    (toy / "solutions/scripts/quiz.py").write_text(QUIZ, "utf-8")
    (toy / "my_helper.py").write_text(LOADS, "utf-8")
    monkeypatch.syspath_prepend(toy)
    assert main(["stubs"]) == 0
    yield toy
    sys.modules.pop("my_helper", None)


def reply(name, cells, capsys):
    cells = ["import numpy as np", *cells, f"check({name!r})"]
    namespace = {"check": check, "_ih": cells, "__name__": "__main__"}
    capsys.readouterr()
    for cell in cells:
        exec(cell, namespace)
    return " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(("name", "cells", "words"), BORROWED.values(), ids=BORROWED)
def test_check_says_what_was_borrowed(quiz, capsys, name, cells, words):
    said = reply(name, cells, capsys)
    assert said.startswith(f"{name}: not yet (it must be your own work)") and words in said


@pytest.mark.parametrize(("name", "cells"), OWN.values(), ids=OWN)
def test_own_work_passes(quiz, capsys, name, cells):
    assert reply(name, cells, capsys).startswith(f"{name}: right")


@pytest.mark.slow
def test_grading_agrees_with_check(quiz):
    every = BORROWED | OWN
    files = {f"{s}/x.ipynb": notebook("import numpy as np", *case[1]) for s, case in every.items()}
    files["alias/x.ipynb"] = notebook(
        *BORROWED["alias"][1], "half = 1"
    )  # so that it names its chapter
    results = grade(quiz, files | {"in a helper file/my_helper.py": LOADS.encode()})
    for student, (name, _, *words) in every.items():
        score, reason = results[student][name]
        assert score == (student in OWN) and all(word in reason for word in words), student


def test_the_task_says_what_it_allows(quiz):
    stub = make_stub(read_newer_side(quiz / "solutions/quiz.ipynb"))
    opening, exercise, goal = (c.source for c in stub.cells if c.cell_type == "markdown")
    assert "only if its task says so" in opening and "only the data in its arguments" in goal
    assert "may call `as_floats`, `log_softmax`." in exercise


@pytest.mark.slow
def test_a_score_far_above_ours_gets_a_remark_that_only_the_instructor_sees(quiz):
    text = QUIZ.replace(NEAREST, "np.where(X_new[:, 0] < 5.3, 0, 1)")
    (quiz / "solutions/scripts/quiz.py").write_text(text, "utf-8")
    answers = {"far": "np.repeat([0, 1, 2], 25)", "near": "np.where(X_new[:, 0] < 5.5, 0, 1)"}
    grade(
        quiz,
        {
            f"{s}.ipynb": notebook("import numpy as np", f"{GOAL}return {a}")
            for s, a in answers.items()
        },
    )
    assert "accuracy 1, far better than our" in remarks(quiz)["far"] and not remarks(quiz)["near"]
    assert "far better" not in page(next(quiz.glob("out/feedback/far-*"))).text
