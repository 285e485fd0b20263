"""A goal in an instructor's private exercise: in `check`, `progress`, `export` and `grade`."""

import nbformat
import numpy as np
import pytest

from chapter_code.course import Goal, check, ready
from companion.cli import main
from tests.companion.grading.classroom import grade, table
from tests.copies import contents, replace

QUIZ = '''\
# %% [markdown]
# # Solutions for a quiz

# %%
import numpy as np

from chapter_code.course import Goal, check, ready

# %% tags=["demo"]
HALF = 50

# %% tags=["starter"]
def middle(x):
    """Return a guess at the centre."""
    return np.mean(x)

# %% tags=["answer"]
def middle(x):
    """Return a guess at the centre."""
    return np.median(x)

# %% tags=["goal"]
goal = Goal("middle", "error", at_most=0.3, points=4)

@goal.trials
def _(rng):
    for centre in rng.normal(0, 100, 20):
        yield (centre + rng.standard_cauchy(200),), centre

@goal.score
def _(result, truth):
    return abs(result - truth)

# %%
check("middle")
'''


@pytest.fixture
def quiz(toy):
    (toy / "solutions/scripts/quiz.py").write_text(QUIZ, encoding="utf-8")
    assert main(["stubs"]) == 0
    return toy


def answered(book, body):
    return (book / "exercises/quiz.ipynb").read_bytes().replace(b"np.mean(x)", body.encode())


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("np.sort(x)[60:140].mean()", "middle: right (error 0."),
        ("np.mean(x)", "the mark is at most 0.3"),
        ("None", "`return` missing"),
        ("'text'", "cannot be scored"),
        ("x[999]", "IndexError"),
        ("float('nan')", "not yet"),
    ],
)
def test_any_answer_that_reaches_the_mark_passes(quiz, capsys, body, words):
    exec(f"def middle(x):\n    return {body}\ncheck('middle')", {"check": check, "np": np})
    assert words in capsys.readouterr().out


def test_ready_says_what_is_still_to_do(quiz, capsys):
    assert eval("ready('double')", {"ready": ready, "double": lambda x: 2 * x})
    assert not eval("ready('double', 'middle')", {"ready": ready, "double": lambda x: 2 * x})
    assert capsys.readouterr().out.endswith("can run: middle\n")


@pytest.mark.slow
def test_a_students_copy_scores_it_without_holding_the_answer(
    quiz, monkeypatch, capsys, tmp_path_factory
):
    handout = tmp_path_factory.mktemp("handout")
    assert main(["record", "notebooks/01"]) == main(["export", str(handout)]) == 0
    assert not [n for n, data in contents(handout / "exercises").items() if b"np.median" in data]
    replace(handout / "exercises/quiz.ipynb", "np.mean(x)", "np.median(x)")
    monkeypatch.chdir(handout)
    assert main(["progress", "quiz"]) == 0
    assert "quiz: 1 of 1" in capsys.readouterr().out


@pytest.mark.slow
def test_grading_runs_a_demonstration_only_for_an_answer_that_needs_it(quiz):
    files = {"plain": "np.mean(x)", "good": "np.median(x)", "needs": "np.percentile(x, HALF)"}
    results = grade(quiz, {f"{name}.ipynb": answered(quiz, body) for name, body in files.items()})
    assert {name: result["middle"][0] for name, result in results.items()} == {
        "plain": 0,
        "good": 4,
        "needs": 4,
    }
    assert "the mark is at most 0.3" in results["plain"]["middle"][1]
    assert len(table(quiz / "out/gradebook.csv")) == 3
    assert nbformat.read(quiz / "exercises/quiz.ipynb", 4).metadata.companion.format == 3


def test_a_goal_that_leans_on_another_cell_is_refused(quiz, capsys):
    replace(quiz / "solutions/scripts/quiz.py", "rng.normal(0, 100, 20)", "[middle([1])]")
    assert main(["stubs"]) == 1
    assert "Its cell runs alone" in capsys.readouterr().err


@pytest.mark.parametrize("marks", [{}, {"at_least": 1, "at_most": 2}, {"at_least": float("nan")}])
def test_a_goal_needs_one_mark(marks):
    with pytest.raises(ValueError, match="one finite mark"):
        Goal("name", "score", **marks)
