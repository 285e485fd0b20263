"""Real data sets, and readers for your own files.

All the sets but the newsgroups come with the install, and need no network.
"""

from ._bundled import load_imdb, load_mnist, load_movielens
from ._corpus import read_corpus
from ._letor import read_letor
from ._newsgroups import load_newsgroups

__all__ = [
    "load_imdb",
    "load_mnist",
    "load_movielens",
    "load_newsgroups",
    "read_corpus",
    "read_letor",
]
