"""Statements that a replay adds to a file. They work the same under any loader."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.source.languages.javascript.running.callables import Callables
from theseus_guard.source.languages.javascript.running.script import Edit, Script, descendants, edited
from theseus_guard.source.syntax.walker import line_of

if TYPE_CHECKING:
    from tree_sitter import Node

_WORKER = "globalThis.__theseus"  # it is not there in another thread or process
_LISTS = ("program", "statement_block", "switch_case", "switch_default")
_ONLY_TYPES = ("ambient_declaration", "interface_declaration", "type_alias_declaration")
_NOT_RUN = ("import_statement", "empty_statement", "function_declaration", "generator_function_declaration")


class Marked(NamedTuple):
    source: bytes
    lines: dict[str, int]  # of each mark


def with_marks(script: Script) -> Marked:
    """Each statement, and each arrow function that is one expression, first reports its mark as run. No line moves."""
    lines = {}
    openings, closings = [], []
    for node in descendants(script.root, stop_at=_ONLY_TYPES):
        for part, before, after in _places(node):
            mark = f"{script.path}:{part.start_byte}"
            lines[mark] = line_of(part)
            report = f"{_WORKER}?.ran.add({json.dumps(mark)})"
            openings.append(_inserting(part.start_byte, before.replace("MARK", report)))
            closings.append(_inserting(part.end_byte, after))
    # Where several parts end together, the innermost closes first.
    return Marked(edited(script.source, [*reversed(closings), *openings]), lines)


def _places(node: "Node") -> Iterator[tuple["Node", str, str]]:
    """Gives each part of the node that gets a mark, with the texts that go before it and after it."""
    body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
    if node.type in _LISTS:
        yield from ((child, ";MARK;", "") for child in node.named_children if _runs(child))
    elif node.type == "else_clause":
        yield from ((child, "{MARK;", "}") for child in node.named_children if _runs(child))
    elif node.type == "arrow_function" and body and body.type != "statement_block":
        yield body, "(MARK, ", ")"
    elif node.type.endswith("_statement") and node.type != "labeled_statement" and body and _runs(body):
        yield body, "{MARK;", "}"


def _runs(node: "Node") -> bool:
    if node.type == "export_statement":
        declared = node.child_by_field_name("declaration")
        return _runs(declared) if declared else node.child_by_field_name("value") is not None
    if node.type == "expression_statement":
        # A directive such as "use strict" must stay first. A namespace may hold nothing but types.
        return node.named_children[0].type not in ("string", "internal_module")
    return node.type.endswith(("_statement", "_declaration")) and node.type not in (*_NOT_RUN, *_ONLY_TYPES)


def noting_calls(script: Script, names: Sequence[str]) -> bytes:
    """Each of these functions first hands its arguments to the replay."""
    module = Callables(script)
    edits = []
    for name in dict.fromkeys(names):
        function = module.function(name)
        body = function.child_by_field_name("body") if function else None
        if function is None or body is None:
            raise TheseusError(f"{script.path} has no function {name} at its top level")
        note = f"globalThis.process?.theseusCall?.({json.dumps(f'{script.path}:{name}')}, "
        if function.type == "arrow_function":  # it has no `arguments`
            before = f"((f) => (...args) => ({note}args), f(...args)))("
            edits += [_inserting(function.start_byte, before), _inserting(function.end_byte, ")")]
        else:
            edits.append(_inserting(body.start_byte + 1, f"{note}arguments);"))
    # Some loaders check types, and know nothing of ours.
    start = script.source.find(b"\n") + 1 if script.source.startswith(b"#!") else 0
    return edited(script.source, [_inserting(start, "// @ts-nocheck\n"), *edits])


def _inserting(position: int, text: str) -> Edit:
    return Edit(position, position, text.encode())


def exposing(path: str, names: Sequence[str]) -> bytes:
    """Gives the text to append to a file so that a scenario can reach these names, its own or imported ones."""
    for name in names:
        if not re.fullmatch(r"(?!\d)[\w$]+", name):
            raise TheseusError(f"EXPOSE: '{name}' is not the name of a function, class or constant")
    # A name that this side lacks is undefined, so that a scenario can fall back on another.
    getters = ", ".join(
        f'get {name}() {{ return typeof {name} === "undefined" ? undefined : {name}; }}' for name in names
    )
    return f"\n;if ({_WORKER}) {_WORKER}.exposed[{json.dumps(path)}] = {{ {getters} }};\n".encode()
