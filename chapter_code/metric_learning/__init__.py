"""Learning a distance from labelled data, all at once or one example at a time."""

from ._distances import mahalanobis, pairwise_squared_distances
from ._lego import LEGO, train_lego
from ._lmnn import LMNN
from ._oasis import OASIS, train_oasis
from ._pola import POLA, train_pola

__all__ = [
    "LEGO",
    "LMNN",
    "OASIS",
    "POLA",
    "mahalanobis",
    "pairwise_squared_distances",
    "train_lego",
    "train_oasis",
    "train_pola",
]
