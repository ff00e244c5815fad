"""The functions and methods of one file that a scenario can call, and what each of them comes to use."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.source.definitions.javascript import JavaScriptModule
from theseus_guard.source.languages.javascript.running.guesses import for_parameter, parameters_of
from theseus_guard.source.languages.javascript.running.local_names import bound_names
from theseus_guard.source.languages.javascript.running.script import FUNCTIONS, Script, descendants, field
from theseus_guard.source.syntax.walker import text_of, unescaped, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_CLASSES = ("class_declaration", "abstract_class_declaration", "class")
_IDENTIFIERS = ("identifier", "shorthand_property_identifier")
_MEMBERS = ("property_identifier", "private_property_identifier")


class Parameter(NamedTuple):
    name: str
    guess: str | None  # an expression; for a rest parameter it gives a list
    is_rest: bool


class Uses(NamedTuple):
    """What a function holds, together with the definitions of its file that it comes to use."""

    words: list[str]
    numbers: list[float]
    variables: list[str]  # of the environment
    names: list[str]  # of what it calls or reads: `module:name` for an import, else the name or the member as written


class Callee(NamedTuple):
    name: str  # of a method, after its class and a dot
    holder: str  # the name of the function or the class in its file
    exported_as: str  # the members that lead to the holder from the imported module; empty if it is private
    parameters: list[Parameter]
    is_getter: bool
    constructor: list[Parameter] | None  # None unless it needs an instance
    mentions: set[str]  # the names in its own text
    uses: Uses
    is_public: bool


class Callables:
    """Reads the top level of one file."""

    def __init__(self, script: Script) -> None:
        self._values: dict[str, Node] = {}  # at the top of the file
        self._exported: dict[str, str] = {}
        self._types: dict[str, Node] = {}
        self._methods: dict[str, list[Node]] = defaultdict(list)
        for statement in script.root.named_children:
            self._read_statement(statement)
        self._imported = dict(_imports(script))
        for value in self._values.values():
            for name, method in _methods_of(value):
                self._methods[name].append(method)

    def function(self, name: str) -> "Node | None":
        value = self._values.get(name)
        return value if value and value.type in FUNCTIONS else None

    def defines(self, name: str) -> bool:
        return name in self._values or name in self._types

    def callees(self) -> Iterator[Callee]:
        for holder, value in self._values.items():
            if value.type in FUNCTIONS:
                yield self._callee(holder, holder, value, None)
            constructor = dict(_methods_of(value)).get("constructor")
            for name, method in _methods_of(value):
                marks = {child.type for child in method.children}
                if name == "constructor" or name.startswith("#") or "set" in marks:
                    continue
                callee = self._callee(f"{holder}.{name}", holder, method, constructor)._replace(
                    is_getter="get" in marks
                )
                if value.type in _CLASSES and "static" not in marks:
                    callee = callee._replace(constructor=self._parameters(constructor) if constructor else [])
                yield callee

    def _read_statement(self, statement: "Node") -> None:
        declared = statement.child_by_field_name("declaration") or statement
        named = dict(_definitions(declared))
        self._values |= named
        if declared.type in ("interface_declaration", "type_alias_declaration"):
            self._types[field(declared, "name")] = declared.named_children[-1]
        elif statement.type == "export_statement" and not statement.child_by_field_name("source"):
            self._read_export(statement, list(named))
        elif statement.type == "expression_statement":
            self._read_commonjs_export(statement.named_children[0])

    def _read_export(self, statement: "Node", declared: list[str]) -> None:
        is_default = any(child.type == "default" for child in statement.children)
        self._exported |= {name: "default" if is_default else name for name in declared}
        if value := statement.child_by_field_name("value"):
            self._export("default", "default", value)
        for one in descendants(statement, stop_at=(*FUNCTIONS, *_CLASSES)):
            if one.type == "export_specifier":
                self._exported[field(one, "name")] = field(one, "alias") or field(one, "name")

    def _read_commonjs_export(self, assignment: "Node") -> None:
        target = re.fullmatch(r"(?:module\.)?exports(?:\.([\w$]+))?", field(assignment, "left"))
        value = assignment.child_by_field_name("right")
        if target is None or value is None:
            return
        if target[1]:
            self._export(target[1], f"default.{target[1]}", value)
        elif value.type != "object":
            self._export("default", "default", value)
        else:
            for member in value.named_children:
                key = field(member, "key") or field(member, "name") or word_of(member)
                if key.isidentifier():
                    self._export(key, f"default.{key}", member.child_by_field_name("value") or member)

    def _export(self, name: str, exported_as: str, value: "Node") -> None:
        if value.type in _IDENTIFIERS:
            name = word_of(value)
        else:
            self._values.setdefault(name, value)
        self._exported[name] = exported_as

    def _callee(self, name: str, holder: str, function: "Node", constructor: "Node | None") -> Callee:
        return Callee(
            name=name,
            holder=holder,
            exported_as=self._exported.get(holder, ""),
            parameters=self._parameters(function),
            is_getter=False,
            constructor=None,
            mentions={word_of(node) for node in descendants(function) if node.type in _IDENTIFIERS},
            uses=self._uses([function, *filter(None, [constructor])]),
            is_public=holder in self._exported and not re.match(r"_|private |protected ", word_of(function)),
        )

    def _parameters(self, function: "Node") -> list[Parameter]:
        parameters = []
        for node in parameters_of(function):
            is_rest = (node.child_by_field_name("pattern") or node).type == "rest_pattern"
            name = next(bound_names(node), "")
            parameters.append(Parameter(name, for_parameter(node, function, self._types), is_rest))
        return parameters

    def _uses(self, reached: list["Node"]) -> Uses:
        uses = Uses([], [], [], [])
        for part in reached:
            for node in descendants(part):
                text = word_of(node) if node.type in (*_IDENTIFIERS, *_MEMBERS) else ""
                # The type of an object is not known, so a method stands for all its namesakes in the file.
                definitions = self._methods.get(text, []) if node.type in _MEMBERS else [self._values.get(text)]
                reached += [found for found in definitions if found and found not in reached]
                self._note(node, uses)
        return uses

    def _note(self, node: "Node", uses: Uses) -> None:
        if node.type == "string_fragment":
            uses.words.append(word_of(node))
        elif node.type == "regex_pattern":
            uses.words.extend(re.findall(r"\w\w+|[^\w\s]", unescaped(text_of(node)).decode(errors="replace")))
        elif node.type == "number":
            with suppress(ValueError):
                uses.numbers.append(float(word_of(node)))
        elif node.type in _IDENTIFIERS:
            uses.names.append(self._imported.get(word_of(node), word_of(node)))
        elif node.type == "call_expression" and (module := _loaded_by(node)):
            uses.names.append(f"{module}:")
        elif node.type == "member_expression":
            holder = field(node, "object")
            uses.names.append(f"{self._imported.get(holder, holder[-40:])}.{field(node, 'property')}")
            if holder == "process.env":
                uses.variables.append(field(node, "property"))


def _definitions(statement: "Node") -> Iterator[tuple[str, "Node"]]:
    if statement.type in (*FUNCTIONS, *_CLASSES):
        yield field(statement, "name"), statement
    elif statement.type in ("lexical_declaration", "variable_declaration"):
        for declarator in statement.named_children:
            value = declarator.child_by_field_name("value")
            while value and value.type in ("as_expression", "satisfies_expression", "parenthesized_expression"):
                value = value.named_children[0]
            if value and declarator.named_children[0].type == "identifier":
                yield field(declarator, "name"), value


def _methods_of(value: "Node") -> Iterator[tuple[str, "Node"]]:
    """Gives those of a class or of an object, by name."""
    body = value.child_by_field_name("body") if value.type in _CLASSES else value
    if body is not None and body.type in ("class_body", "object"):
        for member in body.named_children:
            function = member.child_by_field_name("value") or member
            name = field(member, "name") or field(member, "key") or field(member, "property")
            if function.type in FUNCTIONS and name.lstrip("#").isidentifier():
                yield name, function


def _loaded_by(call: "Node") -> str:
    """Gives the module that a call of `require` or `import` loads."""
    if field(call, "function") not in ("require", "import"):
        return ""
    return field(call, "arguments").strip("()\"' ").removeprefix("node:")


def _imports(script: Script) -> Iterator[tuple[str, str]]:
    """Gives each imported name with its `module:name`. The name is empty for a whole module."""
    module = JavaScriptModule(script.language, script.path, script.source)
    for node in descendants(module.root):
        for name, (_, written) in module.imports_in(node):
            if written is not None:
                member = "" if written.member == "default" else written.member
                yield name, f"{written.target.removeprefix('node:')}:{member}"
