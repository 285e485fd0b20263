"""How pytest checks the notebooks. Needs no other file, so it works in any copy of the book."""

import functools
import gc
import importlib
import os
import re
import tempfile
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

Report = TypeVar("Report", pytest.TestReport, pytest.CollectReport)

# A learner's answers must never fail the tests, and importing a twin would run its chapter.
collect_ignore = ["exercises", "benchmarks", "tools", "run.py"]
collect_ignore += ["companion/site/sphinx_extension.py"]  # it imports an optional library
NEVER_COLLECTED = {"scripts", ".ipynb_checkpoints", ".backups", "backups"}
NEED_MODELS = ("16_pretrained_transformer.ipynb", "judged_search.ipynb")
SLOW_UNLESS_NAMED = ("notebooks/extras/", "notebooks/projects/", "tests/companion/")
FRAMEWORKS = ("torch", "tensorflow")
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# Linux's malloc then reuses the memory of large arrays, in place of asking the system each time.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}
# Python looks for garbage after every 700 new objects, which is slow beside lists of tokens.
OBJECTS_BETWEEN_COLLECTIONS = 100_000
SHARED_NEWSGROUPS = Path(__file__).parents[1] / "shared/data/20news/20news-bydate.tar.gz"
SHARED_COLLECTION = Path(__file__).parents[1] / "shared/data/cranfield"
# The workers start with these, so that short tests are left to fill the cores at the end.
LONGEST_FIRST = (
    "tests/commands/",
    "tests/book/test_labs.py",
    "tests/install/",
    "tests/browser/",
    "notebooks/",
    "tests/claims/",
    "tests/companion/grading/",
    "tests/search/",
    "tests/book/",
    "solutions/",
)

# Every kernel under test runs this first. It raises RuntimeError because libraries catch
# OSError, and then retry or carry on.
STAY_OFFLINE = """
def _stay_offline():
    import ipaddress
    import sys

    def is_local(host):
        if isinstance(host, bytes):
            host = host.decode()
        try:
            return host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
        except ValueError:
            return False

    def refuse_network(event, args):
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            host = args[1][0] if isinstance(args[1], tuple) else None  # else a Unix socket
        elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
            host = args[0]
        elif event == "socket.getnameinfo":
            host = args[0][0]
        else:
            return
        if not is_local(host):
            raise RuntimeError(f"The book must run offline, but this cell asked for {host!r}")

    sys.addaudithook(refuse_network)

_stay_offline()
del _stay_offline
"""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--again", action="store_true", help="run each chapter's cells a second time")


def pytest_configure(config: pytest.Config) -> None:
    """Give kernels a profile of their own: offline, and free of the user's start-up files."""
    ipython_dir = tempfile.TemporaryDirectory(prefix="ipython-", ignore_cleanup_errors=True)
    config.add_cleanup(ipython_dir.cleanup)
    startup = Path(ipython_dir.name, "profile_default", "startup")
    startup.mkdir(parents=True)
    (startup / "stay_offline.py").write_text(STAY_OFFLINE, encoding="utf-8")
    seldom = f"__import__('gc').set_threshold({OBJECTS_BETWEEN_COLLECTIONS})"
    (startup / "collect_garbage_seldom.py").write_text(seldom, encoding="utf-8")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    environment = pytest.MonkeyPatch()
    environment.setenv("IPYTHONDIR", ipython_dir.name)
    if config.getoption("numprocesses", None):  # the workers, which inherit this, fill the cores
        for name, value in (dict.fromkeys(THREAD_COUNTS, "1") | KEEP_MEMORY).items():
            environment.setenv(name, os.environ.get(name, value))
        config.option.loadscopereorder = False  # or xdist starts with the files of most tests
    if SHARED_NEWSGROUPS.exists() and not os.environ.get("NEWSGROUPS_PATH"):
        environment.setenv("NEWSGROUPS_PATH", str(SHARED_NEWSGROUPS))
    if SHARED_COLLECTION.exists() and not os.environ.get("COLLECTION_PATH"):
        environment.setenv("COLLECTION_PATH", str(SHARED_COLLECTION))
    config.add_cleanup(environment.undo)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    is_kept_copy = re.search(r"-mine\d+$", collection_path.stem)  # of a chapter, from an update
    return True if collection_path.name in NEVER_COLLECTED or is_kept_copy else None


def pytest_collectstart(collector: pytest.Collector) -> None:
    if isinstance(collector, IPyNbFile):
        # HTML differs between library versions. Its text/plain twin is still compared.
        collector.skip_compare += ("text/html",)
        # A new install builds its font cache, and says so: let that happen here, not in a cell.
        importlib.import_module("matplotlib.font_manager")


