"""Each chapter's wall time and peak memory, from starting its kernel to its last cell.

A chapter runs twice, each time in a new kernel on two threads. The first run fills numba's cache;
the second is reported. Reading the peak needs Linux or macOS.
"""

import inspect
import os
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks._measure import THREADS, Result, peak_resident_bytes
from tools.portability import THREAD_VARIABLES

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
SECONDS = 30
SECONDS_FOR = {"13": 90}
GIGABYTES = 2

PRINT_PEAK_BYTES = f"""
from pathlib import Path
{inspect.getsource(peak_resident_bytes)}
print(peak_resident_bytes())
"""


def execute(path: Path) -> tuple[float, int]:
    """Run a notebook without saving it; return the seconds and the kernel's peak bytes."""
    nb = nbformat.read(path, as_version=4)
    nb.cells.append(nbformat.v4.new_code_cell(PRINT_PEAK_BYTES))
    quiet = ["--IPKernelApp.log_level=ERROR"]
    client = NotebookClient(nb, timeout=600, shutdown_kernel="immediate", extra_arguments=quiet)
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(THREADS))
    start = time.perf_counter()
    client.execute(cwd=str(path.parent), env=environment)
    return time.perf_counter() - start, int(nb.cells[-1].outputs[0].text)


def run() -> Iterator[Result]:
    for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
        execute(path)
        seconds, peak = execute(path)
        budget = SECONDS_FOR.get(path.name[:2], SECONDS)
        yield Result(f"{path.stem}, time", seconds, "s", at_most=budget)
        yield Result(f"{path.stem}, peak memory", peak / 1e9, "GB", at_most=GIGABYTES)
