"""Handwritten digits as pictures."""

import math

from matplotlib.axes import Axes

from .._core.types import Vector


def draw_digit(axes: Axes, pixels: Vector, caption: str = "") -> None:
    """Draw one row of pixels as a square image, dark ink on white."""
    side = math.isqrt(len(pixels))
    axes.imshow(pixels.reshape(side, side), cmap="gray_r", vmin=0)
    axes.set_title(caption, fontsize=9)
    axes.set_axis_off()
