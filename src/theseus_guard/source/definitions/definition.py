"""One function, as a proof of sameness sees it."""

import re
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import Place
from theseus_guard.source.definitions.spelling import Spelling
from theseus_guard.source.syntax.walker import Unit, code_children, end_line_of, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

# These words say who may call a function or how it is written, and not what it does.
_NO_BEHAVIOUR = frozenset(
    "public private protected internal fileprivate pub crate <visibility_modifier> <modifier> <modifiers> "
    "function =>".split()
)
_STATIC = r"\bstatic(method)?\b|^def self\.|\bfn (?!.*\bself\b)"


def _behaviour(spelling: Spelling) -> list[str]:
    return [word for word in spelling.code if word not in _NO_BEHAVIOUR]


class Definition(NamedTuple):
    """A function. The name of an anonymous one is empty."""

    unit: Unit
    node: "Node"  # with its decorators, or the declaration that names it
    heading: str  # all before its body, on one line
    spelling: Spelling
    heading_spelling: Spelling
    fixed_tokens: list[bytes]  # those of its body that are no variable, as a fingerprint has them
    local_names: set[str]
    around: list[Unit]  # the functions that hold it, outermost first

    @property
    def name(self) -> str:
        return self.unit.name

    @property
    def owner(self) -> str:
        """Gives the qualified name of the type or function around it."""
        return self.unit.qualified.rpartition(".")[0]

    @property
    def lines(self) -> range:
        return range(line_of(self.node), end_line_of(self.node) + 1)

    @property
    def parameters(self) -> list[str]:
        return [name.decode() for name in self.unit.parameters]

    @property
    def docstrings(self) -> list[str]:
        return [word_of(node) for _, node in self.spelling.comments if "comment" not in node.type]

    @property
    def code(self) -> list[str]:
        return _behaviour(self.spelling)

    def has_code_of(self, other: "Definition") -> bool:
        """Compares the whole functions, and their types if both give any."""
        types, other_types = self.spelling.types, other.spelling.types
        if types and other_types and types != other_types:
            return False
        return self.code == other.code and self.fixed_tokens == other.fixed_tokens

    def has_heading_of(self, other: "Definition") -> bool:
        """Compares parameters, defaults and decorators, and the types if both give any."""
        own, others = self.heading_spelling, other.heading_spelling
        if own.types and others.types and own.types != others.types:
            return False
        return _behaviour(own) == _behaviour(others)

    @property
    def outer_names(self) -> set[str]:
        """Gives the locals of the functions around it."""
        return {name.decode() for outer in self.around for name in (*outer.bound, *outer.parameters)}

    @property
    def needs_an_object(self) -> bool:
        """Says whether it is a method of an instance, or speaks of its own type."""
        is_instance_method = self.unit.method and not re.search(_STATIC, self.heading)
        return is_instance_method or self.spelling.uses_self

    @property
    def is_decorated(self) -> bool:
        return bool(re.match(r"@(?!staticmethod\b)", self.heading))

    def is_visible_from(self, place: Place, caller: "Definition | None") -> bool:
        """Says whether code in the same file or package can call it, however private it is."""
        if self.around:
            return line_of(self.around[-1].node) <= place.line <= end_line_of(self.around[-1].node)
        return not self.owner or (caller is not None and f"{caller.owner}.".startswith(f"{self.owner}."))

    def is_all_in(self, place: Place) -> bool:
        """Says whether these lines hold every statement of its body."""
        statements = [self.unit.body]
        if self.unit.body.type.endswith(("block", "body", "statement")):
            comments = [node for _, node in self.spelling.comments]
            statements = [node for node in code_children(self.unit.body) if node not in comments] or statements
        return place.line <= line_of(statements[0]) and end_line_of(statements[-1]) <= place.end_line
