"""The one change to a matrix that LEGO and POLA both make."""

from .._core.compiled import njit
from .._core.types import Matrix, Vector


@njit(cache=True, nogil=True, fastmath=False)  # or it would take its caller's setting
def add_outer(A: Matrix, factor: float, v: Vector) -> None:
    """A += factor * vv', in place, and so that a symmetric A stays exactly symmetric."""
    for i in range(len(v)):
        for j in range(len(v)):
            A[i, j] += factor * (v[i] * v[j])
