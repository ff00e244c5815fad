"""Guesses at the inputs of a function, as expressions for a draft of scenarios.

A guess follows a parameter's type where this file says what that is, else its default, else the way it is used.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from theseus_guard.source.languages.javascript.running.script import descendants, field
from theseus_guard.source.syntax.walker import code_children, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

TEXT, _NUMBER, _FLAG = "text(rng, words)", "number(rng, numbers)", "rng.random() < 0.5"
ANYTHING = "anything(rng, words, numbers)"
_BY_NAME = {
    "string": TEXT,
    "number": _NUMBER,
    "boolean": _FLAG,
    "true": _FLAG,
    "false": _FLAG,
    "bigint": f"BigInt(Math.trunc({_NUMBER}))",
    "any": ANYTHING,
    "unknown": ANYTHING,
    "Date": "new Date(Date.now() + rng.int(-400, 400) * 3 ** rng.int(7, 17))",
    "Error": f"new Error({TEXT})",
    "Buffer": f"Buffer.from({TEXT})",
}
_TEXT_METHODS = re.compile(
    r"trim\w*|to(Lower|Upper)Case|(starts|ends)With|split|replace(All)?|match\w*|pad\w+|substr\w*|char\w+"
)
_LIST_METHODS = ("map", "filter", "forEach", "some", "every", "find", "findIndex", "flatMap", "sort", "reduce", "join")
_EITHER = ("length", "slice", "includes", "indexOf", "concat", "at")
_RECKONING = ("<", ">", "<=", ">=", "-", "*", "/", "%", "**")
_DEEPEST = 4


def _some(item: str) -> str:
    return f"some(rng, () => ({item}))"


def _one_of(guesses: Iterable[str]) -> str:
    return f"rng.choice([{', '.join(guesses)}])"


def _object(fields: Mapping[str, str]) -> str:
    return "{ " + ", ".join(f"{json.dumps(name)}: {guess}" for name, guess in fields.items()) + " }"


def for_parameter(parameter: "Node", function: "Node", types: Mapping[str, "Node"]) -> str | None:
    """`types` are the interfaces and aliases of the file, by name."""
    pattern = parameter.child_by_field_name("pattern") or parameter.child_by_field_name("left") or parameter
    default = parameter.child_by_field_name("value") or parameter.child_by_field_name("right")
    guess = _by_type(parameter.child_by_field_name("type"), types, 0)
    if guess in (None, ANYTHING):
        like_default = _BY_NAME.get(default.type) if default else None
        guess = like_default or _by_pattern(pattern, function, 0) or guess
    if default or parameter.type == "optional_parameter":
        return _one_of([guess, guess, "undefined"]) if guess else "undefined"
    return guess


def _by_type(node: "Node | None", types: Mapping[str, "Node"], depth: int) -> str | None:
    if node is None or depth > _DEEPEST:
        return None
    name = word_of(node)
    if node.type in ("predefined_type", "type_identifier"):
        return _BY_NAME.get(name) or _by_type(types.get(name), types, depth + 1)
    if node.type == "literal_type":
        return name
    if node.type in ("object_type", "interface_body"):
        return _by_members(node, types, depth)
    if node.type == "generic_type":
        given = node.child_by_field_name("type_arguments")
        inner = [_by_type(child, types, depth) for child in code_children(given)] if given else []
        return _by_generic(field(node, "name"), inner)
    children = _union_members(node) if node.type == "union_type" else code_children(node)
    return _by_parts(node.type, [_by_type(child, types, depth) for child in children])


def _by_parts(kind: str, parts: list[str | None]) -> str | None:
    """Combines the guesses for the parts of a type."""
    if kind == "union_type":
        known = list(filter(None, parts))
        return _one_of(known) if set(known) - {"null", "undefined"} else None
    if kind == "tuple_type":
        return f"[{', '.join(part or ANYTHING for part in parts)}]"
    if kind == "array_type":
        return parts[0] and _some(parts[0])
    return parts[0] if kind in ("type_annotation", "parenthesized_type", "readonly_type") else None


def _union_members(node: "Node") -> list["Node"]:
    """The grammar nests a union to the left."""
    members: list[Node] = []
    while node.type == "union_type":
        node, *others = code_children(node)
        members[:0] = others
    return [node, *members]


def _by_members(body: "Node", types: Mapping[str, "Node"], depth: int) -> str:
    fields = {}
    for member in body.named_children:
        if member.type == "property_signature":
            guess = _by_type(member.child_by_field_name("type"), types, depth + 1) or ANYTHING
            is_optional = any(child.type == "?" for child in member.children)
            fields[field(member, "name").strip("\"'")] = _one_of([guess, "undefined"]) if is_optional else guess
    return _object(fields)


def _by_generic(name: str, inner: list[str | None]) -> str | None:
    if not inner or inner[0] is None:
        return None
    first, last = inner[0], inner[-1] or ANYTHING
    return {
        "Array": _some(first),
        "Iterable": _some(first),
        "Set": f"new Set({_some(first)})",
        "Map": f"new Map({_some(f'[{first}, {last}]')})",
        "Record": f"Object.fromEntries({_some(f'[{first}, {last}]')})",
        "": first,
        "Partial": first,
        "Required": first,
    }.get(name.removeprefix("Readonly"))


def _by_pattern(pattern: "Node", within: "Node", depth: int) -> str | None:
    if pattern.type != "object_pattern":
        return _by_use(word_of(pattern).removeprefix("..."), within, depth)
    fields = {}
    for part in code_children(pattern):
        if part.type != "rest_pattern":
            key = field(part, "key") or field(part, "left") or word_of(part)
            local = part.child_by_field_name("value") or part.child_by_field_name("left") or part
            fields[key] = _by_pattern(local, within, depth + 1) or ANYTHING
    return _object(fields)


def _by_use(written: str, within: "Node", depth: int) -> str | None:
    """Gives an object with the members that are read from it, a list of what it yields, text or a number."""
    if depth > _DEEPEST:
        return None
    users = _users_of(written, within)
    members = {field(user, "property"): user for user in users if user.type == "member_expression"}
    if any(map(_TEXT_METHODS.fullmatch, members)):
        return TEXT
    for user in users:
        if user.type == "for_in_statement" or field(user, "property") in _LIST_METHODS:
            return _some(_item(user, depth) or ANYTHING)
        if user.type == "variable_declarator" and field(user, "name").startswith("{"):
            return _by_pattern(user.named_children[0], within, depth)
    if members.keys() - _EITHER:
        return _object({name: _by_use(f"{written}.{name}", within, depth + 1) or ANYTHING for name in members})
    return TEXT if members else _by_operation(users)


def _users_of(written: str, within: "Node") -> list["Node"]:
    """Gives the node around each place where the expression is written."""
    users = []
    for node in descendants(within):
        is_a_reference = node.type in ("identifier", "member_expression")
        if is_a_reference and node.parent and word_of(node).replace("?.", ".") == written:
            users.append(node.parent)
    return users


def _item(user: "Node", depth: int) -> str | None:
    """Guesses at the items of a list, from the loop over it or from the callback of its method."""
    if user.type == "for_in_statement":
        left = user.child_by_field_name("left")
        return left and _by_pattern(left, user, depth + 1)
    arguments = user.parent.child_by_field_name("arguments") if user.parent else None
    if arguments is None or not arguments.named_children:
        return None
    callback = arguments.named_children[0]
    parameters = parameters_of(callback)[field(user, "property") == "reduce" :]
    if not parameters:
        return None
    return _by_pattern(parameters[0].child_by_field_name("pattern") or parameters[0], callback, depth + 1)


def _by_operation(users: list["Node"]) -> str | None:
    for user in users:
        if user.type == "binary_expression":
            operands = {child.type for child in user.named_children}
            if field(user, "operator") in _RECKONING or "number" in operands:
                return _NUMBER
            if "string" in operands:
                return TEXT
    return None


def parameters_of(function: "Node") -> list["Node"]:
    if single := function.child_by_field_name("parameter"):
        return [single]
    listed = function.child_by_field_name("parameters")
    return [one for one in code_children(listed) if field(one, "pattern") != "this"] if listed else []
