"""The functions of one file, and what each name in them stands for. This much works in every language."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import Import, Place
from theseus_guard.source import tokens
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.spelling import Spelling
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.selectors import select
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.syntax.walker import Unit, code_children, end_line_of, line_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

# By family of languages: what the heading of a function holds if other files cannot call it.
_PRIVATE = {
    "go": r"^func (\(.*?\) )?[^A-Z(]",
    "rust": r"^(?!pub\b)",
    "csharp": r"^(?!.*\b(public|internal)\b)",
    "c": r"\bstatic\b",
    "shell": "",
}
_PRIVATE_ELSEWHERE = r"\b(private|fileprivate|protected)\b"
_OUTSIDE_THE_FUNCTION = ("decorator", "type_annotation")
_DECLARING_FIELDS = ("name", "declarator", "left", "pattern")
_GO_PREDECLARED = frozenset(
    "any append bool byte cap clear close comparable complex copy delete error float32 float64 int int8 int16 int32 "
    "int64 len make max min new panic print println recover rune string uint uint8 uint16 uint32 uint64 _".split()
)


def is_within(node: "Node", outer: "Node") -> bool:
    return outer.start_byte <= node.start_byte < outer.end_byte


def descendants(node: "Node", children_of: Callable[["Node"], Iterable["Node"]] = code_children) -> Iterator["Node"]:
    """Gives a node and all below it, in the order of the text. It does not recurse, as a tree can be very deep."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(list(children_of(node)))


class Binding(NamedTuple):
    """One place, outside every function, that gives a name its meaning."""

    node: "Node"
    imported: Import | None = None

    @property
    def text(self) -> str:
        written = " ".join(word_of(self.node).split())
        return f"{written} from {self.imported.target}" if self.imported and self.imported.member else written


