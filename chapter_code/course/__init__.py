"""Exercises: `check` for learners, and `Exercise` for whoever writes them."""

from ._check import check
from ._exercise import Exercise

__all__ = ["Exercise", "check"]
