"""The compiled loops of training. None reorders a sum, so all processors give the same bits."""

import math

import numpy as np

from .._core.compiled import njit
from .._core.types import Indices, Matrix, Vector

# (exp(x) - 1) / x as a Taylor series, with the highest power first
SERIES = tuple(1 / math.factorial(power) for power in range(11, 0, -1))
DOUBLINGS = 8

loop = njit(cache=True, nogil=True, error_model="numpy")


@loop
def fill_with_tanh(x: Vector, out: Vector) -> None:
    """To 15 digits, and on most processors several times as fast as NumPy.

    With e = exp(-2 |x|) - 1, tanh |x| is -e / (e + 2). The series gives e for a small fraction of
    the exponent, and each e (e + 2) doubles that exponent.
    """
    for i in range(len(x)):
        size = 20.0 if abs(x[i]) > 20 else abs(x[i])  # from there on, tanh rounds to 1
        small, e = size * (-2 / 2**DOUBLINGS), 0.0
        for coefficient in SERIES:
            e = (e + coefficient) * small
        for _ in range(DOUBLINGS):
            e *= e + 2
        out[i] = np.copysign(e / (e + 2), x[i])


@loop
def adam_step(gradient: Vector, mean: Vector, square: Vector, rate: float, step: Vector) -> None:
    """Bring the two running averages up to date, and fill `step` with what to subtract."""
    for i in range(len(gradient)):
        mean[i] += 0.1 * (gradient[i] - mean[i])  # where the gradient has been pointing
        square[i] += 0.001 * (gradient[i] * gradient[i] - square[i])  # and how large it has been
        step[i] = rate * mean[i] / (math.sqrt(square[i]) + 1e-8)


@loop
def add_weighted_rows(
    out: Matrix, targets: Indices, table: Matrix, sources: Indices, weights: Vector
) -> None:
    """For each n, add weights[n] * table[sources[n]] to out[targets[n]]."""
    for n in range(len(weights)):
        target, source, weight = targets[n], sources[n], weights[n]
        for column in range(table.shape[1]):
            out[target, column] += weight * table[source, column]
