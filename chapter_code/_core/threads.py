"""Keeping linear algebra on one thread where more would only slow it down."""

from contextlib import AbstractContextManager
from typing import Any

import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_CONTROLLER = ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    """For many small matrix operations. NumPy and SciPy each bring a pool of threads, and taking
    turns, they get in each other's way."""
    return _CONTROLLER.limit(limits=1, user_api="blas")
