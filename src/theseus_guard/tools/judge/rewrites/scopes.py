"""What the rewrites of function bodies share."""

import re
from collections.abc import Iterator
from itertools import count

import libcst as cst
from libcst import matchers as m

_SEES_LOCALS = (
    m.Name("locals")
    | m.Name("eval")
    | m.Name("exec")
    | m.Name("f_locals")
    | m.Call(func=m.Name("vars") | m.Name("dir"), args=[])
)


def sees_its_locals(function: cst.FunctionDef) -> bool:
    """In such a function, the name of a local is behaviour."""
    return bool(m.findall(function.body, _SEES_LOCALS))


def fresh_names(module: cst.Module, prefix: str) -> Iterator[str]:
    taken = set(re.findall(r"\w+", module.code))
    return (name for number in count(1) if (name := f"{prefix}{number}") not in taken)


class InFunctions(cst.CSTTransformer):
    """Knows whether it is directly in the body of a function: not in a signature, nor in a class inside one."""

    def __init__(self) -> None:
        super().__init__()
        self._bodies = [False]

    @property
    def in_function(self) -> bool:
        return self._bodies[-1]

    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None:
        if attribute == "body" and isinstance(node, cst.FunctionDef | cst.ClassDef):
            self._bodies.append(isinstance(node, cst.FunctionDef))

    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None:
        if attribute == "body" and isinstance(original_node, cst.FunctionDef | cst.ClassDef):
            self._bodies.pop()
