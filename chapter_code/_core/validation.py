"""Checks on arguments, with messages that name the argument and the cause."""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.multiclass import check_classification_targets

from .types import Array, Indices


def as_floats(name: str, values: ArrayLike, ndim: int | None = None, finite: bool = True) -> Array:
    """`values` as a float64 array with no NaN and, if `finite`, no infinity."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex numbers have no order")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if ndim is not None and array.ndim != ndim:
        raise ValueError(f"{name} must be {ndim}-dimensional, but has shape {array.shape}")
    if not np.isfinite(array).all():
        if np.isnan(array).any():
            raise ValueError(f"{name} contains NaN")
        if finite:
            raise ValueError(f"{name} contains infinity")
    return array


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_positive(name: str, value: object, or_zero: bool = False) -> None:
    """Refuse anything but a finite number above zero or, if `or_zero`, at zero."""
    if not isinstance(value, Real) or not (0 < float(value) < np.inf or (or_zero and value == 0)):
        bound = "at least 0" if or_zero else "greater than 0"
        raise ValueError(f"{name} must be a finite number {bound}, not {value!r}")


def encode_classes(y: Array) -> tuple[Array, Indices]:
    """The sorted class labels, and each row's position among them."""
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class ({classes[0]}); at least two are needed")
    return classes, codes
