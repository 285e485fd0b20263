"""Arrays that the processor can fetch quickly. Nothing here changes a result.

Training visits rows in no order, so waiting for them takes longer than the arithmetic.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from .compiled import njit
from .lanes import LANES
from .types import Array, Matrix


def aligned_zeros(n_rows: int, width: int, dtype: type = np.float32) -> Matrix:
    """A matrix that starts where a cache line does, the unit in which memory is fetched."""
    room: Array = np.zeros(n_rows * width + LANES, dtype)
    start = -(room.ctypes.data // room.itemsize) % LANES
    return room[start : start + n_rows * width].reshape(n_rows, width)


def padded(matrix: Matrix, dtype: type = np.float32, count: int = LANES) -> Matrix:
    """An aligned copy, with columns of zeros added until its width is a multiple of `count`.

    Compiled loops take that many numbers at a time, and are much slower on a remainder.
    """
    n_rows, width = matrix.shape
    copy = aligned_zeros(n_rows, width + -width % count, dtype)
    copy[:, :width] = matrix
    return copy


@njit(cache=True, inline="always")
def prefetch_row(matrix: Matrix, row: int) -> None:
    """For a C-ordered matrix of single precision."""
    for column in range(0, matrix.shape[1], LANES):
        prefetch(matrix, row * matrix.shape[1] + column)


def prefetch(array: Array, index: int | np.integer) -> None:
    """Compiled, this starts to bring `array.flat[index]` into the cache. Any index is safe."""


@overload(prefetch, strict=False)
def _compile_prefetch(array: Any, index: Any) -> Any:
    return lambda array, index: _prefetch(array, index)  # type: ignore[call-arg]


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        to_read, in_all_caches, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, to_read, in_all_caches, as_data])

    return types.void(array, types.intp), generate
