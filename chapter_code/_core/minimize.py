"""SciPy's L-BFGS, for a model that supplies its loss and gradient."""

from collections.abc import Callable

import numpy as np
from scipy import optimize
from threadpoolctl import ThreadpoolController

from .progress import progress
from .types import Array

_THREADS = ThreadpoolController()


def minimize(
    loss_and_gradient: Callable[[Array], tuple[float, Array]],
    start: Array,
    label: str,
    max_iter: int,
    gradient_tol: float = 0.0,
    loss_tol: float = 0.0,
) -> tuple[Array, list[float]]:
    """The best parameters found, in the shape of `start`, and the loss before each step and after
    the last. It stops when no entry of the gradient exceeds `gradient_tol`, or a step lowers the
    loss by less than the fraction `loss_tol`."""
    losses: list[float] = []

    def flat(parameters: Array) -> tuple[float, Array]:
        loss, gradient = loss_and_gradient(parameters.reshape(start.shape))
        if not losses:
            losses.append(float(loss))
        return loss, np.ravel(gradient)

    def step(intermediate_result: optimize.OptimizeResult) -> None:
        losses.append(float(intermediate_result.fun))
        bar.update()

    options = {"maxiter": max_iter, "gtol": gradient_tol, "ftol": loss_tol}
    # NumPy and SciPy each bring a pool of threads, and taking turns they get in each other's way.
    with progress(None, label, max_iter) as bar, _THREADS.limit(limits=1, user_api="blas"):
        best = optimize.minimize(
            flat, start.ravel(), jac=True, method="L-BFGS-B", callback=step, options=options
        )
    return best.x.reshape(start.shape), losses
