"""The formulas behind the losses, with no checks on input.

The networks reuse them, so they are written in autograd's NumPy, which can differentiate them and
otherwise behaves as NumPy does.
"""

import autograd.numpy as np

from .._core.types import Array, Indices, Matrix, Vector


def log_softmax(logits: Array) -> Array:
    """The log of each class's probability. The classes run along the last axis."""
    shifted = logits - np.max(logits, axis=-1, keepdims=True)  # at most 0, so exp is at most 1
    return shifted - np.log(np.sum(np.exp(shifted), axis=-1, keepdims=True))


def nll(y: Indices, logits: Matrix) -> Vector:
    """For each row, minus the log of the probability given to its true class."""
    return -log_softmax(logits)[np.arange(len(y)), y]


def binary_cross_entropy(y: Array, logits: Array) -> Array:
    """The same loss for two classes, where one logit is enough."""
    return y * np.logaddexp(0, -logits) + (1 - y) * np.logaddexp(0, logits)
