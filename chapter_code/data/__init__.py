"""Real data sets. All but the newsgroups come with the install, and need no network."""

from ._bundled import load_imdb, load_mnist
from ._newsgroups import load_newsgroups

__all__ = ["load_imdb", "load_mnist", "load_newsgroups"]
