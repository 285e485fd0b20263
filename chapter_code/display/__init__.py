"""What a notebook shows: figures, sliders and source code.

Importing this package inside a notebook also sets the book's style.
"""

from ._figure import panels, show
from ._slider import slider
from ._source import show_source
from ._style import COLORS, use_style_in_notebooks

__all__ = ["COLORS", "panels", "show", "show_source", "slider"]

use_style_in_notebooks()
