import shutil

import numpy as np
import pytest
from sklearn.datasets import _twenty_newsgroups, fetch_20newsgroups, load_files

from chapter_code.data import load_newsgroups

GROUPS = ["b.two", "a.one"]


@pytest.fixture
def folder(tmp_path):
    for part in ("train", "test"):
        for group in (*GROUPS, "c.other"):
            place = tmp_path / "copy" / f"20news-bydate-{part}" / group
            place.mkdir(parents=True)
            for n in (8, 9, 10, 11):
                post = f"From: x\n\n> quoted\ncafé {part} {group} {n}\n--\nsignature"
                (place / str(n)).write_bytes(post.encode("latin-1"))
    return tmp_path / "copy"


@pytest.mark.parametrize("form", [None, "gztar", "zip"])
def test_a_copy_gives_what_scikit_learn_would(folder, form, monkeypatch):
    def unpacked(**_):
        parts = ("train", "test")
        return {p: load_files(folder / f"20news-bydate-{p}", encoding="latin1") for p in parts}

    monkeypatch.setattr(_twenty_newsgroups, "_download_20newsgroups", unpacked)
    remove = ("headers", "footers", "quotes")
    home = folder.parent / "home"
    expected = fetch_20newsgroups(data_home=home, subset="all", categories=GROUPS, remove=remove)
    path = shutil.make_archive(str(folder.parent / "posts"), form, folder) if form else folder
    monkeypatch.setenv("NEWSGROUPS_PATH", str(path))
    texts, y = load_newsgroups(GROUPS)
    assert texts == expected.data
    np.testing.assert_array_equal(y, expected.target)


def test_with_no_copy_it_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.delenv("NEWSGROUPS_PATH", raising=False)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="set NEWSGROUPS_PATH"):
        load_newsgroups(GROUPS, download=False)


@pytest.mark.parametrize(
    ("place", "groups", "cause"),
    [
        ("nowhere", GROUPS, "does not exist"),
        ("20news-bydate-train", GROUPS, "does not hold both"),
        ("20news-bydate-train/a.one/8", GROUPS, "no whole archive"),
        (".", ["a.uno"], "No newsgroup is called 'a.uno'"),
    ],
)
def test_a_wrong_path_or_group_is_named(folder, monkeypatch, place, groups, cause):
    monkeypatch.setenv("NEWSGROUPS_PATH", str(folder / place))
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        load_newsgroups(groups)
