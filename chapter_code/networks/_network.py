"""Dense layers, batches, and Adam."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import autograd.numpy as np
from autograd import value_and_grad
from autograd.tracer import getval, isbox
from numpy.random import Generator
from scipy import sparse

from .._core.progress import progress
from .._core.threads import one_thread
from .._core.types import Indices, Matrix, Weights
from .._core.validation import as_floats, check_count, check_positive, check_rng
from ._primitives import tanh


def forward(weights: Weights, X: Matrix) -> Matrix:
    """Pass the rows of X through the layers. `weights` is [W1, b1, W2, b2] and so on."""
    _check_shapes(weights, X)
    for layer in range(0, len(weights) - 2, 2):
        X = tanh(X @ weights[layer] + weights[layer + 1])
    return X @ weights[-2] + weights[-1]  # the last layer is linear


def new_layers(sizes: Sequence[int], rng: Generator) -> Weights:
    """Random weights for layers of these sizes, scaled so that signals neither grow nor fade."""
    sizes = _as_sizes(sizes)
    check_rng(rng)
    weights = []
    for inputs, outputs in pairwise(sizes):
        weights += [rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]
    return weights


def train(
    loss: Callable[..., Any],
    weights: Weights,
    batches: Iterator[tuple[Any, ...]],
    n_steps: int,
    learning_rate: float,
    label: str = "Training",
    stop: Callable[[int, Weights], bool] | None = None,
) -> list[float]:
    """Lower `loss(weights, *batch)` by Adam, changing `weights`. Return the loss at each step.

    `stop(step, weights)` is called after each step, and ends training by returning true.
    """
    from ._loops import adam_step  # here, so that importing the package need not wait for numba

    _check_training(loss, weights, batches)
    check_count("n_steps", n_steps)
    check_positive("learning_rate", learning_rate)
    batches = _fail_if_too_few(batches, n_steps)
    loss_and_gradients = value_and_grad(loss)
    rooms = [np.zeros((3, w.size)) for w in weights]
    losses = []
    with one_thread():
        for step in progress(range(1, n_steps + 1), label):
            value, gradients = loss_and_gradients(weights, *next(batches))
            if not np.isfinite(value):
                raise ValueError(f"The loss overflowed at step {step}. Lower learning_rate.")
            losses.append(float(value))
            rate = learning_rate * min(1, 2 * (1 - (step - 1) / n_steps))  # falls after halfway
            rate *= np.sqrt(1 - 0.999**step) / (1 - 0.9**step)  # as both averages start at 0
            for w, gradient, (mean, square, change) in zip(weights, gradients, rooms, strict=True):
                adam_step(gradient.astype(float, copy=False).ravel(), mean, square, rate, change)
                w -= change.reshape(w.shape)
            if stop is not None and stop(step, weights):  # early stopping
                break
    return losses


def endless_batches(n_rows: int, batch_size: int, rng: Generator) -> Iterator[Indices]:
    while True:
        yield from np.array_split(rng.permutation(n_rows), -(-n_rows // batch_size))


def shuffled_rows(n_rows: int, batch_size: int, rng: Generator) -> Iterator[Indices]:
    """Batches of row numbers without end. Every pass visits each row once, in a new order."""
    # Inside the generator, these checks would not run until the first batch was asked for.
    check_count("n_rows", n_rows)
    check_count("batch_size", batch_size)
    check_rng(rng)
    return endless_batches(n_rows, batch_size, rng)


def _check_shapes(weights: Any, X: Any) -> None:
    """During training, autograd wraps arrays in "boxes". `getval` gives the array inside one."""
    arrays = getval(weights)
    if not isinstance(arrays, list | tuple) or not arrays or len(arrays) % 2:
        raise ValueError("weights must be a list [W1, b1, W2, b2, ...], such as new_layers gives")
    if not isbox(X):
        as_floats("X", X.tocoo().data if sparse.issparse(X) else X)
    if not (shape := np.shape(getval(X))):
        raise ValueError("X must be a row of numbers, or a table of rows")
    width = shape[-1]
    for layer, W in enumerate(arrays[::2], start=1):
        if (size := np.shape(getval(W)))[:1] != (width,):
            source = "X has" if layer == 1 else f"layer {layer - 1} gives"
            raise ValueError(f"W{layer} has shape {size}, but {source} {width} columns")
        width = size[-1]


def _as_sizes(sizes: Any) -> list[int]:
    if not isinstance(sizes, Iterable) or len(sizes := list(sizes)) < 2:
        raise ValueError(f"sizes must list the inputs, any hidden layers, and the outputs: {sizes}")
    for size in sizes:
        check_count("each of sizes", size)
    return list(sizes)


def _check_training(loss: object, weights: object, batches: object) -> None:
    if not callable(loss):
        raise ValueError(f"loss must be a function of the weights and a batch, not {loss!r}")
    if not isinstance(weights, list | tuple) or not weights:
        raise ValueError("weights must be a list of arrays, such as new_layers gives")
    for array in weights:
        if not isinstance(array, np.ndarray) or array.dtype.kind != "f":
            raise ValueError("weights must be NumPy arrays of floats, as they are changed in place")
        as_floats("weights", array)
    if not isinstance(batches, Iterable):
        raise ValueError(f"batches must give one tuple of arguments for each step, not {batches!r}")


def _fail_if_too_few(batches: Iterable[Any], n_steps: int) -> Iterator[Any]:
    """The same batches, with a clear error in place of StopIteration if they run out."""
    n_given = 0
    for batch in batches:  # `yield from` would close the caller's generator with this one
        n_given += 1
        yield batch
    raise ValueError(f"batches ran out after {n_given} of the {n_steps} steps")
