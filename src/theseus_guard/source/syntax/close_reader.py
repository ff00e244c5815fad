"""A walker that also notes where every node went."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from theseus_guard.model import Scope, Span
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.table import Syntax
from theseus_guard.source.syntax.walker import Unit, Walker, end_line_of, line_of

if TYPE_CHECKING:
    from tree_sitter import Node

_PENDING = Span(0, 0, 0, 0, 0, 0, False)
_BEFORE_A_TYPE = (t.FIXED + b":", t.FIXED + b"->")
_MARKUP = frozenset(("jsx_element", "jsx_self_closing_element", "jsx_expression", "jsx_attribute", "jsx_text"))


class CloseReader(Walker):
    keeps_annotations = True

    def __init__(self, syntax: Syntax, actions: list[Any], source: bytes, root: "Node", include_tests: bool) -> None:
        super().__init__(syntax, actions, source, root)
        self._include_tests = include_tests
        self._statement_kinds = frozenset(syntax.statements.split())
        self._decoration_kinds = frozenset(syntax.decorations.split())
        self._annotation_kinds = frozenset(syntax.annotations.split())
        self._noted_kinds = self._decoration_kinds | self._annotation_kinds | _MARKUP
        self._signature_starts: dict[Unit, int] = {}
        self._parent = -1
        self._scope = 0
        self.token_lines = [0]
        self.spans: list[Span] = []
        self.scopes = [Scope("", "module", 0, 0, 1, 1)]
        self.decorations: set[int] = set()
        self.markup: set[int] = set()  # the spans of JSX elements and attributes
        self.annotations: set[int] = set()  # token indexes
        self.holders: dict[int, tuple[int, int]] = {}  # node id of a comment -> its parent span and scope

    def visit(self, nodes: Sequence["Node"]) -> None:
        if self.in_test and not self._include_tests:
            self.not_code += nodes
            return
        tokens, lines, spans, parent = self.tokens, self.token_lines, self.spans, self._parent
        for node in nodes:
            line, start = node.start_point[0] + 1, len(tokens)
            if start > len(lines):
                lines += [line] * (start - len(lines))  # a reader wrote these itself
            action = self.actions[node.kind_id]
            if action.__class__ is bytes:
                tokens.append(action)
            elif node.is_named:
                index = self._parent = len(spans)
                spans.append(_PENDING)
                Walker.visit(self, (node,))
                self._parent = parent
                kind, (row, column) = node.type, node.end_point
                row = max(line, row + bool(column))
                spans[index] = Span(start, len(tokens), line, row, parent, self._scope, kind in self._statement_kinds)
                if len(tokens) == start:
                    self.holders[node.id] = (parent, self._scope)
                elif kind in self._noted_kinds or tokens[start - 1] in _BEFORE_A_TYPE:
                    self._note(node, index)
            else:
                Walker.visit(self, (node,))
            lines += [line] * (len(tokens) - len(lines))

    def _note(self, node: "Node", index: int) -> None:
        kind, span = node.type, self.spans[index]
        if kind in self._decoration_kinds:
            self.decorations.add(index)
        if kind in _MARKUP:
            self.markup.add(index)
        if kind in self._annotation_kinds:
            self.annotations.update(range(span.start, span.end))
        if self.tokens[span.start - 1] in _BEFORE_A_TYPE and (kind in self._annotation_kinds or _is_a_type(node)):
            self.annotations.update(range(span.start - 1, span.end))

    def local_names(self) -> frozenset[int]:
        """The indexes of the tokens that name a parameter or a local."""
        found: list[int] = []
        end = 0
        for unit, start in self._signature_starts.items():
            if start >= end:  # an outer function knows the names of those inside it
                names, end = (unit.bound - unit.unbound).union(unit.parameters), unit.end
                found += (index for index, token in enumerate(self.tokens[start:end], start) if token in names)
        return frozenset(found)

    def statement(self, node: "Node") -> None:
        index = len(self.spans)
        super().statement(node)
        if index < len(self.spans) and self.spans[index].start < len(self.tokens):
            span = self.spans[index] = self.spans[index]._replace(end=len(self.tokens), statement=True)
            self.token_lines += [span.end_line] * (len(self.tokens) - len(self.token_lines))

    def signature(self, unit: Unit, nodes: Sequence["Node"]) -> None:
        self._signature_starts[unit] = len(self.tokens)
        self.visit(nodes)

    def comment(self, node: "Node") -> None:
        """A reader may find a comment inside a token, where no visit comes."""
        super().comment(node)
        self.holders[node.id] = (self._parent, self._scope)

    def enter_scope(self, node: "Node", kind: Literal["class", "function"]) -> int:
        outer, self._scope = self._scope, len(self.scopes)
        self.scopes.append(Scope(".".join(self.path), kind, len(self.tokens), 0, line_of(node), end_line_of(node)))
        return outer

    def leave_scope(self, outer: int) -> None:
        self.scopes[self._scope] = self.scopes[self._scope]._replace(end=len(self.tokens))
        self._scope = outer


def _is_a_type(node: "Node") -> bool:
    """The declared type of a name or of a result, in a grammar that gives it no kind of its own."""
    return node.type.endswith(("_type", "type_identifier"))
