"""Part I's models and losses."""

from ._losses import binary_cross_entropy, log_softmax, nll, softmax
from ._probabilistic_pca import ProbabilisticPCA
from ._regression_losses import gaussian_nll, mse
from ._softmax_regression import SoftmaxRegression
from ._variational_autoencoder import VariationalAutoencoder

__all__ = [
    "ProbabilisticPCA",
    "SoftmaxRegression",
    "VariationalAutoencoder",
    "binary_cross_entropy",
    "gaussian_nll",
    "log_softmax",
    "mse",
    "nll",
    "softmax",
]