class Module:
    # These mean something else in every file.
    names_of_the_file: frozenset[str] = frozenset(
        "__FILE__ __DIR__ __dir__ require_relative include_str include_bytes module_path".split()
    )
    needs_a_search_path = False  # a script finds such a file only in its own folder, or in a package
    can_be_set_from_outside = False  # another file can give one of its names a new value

    def __init__(self, language: Language, path: str, content: bytes) -> None:
        language = parsing.dialect_of(language, content)
        self.language, self.path, self.content = language, path, content
        self.source = parsing.decoded(language, content)
        self.walker = parsing.walked(language, self.source)
        self.root = self.walker.module.node
        self._units = {unit.node: unit for unit in self.walker.units}

    def function_around(self, place: Place) -> Definition | None:
        """Gives the innermost named function that holds these lines, or else the outermost anonymous one."""
        around = [unit for unit in self._units_on.get(place.line, ()) if place.lines[-1] <= end_line_of(unit.node)]
        named = [unit for unit in around if unit.name]
        return self._definition((named or around[:1])[-1]) if around else None

    def top_level_function(self, name: str) -> Definition | None:
        """Gives None unless the name is bound just once, and to a function."""
        bindings = self.bindings.get(name, [])
        for unit in self.walker.units:
            if unit.qualified == name and len(bindings) == 1 and bindings[0].node in (unit.node, unit.node.parent):
                return self._definition(unit)
        return None

    @cached_property
    def _units_on(self) -> dict[int, list[Unit]]:
        """Lists the functions that hold each line, so that many findings in one file do not each search them all."""
        units = defaultdict(list)
        for unit in self.walker.units:
            for line in range(line_of(self._whole(unit)), end_line_of(unit.node) + 1):
                units[line].append(unit)
        return units

    def _whole(self, unit: Unit) -> "Node":
        parent = unit.node.parent
        return parent if parent and parent.type in ("decorated_definition", "variable_declarator") else unit.node

    def _definition(self, unit: Unit) -> Definition:
        node = self._whole(unit)
        parts = [child for child in node.children if node != unit.node and child.type in _OUTSIDE_THE_FUNCTION]
        parts += [child for child in unit.node.children if child != unit.name_node]
        local_names = self._local_names(unit)
        if not unit.method:
            local_names.add(unit.name)
        on_its_line = self._units_on[line_of(node)]
        around = [outer for outer in on_its_line if outer.body.start_byte <= node.start_byte < outer.node.end_byte]
        heading = [part for part in parts if part.start_byte < unit.body.start_byte]
        return Definition(
            unit=unit,
            node=node,
            heading=" ".join(self.source[node.start_byte : unit.body.start_byte].decode().split()),
            spelling=Spelling(self.walker, parts, local_names),
            heading_spelling=Spelling(self.walker, heading, local_names),
            fixed_tokens=[one for one in self.walker.tokens[unit.start : unit.end] if not tokens.is_name(one)],
            local_names=local_names,
            around=around,
        )

    def _local_names(self, unit: Unit) -> set[str]:
        """Leaves out a name of the file that the function binds in one inner scope, and uses outside that scope."""
        parameters = {name.decode() for name in unit.parameters}
        names = {name.decode() for name in unit.bound - unit.unbound}
        for name in (names - parameters) & self.bindings.keys():
            uses = [node for node in self.mentions(name) if is_within(node, unit.body) and "string" not in node.type]
            scopes = [scope for use in uses if (scope := self._scope_bound_at(use, name))]
            if not all(any(is_within(use, scope) for scope in scopes) for use in uses):
                names.remove(name)
        return names | parameters

    def _scope_bound_at(self, use: "Node", name: str) -> "Node | None":
        """Gives the scope in which the code around this use of a name binds it, if it does."""
        node = use.parent
        while node and not self._opens_a_scope(node) and name not in self._bound_by(node):
            node = node.parent
        function = self._units.get(node) if node else None
        if node is None or not (name in self._bound_by(node) or (function and name.encode() in function.parameters)):
            return None
        while node.parent and not self._opens_a_scope(node):
            node = node.parent
        return node

    def _opens_a_scope(self, node: "Node") -> bool:
        return node in self._units or node.type.startswith("for") or node.type.endswith(("block", "catch_clause"))

    def _nodes_at(self, word: str) -> Iterator["Node"]:
        """Gives the smallest node around each place where the file has this word."""
        for match in re.finditer(rb"%s(?![\w$])" % re.escape(word.encode()), self.source):
            node = self.root.descendant_for_byte_range(*match.span())
            if node and not re.match(rb"[\w$]", self.source[match.start() - 1 : match.start()]):
                yield node

    def mentions(self, name: str) -> Iterator["Node"]:
        """Gives each variable with this name, and each string that holds it."""
        syntax = self.language.syntax
        for node in self._nodes_at(name):
            is_member = node.prev_sibling is not None and node.prev_sibling.type == "."
            if not is_member and node.type not in (*syntax.comments.split(), *syntax.members.split()):
                yield node

    def _bound_by(self, node: "Node") -> list[str]:
        field = self.language.syntax.binders.get(node.type)
        if field is None:
            return []
        return [name.decode() for name in self.walker.bound_names(select(node, field) if field else node.children)]

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        found = defaultdict(list)
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            if imports := list(self.imports_in(node)):
                for name, binding in imports:
                    found[name].append(binding)
                continue
            for name in dict.fromkeys(self._declared_by(node)):
                found[name].append(Binding(node))
            if node not in self._units and self._members_are_in_scope(node):
                waiting += reversed(node.named_children)
        return dict(found)

    def _members_are_in_scope(self, node: "Node") -> bool:
        """Says whether a function can use, by their bare names, what is declared inside this node."""
        return "parameter" not in node.type

    def _declared_by(self, node: "Node") -> list[str]:
        named = [child for field in _DECLARING_FIELDS for child in node.children_by_field_name(field)]
        is_declaration = not node.type.endswith(("expression", "type", "call", "argument", "access", "_name"))
        if not is_declaration or re.search("identifier|module|namespace", node.type):
            return self._bound_by(node)
        members = self.language.syntax.members.split()
        return self._bound_by(node) + [word_of(one) for one in named if not one.children and one.type not in members]

    def imports_in(self, node: "Node") -> Iterator[tuple[str, Binding]]:
        """Gives each name that this node imports, if it is an import."""
        if node.type not in self.language.syntax.imports.split():
            return
        for written in self.walker.imports:
            if line_of(node) <= written.line <= end_line_of(node):
                name = written.member or re.split(r"[./:\\]", written.target)[-1]
                yield name, Binding(node, written._replace(line=0))

    def imports_used_in(self, lines: range) -> list[Import]:
        text = b"\n".join(self.source.split(b"\n")[lines.start - 1 : lines.stop - 1]).decode()
        words = sorted(set(re.findall(r"[\w$]+", text)) & self.bindings.keys())
        return [binding.imported for word in words for binding in self.bindings[word] if binding.imported]

    def is_constant(self, binding: Binding) -> bool:
        """Says whether two such declarations with the same text can stand in for each other."""
        return binding.node.type in ("const_spec", "const_item")

    def is_rebound(self, name: str) -> bool:
        """Says whether some function gives this name of the file a new value."""
        return False

    def is_set_by(self, text: str, name: str) -> bool:
        """Says whether another file, with this text, may give this name of the file a new value."""
        return False

    def exported_as(self, name: str) -> str:
        """Gives the name under which other files import this one; empty if they cannot."""
        return name

    def keeps_state(self, function: Definition) -> bool:
        """Says whether a function remembers something of its own between calls."""
        return "static" in word_of(function.unit.body).split()

    def is_built_in(self, name: str) -> bool:
        return self.language.family == "go" and name in _GO_PREDECLARED

    def shares_names_with(self, path: str) -> bool:
        """Says whether the two files are one scope, as those of a Go package are."""
        is_same_folder = posixpath.dirname(self.path) == posixpath.dirname(path)
        return self.path == path or (self.language.family == "go" and is_same_folder)

    @property
    def finds_types_by_name(self) -> bool:
        """Says whether a type that the file does not declare is found in its package or namespace."""
        return self.language.family in ("java", "csharp", "php", "swift", "ruby")

    @property
    def wildcard_imports(self) -> list[Import]:
        """Gives the imports from which any name may come that the file does not declare."""
        if self.language.family == "go":
            return [Import(".", 0)]  # its own package
        return [binding.imported for binding in self.bindings.get("*", ()) if binding.imported]

    def is_public(self, function: Definition) -> bool:
        return not re.search(_PRIVATE.get(self.language.family, _PRIVATE_ELSEWHERE), function.heading)

    @property
    def can_be_imported(self) -> bool:
        return self.language.family != "go" or not re.search(rb"(?m)^package main\b", self.source)

    @cached_property
    def is_script(self) -> bool:
        """Says whether importing the file would run it as a program."""
        return False
