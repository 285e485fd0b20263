"""Real data sets that come with the install, so that no chapter needs the network."""

from ._bundled import load_mnist

__all__ = ["load_mnist"]
