"""The commands for a clone, as typed, in a real one that installs itself and runs its own code."""

import os
import shutil
import zipfile
from urllib.request import urlopen

import nbformat
import pytest

from companion.book.layout import version_of
from tests.book import rules
from tests.book.test_manual import blocks
from tests.commands import work
from tests.commands.server import LAB_ADDRESS, Server, is_listening, wait_for
from tests.commands.shell import Shell, repository
from tests.companion.copies.editions import commit, git
from tests.copies import assert_every_answer_is_in_place
from tests.lab import BOOK
from tests.releases.conftest import RELEASES

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="types into bash")]


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    return repository(tmp_path_factory.mktemp("remote"))


@pytest.fixture(scope="module")
def installed(remote, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("new user")
    git(scratch, "clone", remote, "my book")
    shell = Shell.new(scratch).at("my book")
    assert "Bytecode compiled" in shell.types("python3 run.py companion --version")
    return shell


@pytest.fixture
def shell(installed, remote):
    """The one install serves every test, and each starts with the book as it was cloned."""
    first = git(remote, "rev-parse", "HEAD").decode().strip()
    yield installed
    for folder in (remote, installed.folder):
        git(folder, "reset", "--hard", first)
    git(installed.folder, "update-ref", "refs/remotes/origin/main", first)
    git(installed.folder, "clean", "-dfx", "-e", ".venv", "-e", ".envs", "-e", "__pycache__")


def test_a_later_command_prints_only_its_own_output(shell):
    assert shell.types("python3 run.py companion --version") == version_of(BOOK) + "\n"
    assert git(shell.folder, "status", "--porcelain") == b""


def test_the_tests_run_before_anything_optional_is_installed(shell):
    """Each is narrowed to a few of its tests. .ci/run types the first in full."""
    few = shell.at(".", PYTEST_ADDOPTS="-n0 -k 'primer or (shipped_blank and 02)'")
    assert " passed" in few.types("python3 run.py pytest")
    assert " passed" in few.types("python3 run.py pytest notebooks")
    assert "1 passed" in few.types("python3 run.py pytest -m slow")


def test_the_start_pages_commands_work_in_jupyterlabs_terminal(shell):
    work.answer(shell.folder)
    with shell.starts("python3 run.py", LAB_ADDRESS) as address:
        lab = Server(*address.groups())
        assert f"{work.STEM}: 3 of" in lab.types(shell.line("companion progress"))
        assert "is blank again" in lab.types(shell.line("companion reset 2"))
        lab.types(shell.line("companion install peers"))
        assert lab.runs(["import lightgbm, bm25s; print('found')"]) == "found\n"
    assert "0 of" in shell.types("python3 run.py companion progress")
    assert "already blank" in shell.types("python3 run.py companion reset 8")
    assert "already blank" in shell.types("python3 run.py companion reset 02")


def test_options_reach_jupyterlab(shell):
    with shell.starts("python3 run.py companion open --port 8899", LAB_ADDRESS) as address:
        assert "00_start_here" in Server(*address.groups()).first_page()
        assert 8899 <= int(address[1]) < 8950  # JupyterLab takes the next port if one is in use
    loopback = shell.meaning({"0.0.0.0": "127.0.0.1"})  # a test serves nothing to the network
    with loopback.starts("python3 run.py companion open --ip 0.0.0.0", LAB_ADDRESS) as address:
        assert "00_start_here" in Server(*address.groups()).first_page()


def test_the_frameworks_are_installed_into_the_books_environment(shell, tmp_path):
    """Two empty wheels stand in for several GB."""
    for name in ("torch", "tensorflow"):
        with zipfile.ZipFile(tmp_path / f"{name}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"stand_in_{name}.py", "")
            about = f"{name}-1.dist-info"
            wheel.writestr(
                f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"
            )
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")
    (tmp_path / "uv.toml").write_text(
        f"[pip]\nno-index = true\nfind-links = ['{tmp_path}']", "utf-8"
    )
    offline = shell.at(".", UV_CONFIG_FILE=str(tmp_path / "uv.toml"))
    offline.types("python3 run.py companion install frameworks")
    with offline.starts("python3 run.py", LAB_ADDRESS) as address:
        lab = Server(*address.groups())
        lab.types(shell.line("companion install frameworks"))
        assert lab.runs(["import stand_in_torch, stand_in_tensorflow; print('found')"]) == "found\n"
    for stand_in in shell.folder.glob(".venv/lib/*/site-packages/t[oe][rn]*-1.dist-info"):
        shutil.rmtree(stand_in)


def test_an_answered_and_annotated_clone_updates_itself(shell, remote):
    work.answer(shell.folder)
    with shell.starts("python3 run.py", LAB_ADDRESS) as address:
        lab = Server(*address.groups())
        open_tab = work.annotate(lab)
        work.write_later_edition(remote)
        commit(remote)
        assert "restart the kernel" in shell.types("python3 run.py companion update")
        work.assert_has_later_edition(shell.folder)

        lab.ask(f"api/contents/{work.CHAPTER}", "PUT", open_tab)
        assert "renewed 2 files" in lab.types(shell.line("companion update"))
        work.assert_has_later_edition(shell.folder)
        assert work.NEWS in str(lab.ask(f"api/contents/{work.CHAPTER}")["content"])
    assert shell.types("python3 run.py companion --version").endswith(f"{work.LATER_VERSION}\n")
    assert f"{work.STEM}: 3 of" in shell.types("python3 run.py companion progress")
    assert git(shell.folder, "diff", "--name-only", "origin/main").decode().split() == [work.STUB]


def test_a_fork_with_commits_of_its_own_follows_upstream(shell, remote, tmp_path):
    git(tmp_path, "clone", remote, upstream := tmp_path / "upstream")
    work.write_later_edition(upstream)
    commit(upstream)
    work.answer(shell.folder)
    commit(shell.folder)
    shell.meaning({"URL": upstream}).types("git remote add upstream URL")
    shell.types("python3 run.py companion update")
    shell.types("git add --all")
    shell.types("git commit")
    git(shell.folder, "merge-base", "--is-ancestor", "upstream/main", "HEAD")
    git(shell.folder, "remote", "remove", "upstream")
    work.assert_has_later_edition(shell.folder, is_annotated=False)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_changelogs_way_out_for_a_clone_of_an_earlier_release(shell, release, tmp_path):
    shutil.unpack_archive(release / "copies.tar.xz", tmp_path)
    origin, old = tmp_path / "instructor", tmp_path / "old clone"
    git(origin, "init")
    commit(origin)
    git(tmp_path, "clone", origin, old)
    (answered,) = tmp_path.glob("handed_in/*/*.ipynb")
    stub = shutil.copy(answered, old / "exercises" / answered.name)
    git(origin, "rm", "-rq", ".")
    repository(origin)

    shell.meaning({"OLD_FOLDER": old}).types("python3 run.py companion update OLD_FOLDER")
    assert_every_answer_is_in_place(rules.read(answered).cells, stub)
    assert git(old, "status", "--porcelain").decode() == f" M exercises/{answered.name}\n"


def test_a_week_of_teaching(shell):
    shell.types("python3 run.py companion export handout --chapters 2")
    stub = work.answer(shell.folder / "handout")
    with zipfile.ZipFile(shell.folder / "week2.zip", "w") as download:
        download.writestr(f"studentone_101_9001_{work.STEM}.ipynb", nbformat.writes(stub))
    (shell.folder / "roster.csv").write_text(
        'Student,ID,Week 2 (77)\n"One, Student",101,\n', "utf-8"
    )
    shell.types("python3 run.py companion grade week2.zip --out week2 --roster roster.csv")
    assert float((shell.folder / "week2/roster.csv").read_text("utf-8").split(",")[-1]) > 0


def test_the_site_is_built_and_served(shell):
    for page in shell.folder.glob("[ens]*/**/[01][0-9]*"):
        if page.name[:2] not in ("00", "02"):  # tests/browser builds the whole book
            page.unlink()
    shell.types("python3 run.py companion install site")
    shell.types("python3 run.py companion site public")
    with shell.starts("python3 -m http.server --bind 127.0.0.1 -d public", "Serving HTTP"):
        wait_for(lambda: is_listening(8000))
        with urlopen("http://127.0.0.1:8000/") as page:
            assert b"Other Forms of Learning" in page.read()


def test_an_authors_commands(shell):
    quiz = blocks("docs/teaching.md", "python")[0]
    (shell.folder / "solutions/scripts/quiz.py").write_text(quiz, "utf-8")
    assert "quiz.ipynb: recorded" in shell.types("python3 run.py companion record quiz")
    assert "written" not in shell.types("python3 run.py companion stubs")
    assert f"{work.CHAPTER}: " in shell.types("python3 run.py companion record 02")
    frozen = shell.at(".", NUMBA_DISABLE_JIT="1").meaning({"COMMIT": "HEAD"})  # its models are tiny
    frozen.types("python3 run.py python -m tools.freeze_release COMMIT")
    assert len(list(shell.folder.glob("tests/releases/*/copies.tar.xz"))) == len(RELEASES) + 1


def test_the_long_measurements_get_under_way(shell):
    """They take many minutes, and whether a speed target is met is no matter for a test."""
    shell.types("python3 run.py companion install peers")
    with shell.starts("python3 run.py python -m benchmarks", r"\nall_notebooks\n"):
        pass
    with shell.starts("python3 run.py python -m benchmarks readers bm25", r"\nreaders\n  \w"):
        pass
    with shell.starts("python3 run.py python -m tools.goal_scores 02", "plain: mean"):
        pass
    with shell.starts("python3 run.py python tools/portability.py 02", "== python3.11"):
        pass  # its first case needs conda, which this shell lacks