@functools.cache
def why_no_newsgroups() -> str | None:
    """None if there is a copy to test with. Tests never download."""
    from chapter_code.data import load_newsgroups

    try:
        if not os.environ.get("NEWSGROUPS_PATH"):
            load_newsgroups(["sci.space"], download=False)
    except FileNotFoundError as error:
        return str(error)
    return None


@functools.cache
def why_no_models() -> str | None:
    """None if chapter 16's models have been downloaded."""
    from chapter_code.transformer import CrossEncoder, SentenceEncoder

    if SentenceEncoder().is_downloaded and CrossEncoder().is_downloaded:
        return None
    return "needs two models of 90 MB, which tests never download: run chapter 16 once"


@functools.cache
def is_learners_project(path: Path) -> bool:
    """Whether it is a term project that has been edited since it was recorded."""
    if path.parent.name != "projects" or path.suffix != ".ipynb":
        return False
    from companion.book.manifest import hashes_of
    from companion.copies.update.compare import stamp_of

    return bool(stamp_of(path) != hashes_of(path).content)


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    skip_what_cannot_run(items)
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS:  # no file or folder was named
        for item in items:
            if item.nodeid.startswith(SLOW_UNLESS_NAMED):
                item.add_marker(pytest.mark.slow)
    if hasattr(config, "workerinput"):
        items.sort(key=place_in_queue)


def place_in_queue(item: pytest.Item) -> tuple[int, int]:
    """The same for all the tests of a file. Later chapters take longer, so they come first."""
    ranks = (n for n, start in enumerate(LONGEST_FIRST) if item.nodeid.startswith(start))
    chapter = re.search(r"\d\d", item.path.name)
    return next(ranks, len(LONGEST_FIRST)), -int(chapter[0]) if chapter else 0


def skip_what_cannot_run(items: list[pytest.Item]) -> None:
    """Skip a learner's project, and what needs more than the default install. Say why."""
    for item in items:
        page = item.callspec.params.get("path") if hasattr(item, "callspec") else item.path
        if isinstance(page, Path) and is_learners_project(page):
            item.add_marker(pytest.mark.skip(reason=f"{page.name} holds your own work"))
        needs_it = item.path.name == "newsgroups.ipynb" or item.get_closest_marker("newsgroups")
        if needs_it and (reason := why_no_newsgroups()):
            item.add_marker(pytest.mark.skip(reason=reason))
        needs_it = item.path.name == "judged_search.ipynb" or item.get_closest_marker("cranfield")
        if needs_it and not os.environ.get("COLLECTION_PATH"):
            item.add_marker(pytest.mark.skip(reason="set COLLECTION_PATH to a copy of Cranfield"))
        needs_it = item.path.name in NEED_MODELS and item.path.parent.name != "solutions"
        if (needs_it or item.get_closest_marker("pretrained")) and (reason := why_no_models()):
            item.add_marker(pytest.mark.skip(reason=reason))
        if item.path.name == "frameworks.ipynb" and not all(map(find_spec, FRAMEWORKS)):
            reason = "needs PyTorch and TensorFlow: `python tools/portability.py --case frameworks`"
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Fail a cell that was never run: nbval would pass it without comparing anything."""
    yield
    if isinstance(item, IPyNbCell) and item.cell.source and item.cell.execution_count is None:
        item.raise_cell_error("This cell was never run. Record it with `companion record`.")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    return fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    folder = collector.path.parent.name if isinstance(collector, IPyNbFile) else ""
    is_rerun = folder in ("notebooks", "projects")
    if is_rerun and report.passed and collector.config.getoption("again"):
        report.result += cells_again(collector, report.result)
    return fail_if_skipped(report, collector.config)


def cells_again(chapter: IPyNbFile, cells: list[IPyNbCell]) -> list[IPyNbCell]:
    """After Run All, any cell must give its output again, in the same kernel."""
    return [
        IPyNbCell.from_parent(
            chapter, name=f"{c.name} again", cell_num=c.cell_num, cell=c.cell, options=c.options
        )
        for c in reversed(cells)
    ]


def fail_if_skipped(report: Report, config: pytest.Config) -> Report:
    if config.getoption("no_skips") and report.skipped and isinstance(report.longrepr, tuple):
        report.outcome = "failed"
        report.longrepr = f"--no-skips was given. {report.longrepr[2]}"
    return report
