"""Finite differences, against which every hand-written gradient is tested."""

import numpy as np


def numerical_gradient(function, at, step=1e-6):
    at = np.array(at, dtype=float)
    gradient = np.empty_like(at)
    for index in np.ndindex(at.shape):
        nudge = np.zeros_like(at)
        nudge[index] = step
        gradient[index] = (function(at + nudge) - function(at - nudge)) / (2 * step)
    return gradient
