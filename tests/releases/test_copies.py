"""The folders that a release gave to a learner and to a class, under today's commands."""

import csv
import shutil

import pytest

from chapter_code.course._answer_key import read_keys
from companion.authoring.checks import equal_but_for_rounding
from companion.book.layout import checks_path
from companion.book.manifest import OF_GRADES
from companion.cli import main
from companion.copies.export import export_book
from companion.copies.update.from_folder import put_book, update_from_folder
from tests.book import rules
from tests.companion.grading.classroom import run_grade
from tests.copies import assert_every_answer_is_in_place, contents, dead_links
from tests.lab import BOOK

pytestmark = pytest.mark.slow

each_copy = pytest.mark.parametrize("copy", ["learner", "student"])


@pytest.fixture
def old(release, tmp_path):
    shutil.unpack_archive(release / "copies.tar.xz", tmp_path)
    return tmp_path


def answered(old):
    """The name of the stub that was worked in, and how many of how many exercises it passes."""
    rows = table(old / "marks/grades.csv")
    scores = [row["score"] for row in rows if not row["exercise"].startswith("question")]
    return next(old.glob("handed_in/*/*.ipynb")).name, len(scores) - scores.count("0"), len(scores)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@each_copy
def test_an_answered_stub_is_checked_as_it_was(old, copy, monkeypatch, capsys):
    name, right, total = answered(old)
    monkeypatch.chdir(old / copy / "exercises")
    exec("\n".join(rules.sources(rules.read(old / copy / "exercises" / name), "code")), {})
    assert capsys.readouterr().out.count(": right") == right == total - 1
    assert main(["progress"]) == 0
    printed = capsys.readouterr().out
    assert f"{name.removesuffix('.ipynb')}: {right} of {total}" in printed
    assert "not started" in printed  # the other stub still matches its hash


@each_copy
def test_reset_keeps_the_work_and_restores_the_stub(old, copy, monkeypatch):
    stub = old / copy / "exercises" / answered(old)[0]
    work = stub.read_bytes()
    monkeypatch.chdir(old / copy)
    assert main(["reset", stub.stem]) == 0
    assert work in contents(old / copy).values()
    assert b"A sentence of my own" in work and b"A sentence of my own" not in stub.read_bytes()


def test_grading_again_gives_the_old_scores_and_keeps_the_written_marks(old, monkeypatch):
    monkeypatch.chdir(old / "learner")
    sheets = {name: table(old / "marks" / name) for name in ("grades.csv", "gradebook.csv")}
    has_manifest = (old / "marks" / OF_GRADES).exists()  # the first release wrote each folder once
    out = old / ("marks" if has_manifest else "again")
    assert run_grade("../handed_in", "--out", str(out), "--seed=0") == 0
    for name, before in sheets.items():
        now = table(out / name)
        kept = [column for column in before[0] if column not in ("reason", "remarks")]
        assert set(before[0]) <= set(now[0])
        assert [[row[c] for c in kept] for row in now] == [[row[c] for c in kept] for row in before]
    assert "A sentence of my own" in (out / "written_answers.html").read_text("utf-8")
    assert {path.name for path in out.glob("backups/*")} <= {"written_marks.1.csv"}
    if has_manifest:
        assert "Nearly all of it." in next(out.glob("feedback/*")).read_text("utf-8")


def test_an_instructors_old_book_can_still_be_exported(old, monkeypatch):
    monkeypatch.chdir(old / "instructor")
    assert main(["export", "../again"]) == 0
    assert dead_links(old / "again") == [] and not (old / "again/solutions").exists()
    for checks in (old / "student/exercises/checks").glob("[0-9]*.json"):
        now = read_keys(old / "again/exercises/checks" / checks.name)
        for name, key in read_keys(checks).items():
            first = first_cases(now[name], len(key["cases"]))  # more are drawn now
            assert equal_but_for_rounding({part: first[part] for part in key}, key)


def first_cases(key, n):
    mistakes = [mistake | {"results": mistake["results"][:n]} for mistake in key["mistakes"]]
    return key | {"cases": key["cases"][:n], "mistakes": mistakes}


def test_the_receipt_lets_todays_book_renew_what_was_not_touched(old):
    stub = old / "learner/exercises" / answered(old)[0]
    work = stub.read_bytes()
    put_book(BOOK, old / "learner")
    put_book(BOOK, old / "new")
    assert contents(old / "learner/notebooks") == contents(old / "new/notebooks")
    assert stub.read_bytes() == work


@each_copy
def test_an_update_brings_todays_book_with_every_answer_in_place(old, copy, monkeypatch, capsys):
    name = answered(old)[0]
    stub = old / copy / "exercises" / name
    before = rules.read(stub).cells
    source = BOOK if copy == "learner" else old / "handout"
    if copy == "student":
        export_book(BOOK, source, [name[:2]])
    update_from_folder(source, old / copy)
    assert_every_answer_is_in_place(before, stub)
    assert not (old / copy / "exercises/checks/retired.json").exists()
    if copy == "student":
        assert contents(old / copy / "companion") == contents(source / "companion")
        assert len(list((old / copy).glob("exercises/*.ipynb"))) == 2  # the other was not chosen

    monkeypatch.chdir(old / copy)
    capsys.readouterr()
    assert main(["progress", name[:2]]) == 0
    still_set = read_keys(checks_path(BOOK, stub.stem))
    rows = table(old / "marks/grades.csv")
    n_right = sum(row["score"] != "0" and row["exercise"] in still_set for row in rows)
    assert f": {n_right} of" in capsys.readouterr().out
    assert n_right > 0 or "No longer set" in stub.read_text("utf-8")
