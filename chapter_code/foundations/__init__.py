"""Part I's models and losses."""

from ._losses import binary_cross_entropy, log_softmax, nll, softmax
from ._regression_losses import gaussian_nll, mse
from ._softmax_regression import SoftmaxRegression

__all__ = [
    "SoftmaxRegression",
    "binary_cross_entropy",
    "gaussian_nll",
    "log_softmax",
    "mse",
    "nll",
    "softmax",
]
