"""One step of skip-gram, compiled. W holds the words' vectors, and U the output weights."""

import math
from typing import Any

import numpy as np

from .._core.compiled import njit
from .._core.lanes import LANES, add_product, in_every_lane, load, store, sum_lanes
from .._core.types import Indices, Matrix, Vector

BLOCK = 2 * LANES
single = np.float32
EXP_SERIES = tuple(single(1 / math.factorial(power)) for power in range(6, -1, -1))

inlined = njit(cache=True, error_model="numpy", forceinline=True, fastmath={"contract"})


@njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
def softmax_step(W: Matrix, U: Matrix, given: int, target: int, rate: Any) -> None:
    """One step down the negative log likelihood of `target`, among all the words."""
    # These are loops because numba takes ten times as long to compile NumPy's operators.
    w, logits, highest = W[given].copy(), np.empty(len(U), U.dtype), single(-np.inf)
    for word in range(len(U)):
        logit = single(0)
        for d in range(len(w)):
            logit += U[word, d] * w[d]
        logits[word], highest = logit, max(highest, logit)
    powers, total = logits, 0.0
    for word in range(len(U)):
        powers[word] = math.exp(logits[word] - highest)
        total += powers[word]
    for word in range(len(U)):
        step = single(rate * ((word == target) - powers[word] / total))
        for d in range(len(w)):
            W[given, d] += step * U[word, d]
            U[word, d] += step * w[d]


@inlined
def logistic_step(
    W: Matrix, U: Matrix, given: int, rows: Indices, labels: Indices, rate: Any, room: Vector
) -> None:
    """One step on a few yes-or-no questions. Question q has the weights U[rows[q]] and the right
    answer labels[q].

    W and U are `padded`. `room` has space for a number a question, so that a step need not ask for
    memory.
    """
    logits = steps = room
    dots(W, U, given, rows, logits)
    for q in range(len(rows)):
        steps[q] = rate * (single(labels[q]) - sigmoid(logits[q]))
    in_blocks = W.shape[1] // BLOCK * BLOCK
    for d in range(0, in_blocks, BLOCK):
        move(W, U, given, rows, steps, d, BLOCK)
    for d in range(in_blocks, W.shape[1], LANES):
        move(W, U, given, rows, steps, d, LANES)


@inlined
def dots(W: Matrix, U: Matrix, given: int, rows: Indices, out: Vector) -> None:
    """Put U[rows] @ W[given] into `out`. The order of each sum is the same on any processor."""
    last = len(rows) - 1
    for a in range(0, len(rows), 3):  # three rows share each load of W; the last may repeat
        b, c = min(a + 1, last), min(a + 2, last)
        sum_a = sum_b = sum_c = in_every_lane(single(0), LANES)
        for d in range(0, W.shape[1], LANES):
            w = load(W, given, d, LANES)
            sum_a = add_product(sum_a, w, load(U, rows[a], d, LANES))
            sum_b = add_product(sum_b, w, load(U, rows[b], d, LANES))
            sum_c = add_product(sum_c, w, load(U, rows[c], d, LANES))
        out[a], out[b], out[c] = sum_lanes(sum_a), sum_lanes(sum_b), sum_lanes(sum_c)


@inlined
def sigmoid(logit: Any) -> Any:
    """To within 1e-6. A call of `exp` would take a quarter of training's time, so this sums its
    Taylor series for a 32nd of the exponent, and squares that five times."""
    x, power = min(max(-logit, single(-20)), single(20)) / single(32), EXP_SERIES[0]
    for coefficient in EXP_SERIES[1:]:
        power = power * x + coefficient
    for _ in range(5):
        power *= power
    return single(1) / (single(1) + power)


@njit(inline="always")  # pasted into its caller, where `count` is a constant
def move(
    W: Matrix, U: Matrix, given: int, rows: Indices, steps: Vector, d: int, count: int
) -> None:
    """Step W[given] along each U[rows[q]], and those along it, in `count` columns from d on."""
    w = old_w = load(W, given, d, count)
    for q in range(len(rows)):
        row, step = rows[q], in_every_lane(steps[q], count)
        u = load(U, row, d, count)
        w = add_product(w, step, u)
        store(U, row, d, add_product(u, step, old_w))
    store(W, given, d, w)


@njit(cache=True)
def sampling_steps(W: Matrix, U: Matrix, given: Indices, rows: Indices, rate: Any) -> None:
    """A step for each given word. Its row of `rows` holds the real neighbour, then negatives."""
    room, is_real = np.empty(rows.shape[1], np.float32), np.zeros(rows.shape[1], np.int32)
    is_real[0] = 1
    for n in range(len(given)):
        logistic_step(W, U, given[n], rows[n], is_real, rate, room)
