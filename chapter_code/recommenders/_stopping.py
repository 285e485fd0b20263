"""Choosing how long to train, for the models that learn by stochastic gradient descent."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from .._core.progress import progress

MOST_EPOCHS = 200
WARM_UP, PATIENCE = 40, 8  # factors start near zero, and take many epochs to begin to help


def best_epoch(errors: Iterator[float], label: str) -> tuple[int, list[float]]:
    """Draw validation errors, one before training and one after each epoch, until they stop
    falling. Return the best number of epochs, and the errors."""
    curve: list[float] = []
    for error in progress(islice(errors, MOST_EPOCHS + 1), f"{label}, choosing epochs"):
        curve.append(float(error))
        if len(curve) > max(WARM_UP, int(np.argmin(curve)) + PATIENCE):
            break
    return int(np.argmin(curve)), curve
