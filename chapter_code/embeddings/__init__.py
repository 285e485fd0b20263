"""Word embeddings: word2vec's skip-gram, and the vectors that it makes. Taught in chapter 13."""

from ._corpus import skipgram_pairs
from ._skipgram import SkipGram
from ._vectors import WordVectors

__all__ = ["SkipGram", "WordVectors", "skipgram_pairs"]
