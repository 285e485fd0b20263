"""Showing the code that really runs."""

import ast
import inspect
import textwrap
from typing import Any

from IPython.display import display


def show_source(*functions: Any) -> None:
    """Show the source of functions or methods, with each docstring cut to its first paragraph."""
    code = "\n\n\n".join(_shortened(function) for function in functions)
    display({"text/markdown": f"```python\n{code}\n```", "text/plain": code}, raw=True)


def _shortened(function: Any) -> str:
    source = textwrap.dedent(inspect.getsource(getattr(function, "py_func", function)))
    definition: Any = ast.parse(source).body[0]
    lines = source.splitlines()
    if ast.get_docstring(definition):
        first, last = definition.body[0].lineno - 1, definition.body[0].end_lineno
        if "" in lines[first:last]:
            gap = lines.index("", first)
            lines[gap - 1 : last] = [lines[gap - 1] + '"""']
    return "\n".join(lines)
