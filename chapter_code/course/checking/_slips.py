"""A slip in code: a small edit that would undo it, and a sentence on it."""

import ast
import copy
from collections.abc import Callable
from typing import Any, NamedTuple

NUMPY = "numpy_"  # how an edit calls NumPy, whatever the learner has imported
CLASSIC, LIKELY, POSSIBLE, REMOTE, LAST = range(5)  # the order in which slips are tried


class Slip(NamedTuple):
    rank: int
    sentence: str
    node: Any  # what the edit replaces
    edit: Callable[[Any], Any]  # gives a new node, and leaves the old one as it is
    shown: Any = None  # the code to point at, if it is not `node`


def changed(node: Any, **fields: Any) -> Any:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def filled(template: str, **parts: Any) -> Any:
    """The expression `template`, with nodes in place of the names in `parts`."""

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            return parts.get(node.id, node)

    return Fill().visit(ast.parse(template.replace("np.", f"{NUMPY}."), mode="eval").body)


def around(template: str) -> Callable[[Any], Any]:
    """An edit that puts the node in the place of IT."""
    return lambda node: filled(template, IT=node)


def name_of(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")
