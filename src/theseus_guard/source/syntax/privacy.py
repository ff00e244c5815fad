"""Tells whether a method is its type's own business, so that no interface or parent can have asked for it."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from theseus_guard.source.syntax.walker import Unit, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def is_private(family: str, unit: Unit) -> bool:
    if not unit.method or not unit.name:
        return False
    heading = text_of(unit.node)[: unit.body.start_byte - unit.node.start_byte]
    words = set(re.findall(rb"\w+", heading))
    if words & {b"override", b"Override", b"protected", b"virtual"} or unit.name.endswith("__"):
        return False
    if words & {b"private", b"fileprivate"} or unit.name.startswith(("_", "#")):
        return True
    return family in _WITHOUT_A_KEYWORD and _WITHOUT_A_KEYWORD[family](unit, words)


def _is_unexported(unit: Unit, words: set[bytes]) -> bool:
    return unit.name[0].islower()


def _is_outside_a_trait(unit: Unit, words: set[bytes]) -> bool:
    block = unit.node.parent and unit.node.parent.parent
    is_inherent = block is not None and block.type == "impl_item" and block.child_by_field_name("trait") is None
    return is_inherent and b"pub" not in words


def _lacks_a_modifier(unit: Unit, words: set[bytes]) -> bool:
    is_explicit = any(child.type == "explicit_interface_specifier" for child in unit.node.children)
    return not is_explicit and not words & {b"public", b"internal"}


def _is_in_a_private_section(unit: Unit, words: set[bytes]) -> bool:
    holder = unit.node.parent
    if holder is None:
        return False
    if holder.type == "argument_list":
        return text_of(holder.parent).startswith(b"private")  # Ruby's `private def name`
    section = b""
    child: Node
    for child in holder.named_children:
        if child.start_byte < unit.node.start_byte and child.type in ("identifier", "access_specifier"):
            section = text_of(child)
    return section == b"private"


# By family of languages.
_WITHOUT_A_KEYWORD: dict[str, Callable[[Unit, set[bytes]], bool]] = {
    "go": _is_unexported,
    "rust": _is_outside_a_trait,
    "csharp": _lacks_a_modifier,
    "ruby": _is_in_a_private_section,
    "c": _is_in_a_private_section,
}
