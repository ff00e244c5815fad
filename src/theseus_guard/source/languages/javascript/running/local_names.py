"""Renames local variables.

A name changes throughout a function and the functions inside it, or not at all: only if each use of it there means a
plain variable. So parameters, outer names, and variables that give a function or a class its name stay.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from theseus_guard.source.languages.javascript.running.script import (
    FUNCTIONS,
    Script,
    descendants,
    edited,
    replacing,
)
from theseus_guard.source.syntax.walker import word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_NAMES = ("identifier", *_SHORTHANDS)
_NAMED_BY_THEIR_VARIABLE = (*FUNCTIONS, "class")
_TAGS = ("jsx_opening_element", "jsx_self_closing_element")
# For each kind of pattern: the field that holds what it binds. None stands for all its children.
_PATTERNS = {
    "object_pattern": None,
    "array_pattern": None,
    "rest_pattern": None,
    "formal_parameters": None,
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
}


def rename_locals(script: Script) -> bytes:
    taken = set(re.findall(r"[\w$]+", word_of(script.root)))
    fresh = (f"v{number}" for number in count(1) if f"v{number}" not in taken)
    edits = []
    for function in descendants(script.root, stop_at=FUNCTIONS):
        if function.type not in FUNCTIONS:
            continue
        for name, uses in _plain_variables(function).items():
            new_name = next(fresh)
            for use in uses:
                text = f"{name}: {new_name}" if use.type in _SHORTHANDS else new_name
                edits.append(replacing(use, text.encode()))
    return edited(script.source, edits)


def _plain_variables(function: "Node") -> dict[str, list["Node"]]:
    """Gives the uses of each name that can be changed."""
    uses = defaultdict(list)
    scopes = defaultdict(list)
    kept: set[str] = set()
    for node in descendants(function):
        if node.type in _NAMES:
            uses[word_of(node)].append(node)
        for name, scope in _declared(node):
            scopes[name].append(scope)
        kept.update(_spelled_out(node))
        if node.type == "with_statement":
            return {}
    if "eval" in uses:
        return {}
    return {
        name: uses[name]
        for name in scopes
        if name not in kept and all(_is_in_one_of(use, scopes[name]) for use in uses[name])
    }


def _declared(node: "Node") -> Iterator[tuple[str, "Node"]]:
    """Gives each variable that the node declares, with the node in which it can be seen."""
    if node.type == "variable_declarator" and node.parent and node.parent.parent:
        pattern, scope = node.child_by_field_name("name"), node.parent.parent
        is_hoisted = node.parent.type == "variable_declaration"
    elif node.type == "for_in_statement" and node.child_by_field_name("kind"):
        pattern, scope = node.child_by_field_name("left"), node
        is_hoisted = word_of(node.child_by_field_name("kind")) == "var"
    elif node.type == "catch_clause":
        pattern, scope, is_hoisted = node.child_by_field_name("parameter"), node, False
    else:
        return
    while is_hoisted and scope.parent and scope.parent.type not in FUNCTIONS:
        scope = scope.parent
    yield from ((name, scope) for name in bound_names(pattern))


def bound_names(pattern: "Node | None") -> Iterator[str]:
    if pattern is not None and pattern.type in _NAMES:
        yield word_of(pattern)
    elif pattern is not None and pattern.type in _PATTERNS:
        holder = _PATTERNS[pattern.type]
        for child in pattern.children_by_field_name(holder) if holder else pattern.named_children:
            yield from bound_names(child)


def _spelled_out(node: "Node") -> Iterator[str]:
    """Gives the names that this node makes part of behaviour, or declares as something other than a variable."""
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    names_its_value = value is not None and value.type in _NAMED_BY_THEIR_VARIABLE
    if names_its_value or node.type in (*_TAGS, *_NAMED_BY_THEIR_VARIABLE) or node.type.endswith("_declaration"):
        yield word_of(node.child_by_field_name("name") or node.child_by_field_name("left"))
    if node.type in FUNCTIONS:
        yield from bound_names(node.child_by_field_name("parameters") or node.child_by_field_name("parameter"))


def _is_in_one_of(use: "Node", scopes: list["Node"]) -> bool:
    return any(scope.start_byte <= use.start_byte < scope.end_byte for scope in scopes)
