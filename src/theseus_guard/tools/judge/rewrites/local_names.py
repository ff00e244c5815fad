"""Renames local variables.

A name changes throughout a function and the scopes inside it, or not at all: only if it means a plain local in each
of them. So parameters, globals, imports, attributes of inner classes and names of inner functions stay.
"""

import re
from collections import defaultdict

import libcst as cst
from libcst import matchers as m
from libcst.metadata import Assignment, ComprehensionScope, FunctionScope, MetadataWrapper, Scope, ScopeProvider

from theseus_guard.tools.judge.rewrites.scopes import fresh_names, sees_its_locals


class _Variables(cst.CSTVisitor):
    """Collects the names in a body that stand for variables."""

    def __init__(self) -> None:
        self.uses: dict[str, list[cst.Name]] = defaultdict(list)
        self.spelled_out: set[str] = set()
        self._labels: set[cst.CSTNode | None] = set()

    def visit_Name(self, node: cst.Name) -> None:
        if node not in self._labels:
            self.uses[node.value].append(node)

    def visit_Attribute(self, node: cst.Attribute) -> None:
        self._labels.add(node.attr)

    def visit_Arg(self, node: cst.Arg) -> None:
        self._labels.add(node.keyword)

    def visit_MatchKeywordElement(self, node: cst.MatchKeywordElement) -> None:
        self._labels.add(node.key)

    def visit_SimpleString(self, node: cst.SimpleString) -> None:
        self._keep_those_of_a_query(node.value)

    def visit_FormattedStringText(self, node: cst.FormattedStringText) -> None:
        self._keep_those_of_a_query(node.value)

    def _keep_those_of_a_query(self, text: str) -> None:
        """pandas finds a local by its name, as in `frame.query("size < @limit")`."""
        self.spelled_out.update(re.findall(r"@(\w+)", text))

    def on_visit(self, node: cst.CSTNode) -> bool:
        # f"{total=}" prints the name.
        if getattr(node, "conversion", False) is not False and getattr(node, "equal", None):
            self._keep(node)
        if isinstance(node, cst.Global | cst.Import | cst.ImportFrom):
            self._keep(node)
        if isinstance(node, cst.Param | cst.FunctionDef | cst.ClassDef):
            self._keep(node.name)
        return super().on_visit(node)

    def _keep(self, node: cst.CSTNode) -> None:
        self.spelled_out.update(cst.ensure_type(name, cst.Name).value for name in m.findall(node, m.Name()))


class _Rename(cst.CSTTransformer):
    METADATA_DEPENDENCIES = (ScopeProvider,)

    def __init__(self, module: cst.Module) -> None:
        super().__init__()
        self._fresh = fresh_names(module, "v")
        self._renamed: dict[cst.Name, str] = {}
        self._outermost: cst.FunctionDef | None = None

    def visit_FunctionDef(self, node: cst.FunctionDef) -> None:
        if self._outermost is not None:
            return
        self._outermost = node
        variables = _Variables()
        if not sees_its_locals(node):
            node.body.visit(variables)
        for name, uses in variables.uses.items():
            # Tools look for locals such as `__tracebackhide__`.
            if name not in variables.spelled_out and not name.startswith("__") and self._always_local(name, uses):
                self._renamed.update(dict.fromkeys(uses, next(self._fresh)))

    def leave_FunctionDef(self, original_node: cst.FunctionDef, updated_node: cst.FunctionDef) -> cst.FunctionDef:
        if original_node is self._outermost:
            self._outermost = None
        return updated_node

    def _always_local(self, name: str, uses: list[cst.Name]) -> bool:
        # libcst gives no scope for the names in a `nonlocal` statement.
        scopes = set(filter(None, (self.get_metadata(ScopeProvider, use, None) for use in uses)))
        return bool(scopes) and all(_is_plain_local(name, scope) for scope in scopes)

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.Name:
        return updated_node.with_changes(value=self._renamed.get(original_node, updated_node.value))


def _is_plain_local(name: str, scope: Scope) -> bool:
    return bool(scope[name]) and all(
        isinstance(binding, Assignment)
        and isinstance(binding.node, cst.Name)
        and isinstance(binding.scope, FunctionScope | ComprehensionScope)
        for binding in scope[name]
    )


def rename_locals(module: cst.Module) -> cst.Module:
    return MetadataWrapper(module).visit(_Rename(module))
