"""Learning a distance from labelled data."""

from ._distances import mahalanobis, pairwise_squared_distances
from ._lmnn import LMNN

__all__ = ["LMNN", "mahalanobis", "pairwise_squared_distances"]
