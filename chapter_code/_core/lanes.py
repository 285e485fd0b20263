"""Arithmetic on several numbers at once, for compiled loops.

A processor's wide registers hold numbers side by side, in lanes. numba uses them by itself, but
then picks the order of a sum to suit the processor, and surrounds each short loop with checks.
With these functions a loop says what it wants. They work on any processor: LLVM, the compiler
behind numba, splits lanes that are too wide. None of them checks bounds.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16  # numbers of single precision in the widest register, and in one line of the cache
INT = ir.IntType(32)


class Lanes(types.Type):
    """numba's type for `count` numbers side by side, each a float32 or a float64."""

    def __init__(self, number: Any, count: int) -> None:
        self.number, self.count = number, count
        super().__init__(f"Lanes({number}, {count})")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.count))


def like(plain: Callable[..., Any]) -> Callable[[Any], Any]:
    """Define an operation. The decorated function receives the types of the arguments, and returns
    a signature and a function that writes LLVM's instructions. `plain` says the same in NumPy, and
    stands in when NUMBA_DISABLE_JIT is set."""
    is_off = getattr(config, "DISABLE_JIT", False)
    return lambda define: plain if is_off else intrinsic(prefer_literal=True)(define)


@like(lambda matrix, row, column, count: matrix[row, column : column + count].copy())
def load(_: Any, matrix: Any, row: Any, column: Any, count: Any) -> Any:
    """matrix[row, column : column + count], for a constant `count`."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = context.get_value_type(signature.return_type).as_pointer()
        return builder.load(_address(context, builder, signature, values, pointer), align=4)

    lanes = Lanes(matrix.dtype, count.literal_value)
    return lanes(_checked(matrix, lanes), types.intp, types.intp, count), write


@like(lambda matrix, row, column, lanes: matrix[row].put(column + np.arange(len(lanes)), lanes))
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """Write the lanes into a row, from `column` on."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, values[3].type.as_pointer())
        builder.store(values[3], address, align=4)

    return types.void(_checked(matrix, lanes), types.intp, types.intp, lanes), write


@like(lambda number, count: np.full(count, number))
def in_every_lane(_: Any, number: Any, count: Any) -> Any:
    """`count` copies of a number, in its own precision."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = context.get_value_type(signature.return_type)(None)
        lanes = builder.insert_element(empty, values[0], INT(0))
        return _pick(builder, lanes, [0] * count.literal_value)

    return Lanes(number, count.literal_value)(number, count), write


@like(lambda total, a, b: total + a * b)
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a * b, lane by lane. It is rounded only once if the processor can do so."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.fmuladd.v{total.count}f{total.number.bitwidth}"
        kind = ir.FunctionType(values[0].type, [values[0].type] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [values[1], values[2], values[0]])

    return total(total, total, total), write


@like(np.sum)
def sum_lanes(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, in a fixed order. Their count must be a power of two."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, size = values[0], lanes.count
        while size := size // 2:  # add the upper half to the lower
            lower, upper = range(size), range(size, 2 * size)
            left = builder.fadd(_pick(builder, left, lower), _pick(builder, left, upper))
        return builder.extract_element(left, INT(0))

    return lanes.number(lanes), write


def _checked(matrix: Any, lanes: Lanes) -> Any:
    if (matrix.dtype, matrix.ndim, matrix.layout) != (lanes.number, 2, "C"):
        raise TypeError(f"{lanes} need a matrix of such numbers in C order, not {matrix}")
    return matrix


def _address(context: Any, builder: Any, signature: Any, values: Any, pointer: Any) -> Any:
    """Where the entry stands that the first three arguments name: a matrix, a row and a column."""
    kind = signature.args[0]
    matrix = context.make_array(kind)(context, builder, values[0])
    entry = cgutils.get_item_pointer(context, builder, kind, matrix, values[1:3])
    return builder.bitcast(entry, pointer)


def _pick(builder: Any, lanes: Any, places: Sequence[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(INT, len(places))(list(places)))
