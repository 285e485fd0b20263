"""From one sequence to another: a network with attention, and a rival that counts. Chapter 14.

A sequence is a string, whose tokens are its characters, or a list of strings or whole numbers.
"""

from ._counts import JointCounts
from ._seq2seq import Seq2Seq

__all__ = ["JointCounts", "Seq2Seq"]
