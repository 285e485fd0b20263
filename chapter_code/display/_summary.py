"""A figure in words and a few digits: what nbval compares in place of its pixels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.quiver import Quiver
from matplotlib.text import Annotation
from matplotlib.ticker import FixedLocator
from numpy.typing import ArrayLike

PARTS = 6  # a long series is summed up by its range and the means of this many stretches


def summarize(figure: Figure, digits: int) -> Iterator[str]:
    """One line for each axes, and one for each thing drawn on it."""
    yield f'  "{figure.get_suptitle()}"'
    for axes in figure.axes:
        if axes.get_label() == "<colorbar>":
            continue
        yield (
            f'  axes "{axes.get_title()}": {axes.get_xscale()} x "{axes.get_xlabel()}", '
            f'{axes.get_yscale()} y "{axes.get_ylabel()}"'
        )
        for kind, label, series in _drawn(axes):
            name = "" if not label or label.startswith("_") else f' "{label}"'
            parts = (
                f"{key} {numbers(_scaled(axes, key, values), digits)}"
                for key, values in series.items()
            )
            yield f"    {kind}{name}: " + "; ".join(parts)
        for key, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            named = isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator)
            if named and (names := [f'"{tick.get_text()}"' for tick in axis.get_ticklabels()]):
                yield f"    {key} ticks: {', '.join(names)}"


def numbers(values: ArrayLike, digits: int) -> str:
    """A series, rounded to `digits` digits of its largest value."""
    series: Any = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan).ravel()
    finite = series[np.isfinite(series)]
    gaps = f" and {len(series) - len(finite)} not finite" if len(finite) < len(series) else ""
    largest = np.abs(finite).max(initial=0.0)
    if largest < 1e-12:
        return f"{len(finite)} zeros{gaps}"
    # Both nudges move a boundary away from the round numbers that exact data lands on.
    decimals = digits - 1 - int(np.floor(np.log10(largest) + 1e-4))

    def text(some: Any) -> str:
        rounded = np.round(np.asarray(some) + 1.234e-4 * 10.0**-decimals, decimals) + 0.0
        return " ".join(f"{value:.{max(decimals, 0)}f}" for value in rounded)

    if len(finite) <= 2 * PARTS:
        return text(finite) + gaps
    means = [part.mean() for part in np.array_split(finite, PARTS)]
    return (
        f"{len(finite)} values{gaps} from {text([finite.min()])} to {text([finite.max()])}, "
        f"sd {text([finite.std()])}, means {text(means)}"
    )


def _scaled(axes: Axes, key: str, values: Any) -> Any:
    """On a log axis, the small values matter as much as the large ones."""
    if {"x": axes.get_xscale(), "y": axes.get_yscale()}.get(key) != "log":
        return values
    return np.ma.log10(np.ma.asarray(values, dtype=float))


def _drawn(axes: Axes) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    for line in axes.lines:
        yield "line", line.get_label(), _xy(line.get_xydata())
    for collection in axes.collections:
        yield type(collection).__name__, collection.get_label(), _collection(collection)
    if bars := [patch for patch in axes.patches if isinstance(patch, Rectangle)]:
        boxes = np.array([bar.get_bbox().bounds for bar in bars])
        yield "bars", "", dict(zip(("left", "bottom", "width", "height"), boxes.T, strict=True))
    for patch in axes.patches:
        if not isinstance(patch, Rectangle | FancyArrowPatch):
            outline = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield "shape", patch.get_label(), _xy(outline)
    for image in axes.images:
        yield "image", "", {"pixels": image.get_array()}
    for text in axes.texts:
        places = [text.get_position(), *([text.xy] if isinstance(text, Annotation) else [])]
        yield "text", text.get_text().replace("\n", " "), _xy(places)


def _collection(collection: Collection) -> dict[str, Any]:
    if isinstance(collection, Quiver):
        return {**_xy(collection.get_offsets()), "across": collection.U, "up": collection.V}
    if isinstance(collection, QuadMesh):
        return {"colour": collection.get_array()}
    if isinstance(collection, PathCollection):
        colour = collection.get_array()
        return {**_xy(collection.get_offsets()), **({} if colour is None else {"colour": colour})}
    points = np.concatenate([np.empty((0, 2)), *(p.vertices for p in collection.get_paths())])
    if isinstance(collection, ContourSet):  # where a contour starts is an accident
        points = np.sort(points, axis=0)
    return _xy(points)


def _xy(points: Any) -> dict[str, Any]:
    columns: Any = np.ma.asarray(points, dtype=float).reshape(-1, 2).T
    return {"x": columns[0], "y": columns[1]}
