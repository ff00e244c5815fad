"""The types that a C# file names. Members have capitals too, so each name is judged by where it stands."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from theseus_guard.source.languages.declared import nodes_at
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.walker import word_of

if TYPE_CHECKING:
    from tree_sitter import Node

TYPE_DECLARATIONS = tuple(f"{kind}_declaration" for kind in "class struct interface enum record delegate".split())

# The first word of `Money`, `Shop.Core.Money` or `eShop.Core.Money`.
_FIRST_WORD = rb"(?<![\w.])(?:[A-Z\xc3-\xd4]|[a-z](?=\w*\.[A-Z]\w*\.[A-Z]))"
_DOTTED = ("qualified_name", "member_access_expression")
_LISTS_OF_TYPES = ("base_list", "type_argument_list", "explicit_interface_specifier")
_DECLARATIONS_OF_VALUES = frozenset(
    "property_declaration event_declaration method_declaration local_function_statement variable_declarator "
    "parameter enum_member_declaration declaration_expression declaration_pattern".split()
)


def _is_in(node: "Node", parent: "Node", fields: str) -> bool:
    return any(node in parent.children_by_field_name(field) for field in fields.split())


def with_arity(name: str, parameters: "Node | None") -> str:
    """`Result<T>` is another type than `Result`, so it is written as the runtime does: Result`1."""
    if parameters is None:
        return name
    return f"{name}`{1 + len(select(parameters, ':,'))}"


def _spelling(name: "Node | None") -> str:
    if name is not None and name.type == "generic_name":
        return with_arity(word_of(first(name, ":identifier")), first(name, ":type_argument_list"))
    return word_of(name)


def _dotted_name(identifier: "Node") -> tuple["Node", list[str]]:
    """Gives the whole dotted name that begins with this identifier, and its parts."""
    node = first(identifier, "^generic_name") or identifier
    parts = [_spelling(node)]
    node = first(node, "^alias_qualified_name") or node
    while node.parent and node.parent.type in _DOTTED and not _is_in(node, node.parent, "name"):
        node = node.parent
        parts.append(_spelling(node.child_by_field_name("name")))
    return node, parts


def _must_be_a_type(name: "Node", parent: "Node") -> bool:
    if parent.type in ("as_expression", "is_expression"):
        return _is_in(name, parent, "right")
    return parent.type in _LISTS_OF_TYPES or _is_in(name, parent, "type returns")


def _may_be_a_type(parent: "Node") -> bool:
    """A pattern or a `nameof` takes a type as well as a value."""
    call = first(parent, "^argument_list/^invocation_expression/function")
    return parent.type == "constant_pattern" or word_of(call) == "nameof"


def _type_around(inner: "Node") -> "Node | None":
    """Outside every type it is the file."""
    node = inner.parent
    while node and node.type not in TYPE_DECLARATIONS and node.parent:
        node = node.parent
    return node


def _reach_of(declaration: "Node") -> range:
    """Gives the bytes in which a declared name counts: those of the type around it."""
    node = _type_around(declaration)
    return range(node.start_byte, node.end_byte) if node else range(0)


def may_be_a_property(name: "Node") -> bool:
    """Tells whether the `User` of `User.Identity` may be declared in a base type, or in another part of this one."""
    around = _type_around(name) if name.type == "member_access_expression" else None
    if around is None:
        return False
    return first(around, ":base_list") is not None or "partial" in map(word_of, select(around, ":modifier"))


class _OwnNames:
    """What a file declares itself, and so takes from no other."""

    def __init__(self) -> None:
        self._types: dict[str, list[range]] = defaultdict(list)
        self._values: dict[str, list[range]] = defaultdict(list)

    def note(self, name: "Node", parent: "Node") -> None:
        if parent.type in _DECLARATIONS_OF_VALUES and _is_in(name, parent, "name"):
            self._values[word_of(name)].append(_reach_of(parent))
        elif parent.type == "type_parameter":
            owner = first(parent, "^/^") or parent
            self._types[word_of(name)].append(range(owner.start_byte, owner.end_byte))
        elif parent.type in TYPE_DECLARATIONS and _is_in(name, parent, "name"):
            self._types[with_arity(word_of(name), first(parent, ":type_parameter_list"))].append(_reach_of(parent))

    def has_type(self, name: str, position: int) -> bool:
        return any(position in reach for reach in self._types.get(name, ()))

    def has_value(self, name: str, position: int) -> bool:
        return any(position in reach for reach in self._values.get(name, ()))


def _type_in(name: "Node", parent: "Node", parts: list[str], own: _OwnNames) -> list[str]:
    """Gives the parts of a dotted name that may be a type of another file."""
    if parent.type == "attribute":
        return [*parts[:-1], parts[-1].removesuffix("Attribute") + "Attribute"]
    if own.has_type(parts[0], name.start_byte):
        return []
    if _must_be_a_type(name, parent):
        return parts
    if own.has_value(parts[0], name.start_byte) or parent.type in ("subpattern", "using_directive"):
        return []
    if _may_be_a_type(parent):
        return parts
    if name.type == "member_access_expression":
        return parts if may_be_a_property(name) else parts[:-1]  # `Money.Zero`
    return []


def named_types(file: "Node") -> Iterator[tuple["Node", list[str]]]:
    """Yields each name that may be a type of another file, with its parts. They may run on past the type."""
    own, names = _OwnNames(), []
    for identifier in nodes_at(file, _FIRST_WORD, "identifier"):
        name, parts = _dotted_name(identifier)
        if parent := name.parent:
            own.note(name, parent)
            names.append((name, parent, parts))
    for name, parent, parts in names:
        if type_parts := _type_in(name, parent, parts, own):
            yield name, type_parts
