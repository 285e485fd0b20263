"""A progress bar that appears only when the work turns out to be slow."""

from collections.abc import Iterable
from typing import Any

from tqdm.auto import tqdm

bar_class = tqdm  # in a notebook, `display` puts its own kind here


def progress(steps: Iterable[Any] | None, label: str, total: int | None = None) -> tqdm:
    """Iterate over `steps` with a bar, or pass None and call `update` on the result."""
    return bar_class(steps, desc=label, total=total, delay=1.5, leave=False, disable=None)
