"""What the names of a JavaScript or TypeScript file stand for, what it exports, and how it imports a function."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Self

from theseus_guard.model import Import
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.editable import DeclinedError, Edit, EditableModule, Replacement
from theseus_guard.source.definitions.module import Binding, descendants
from theseus_guard.source.syntax.walker import code_children, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES = ("interface_declaration", "type_alias_declaration")
_DECLARATIONS = (
    *_TYPES,
    *"function_declaration generator_function_declaration function_signature class_declaration "
    "abstract_class_declaration enum_declaration internal_module".split(),
)
_MUTABLE = ("object", "array", "call_expression", "new_expression", "class", "arrow_function", "function_expression")
_HARMLESS = (
    r"require|Symbol(\.for)?|Object\.(freeze|keys|values|entries|fromEntries)|Array\.from|Math\.\w+|String\.raw"
    r"|Set|Map|WeakMap|WeakSet|RegExp|TextEncoder|TextDecoder|Intl\.\w+|promisify|path\.\w+|fileURLToPath"
    r"|(React\.)?(createContext|memo|forwardRef)|.*\.(map|filter|join|split|concat)"
)
_STATEMENTS_THAT_WORK = ("await_expression", "throw_statement", "decorator", "while_statement")
# A framework reads the exports of these files, and refuses one that it does not know.
_FRAMEWORK_FILES = r"(^|/)(\+\w+(\.server)?|app/(.*/)?(page|layout|route)|[\w-]+\.config)\.\w+$|\.d\.[cm]?ts$"


def _required(node: "Node | None") -> str:
    """Gives the specifier if the node is a plain call of `require`."""
    match = re.fullmatch(r"""require\(\s*["']([^"']+)["']\s*\)""", word_of(node))
    return match[1] if match else ""


def _is_part_of_node(package: str) -> bool:
    return package.startswith("node:") or package.partition("/")[0] in ("fs", "path", "os", "child_process", "crypto")


def _is_immutable(value: "Node") -> bool:
    if value.type == "as_expression" and word_of(value.children[-1]) == "const":
        # An inner cast, as in `{ seen: [] as string[] } as const`, lets that part change.
        parts = descendants(value.children[0])
        return not any(node.type.endswith(("call_expression", "new_expression", "as_expression")) for node in parts)
    for node in descendants(value):
        # The flags `g` and `y` make a pattern remember where it stopped.
        if node.type in _MUTABLE or (node.type == "regex_flags" and re.search("[gy]", word_of(node))):
            return False
    return True


def _has_an_effect(node: "Node") -> bool:
    if node.type in ("call_expression", "new_expression"):
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        is_bare = node.parent is not None and node.parent.type == "expression_statement"
        return is_bare or not re.fullmatch(_HARMLESS, word_of(callee), re.DOTALL)
    if node.type == "assignment_expression":
        return not re.match(r"(module\.)?exports\b|[\w$]+$", word_of(node.children[0]))
    if node.type == "import_statement":
        return node.named_children[0].type == "string"
    return node.type in _STATEMENTS_THAT_WORK


class JavaScriptModule(EditableModule):
    names_of_the_file = frozenset(
        "__dirname __filename module exports eval import.meta require.resolve require.context "
        "import(…) require(…)".split()
    )

    def _members_are_in_scope(self, node: "Node") -> bool:
        return node.type not in (*_DECLARATIONS, "class")

    def _declared_by(self, node: "Node") -> list[str]:
        return [word_of(node.child_by_field_name("name"))] if node.type in _DECLARATIONS else self._bound_by(node)

    def imports_in(self, node: "Node") -> Iterator[tuple[str, Binding]]:
        if node.type == "import_statement":
            source = word_of(node.child_by_field_name("source"))[1:-1]
            parts = code_children(node.named_children[0])
        elif node.type == "variable_declarator":
            source, parts = _required(node.child_by_field_name("value")), node.children[:1]
        else:
            return
        for part in parts if source else ():
            if part.type in ("named_imports", "object_pattern"):
                for item in code_children(part):
                    words = re.findall(r"[\w$]+", re.sub(r"^type\s+", "", word_of(item)))
                    yield words[-1], Binding(item, Import(source, 0, words[0]))
            elif part.type in ("identifier", "namespace_import"):
                is_default = part.type == "identifier" and node.type == "import_statement"
                yield word_of(part).split()[-1], Binding(part, Import(source, 0, "default" if is_default else ""))

    def is_rebound(self, name: str) -> bool:
        for node in self.mentions(name):
            if node.parent and node.parent.type.endswith("assignment_expression") and node.prev_sibling is None:
                return True
        return False

    def is_constant(self, binding: Binding) -> bool:
        node, value = binding.node, binding.node.child_by_field_name("value")
        if node.type in _TYPES:
            return True
        return word_of(node.parent).startswith("const") and value is not None and _is_immutable(value)

    def keeps_state(self, function: Definition) -> bool:
        return False

    @cached_property
    def _uses_import_statements(self) -> bool:
        has_one = any(node.type in ("import_statement", "export_statement") for node in self.root.children)
        return has_one or self.path.endswith((".mjs", ".mts"))

    @cached_property
    def _assignments_to_exports(self) -> list[tuple[str, "Node"]]:
        """Gives the name and the value of each; the name is empty for `module.exports` as a whole."""
        found = []
        for statement in code_children(self.root):
            match = re.match(r"(?:module\.exports|exports(?=\.))(?:\.([\w$]+))?\s*=", word_of(statement))
            if match:
                found.append((match[1] or "", statement.children[0].children[-1]))
        return found

    @cached_property
    def _exports(self) -> dict[str, str]:
        """Maps each local name that other files can import to the name under which they do."""
        exports: dict[str, str] = {}
        for statement in self.root.children:
            if statement.type == "export_statement" and not statement.child_by_field_name("source"):
                exports |= self._exported_by(statement)
        for name, value in self._assignments_to_exports:
            if name:
                exports[word_of(value)] = name
            elif value.type == "object":
                for item in code_children(value):
                    key, _, local = word_of(item).partition(":")
                    exports[(local or key).strip()] = key.strip()
        return exports

    def _exported_by(self, statement: "Node") -> dict[str, str]:
        exported = code_children(statement)[-1]
        if exported.type == "export_clause":
            items = [word_of(item).split() for item in code_children(exported)]
            return {words[0]: words[-1] for words in items}
        names = [name for node in (exported, *code_children(exported)) for name in self._declared_by(node)]
        if statement.children[1].type == "default":
            return {(names or [word_of(exported)])[0]: "default"}
        return {name: name for name in names}

    def exported_as(self, name: str) -> str:
        return self._exports.get(name, "")

    def is_public(self, function: Definition) -> bool:
        is_private_member = re.match(r"(private|protected|(static )?#)", function.heading)
        return function.unit.qualified.partition(".")[0] in self._exports and not is_private_member

    @property
    def can_be_imported(self) -> bool:
        return self.language.markup is None and not re.search(_FRAMEWORK_FILES, self.path)

    def _run_on_import(self, node: "Node") -> list["Node"]:
        """Gives the children that run when the node does, if its file is imported."""
        is_guarded = node.type == "if_statement" and re.search(r"require\.main|meta\.main", word_of(node.children[1]))
        is_field = node.type.endswith("field_definition") and not re.match(r"[^=]*\bstatic\b", word_of(node))
        return [] if is_guarded or is_field or node in self._units else node.named_children

    def first_work(self) -> "Node | None":
        return next(filter(_has_an_effect, descendants(self.root, self._run_on_import)), None)

    @cached_property
    def is_script(self) -> bool:
        """Says whether a statement calls one of the file's own functions, prints, or starts a server or a page."""
        for node in descendants(self.root, self._run_on_import):
            if node.type == "call_expression":
                callee, is_bare = word_of(node.children[0]), self.statement_of(node).type == "expression_statement"
                starts = re.search(r"^(console\.log|process\.exit)$|\.(listen|render|parse|parseAsync)$", callee)
                if is_bare and (starts or self.top_level_function(callee)):
                    return True
        return False

    @property
    def _prologue(self) -> list["Node"]:
        """Gives the directives at the top, such as "use client"."""
        statements = code_children(self.root)
        count = 0
        while count < len(statements) and re.match(r"""#!|["']use """, word_of(statements[count])):
            count += 1
        return statements[:count]

    def _check_is_at_top(self, function: Definition) -> None:
        statement, declaration = self.statement_of(function.node), function.node
        if declaration.type == "variable_declarator" and declaration.parent:
            is_alone = len(code_children(declaration.parent)) == 1
            declaration = declaration.parent if is_alone else declaration
        if self.language.markup or declaration not in (statement, statement.child_by_field_name("declaration")):
            raise DeclinedError(f"{function.name} in {self.path} is not a plain function at the top of a module")

    def check_replaceable(self, copy: Definition, home: EditableModule, original: Definition) -> None:
        assert isinstance(home, JavaScriptModule)
        self._check_is_at_top(copy)
        home._check_is_at_top(original)
        if home.path == self.path:
            return
        for module in (self, home):
            if not (module._uses_import_statements or module._assignments_to_exports or module.walker.imports):
                raise DeclinedError(f"{module.path} has no import or export, so it may be a plain script")
        if self._uses_import_statements != home._uses_import_statements:
            raise DeclinedError(f"of {self.path} and {home.path}, one uses import and the other require")
        if (self.language.name == "javascript") != (home.language.name == "javascript"):
            raise DeclinedError(f"of {self.path} and {home.path}, only one is TypeScript")
        # A client module exports its real functions only to other client modules, and a server module to none.
        if home._says("use server") or (home._says("use client") and not self._says("use client")):
            raise DeclinedError(f"{home.path} is a client or server module, which changes what it exports")

    def _says(self, directive: str) -> bool:
        return any(directive in word_of(statement) for statement in self._prologue)

    def is_mocked_by(self, text: str, names: Collection[str], is_home: bool) -> bool:
        """A test replaces a whole module, and would then replace the original for the copy's callers too."""
        name = re.escape(self.short_name)
        return is_home and bool(
            re.search(rf"""[mM]ock(\.module|Module)?\(\s*["'][^"']*\b{name}(/index)?(\.\w+)?["']""", text)
        )

    def is_exported_whole_by(self, text: str) -> bool:
        name = re.escape(self.short_name)
        return bool(re.search(rf"""export \* from ["'][^"']*\b{name}(/index)?(\.\w+)?["']""", text))

    def is_at_hand(self, package: str, loaded: Collection[str]) -> bool:
        """A browser has none of Node's modules."""
        return _is_part_of_node(package) and any(map(_is_part_of_node, loaded))

    def never_loaded(self) -> list[Import]:
        if self.language.name == "javascript":
            return []
        written, used = {}, set()
        for name, (binding, *_) in self.bindings.items():
            if binding.imported:
                written[binding.imported.target] = binding.imported
                if any(
                    node.type == "identifier" and node.start_byte > binding.node.end_byte
                    for node in self.mentions(name)
                ):
                    used.add(binding.imported.target)
        return [imported for target, imported in written.items() if target not in used]

    @property
    def _quote(self) -> str:
        """Gives the quote of the first string that is no comment's."""
        for match in re.finditer(rb"[\"']", self.source):
            node = self.root.descendant_for_byte_range(*match.span())
            if node and node.type in ("'", '"'):
                return node.type
        return '"'

    @cached_property
    def _semicolon(self) -> str:
        return ";" if re.search(rb";\n", self.source) else ""

    def exporting(self, function: Definition) -> Self:
        name, statement = function.name, self.statement_of(function.node)
        if name in self._exports:
            return self
        if name in self._exports.values():
            raise DeclinedError(f"{self.path} exports something else as {name}")
        if self._uses_import_statements:
            return self.edited([Edit(statement.start_byte, statement.start_byte, "export ")])
        wholes = [value for key, value in self._assignments_to_exports if not key]
        if not wholes:
            return self.edited([self.after_line_of(statement, f"exports.{name} = {name}{self._semicolon}\n")])
        if len(wholes) > 1 or wholes[0].type != "object" or not code_children(wholes[0]):
            raise DeclinedError(f"{self.path} exports one value, to which a function cannot be added")
        if function.node.type == "variable_declarator" and wholes[0].start_byte < statement.start_byte:
            raise DeclinedError(f"{self.path} sets its exports before it defines {name}")
        return self.edited([self.before_first_name(code_children(wholes[0])[0], name)])

    def importing(self, copy: Definition, home: Self, original: str, source: str, is_shared: bool) -> Replacement:
        exported = home.exported_as(original)
        renaming = " as " if self._uses_import_statements else ": "
        item = copy.name if exported == copy.name else f"{exported}{renaming}{copy.name}"
        return Replacement(self._import_edit(copy, source, item), self._export_again(copy))

    def _export_again(self, copy: Definition) -> str:
        statement = self.statement_of(copy.node)
        if statement.type != "export_statement":
            return ""
        exported = f"default {copy.name}" if statement.children[1].type == "default" else f"{{ {copy.name} }}"
        return f"export {exported}{self._semicolon}\n"

    def _imports_above(self, copy: Definition) -> list[Binding]:
        """Gives the imports that run before the copy can be called."""
        work = None if self._uses_import_statements else self.first_work()
        limit = min(copy.node.start_byte, (work or copy.node).start_byte)
        imports = [one for one in chain.from_iterable(self.bindings.values()) if one.imported]
        return sorted((one for one in imports if one.node.start_byte < limit), key=lambda one: one.node.start_byte)

    def _import_edit(self, copy: Definition, source: str, item: str) -> Edit:
        imports = self._imports_above(copy)
        for node, imported in imports:
            is_in_braces = node.parent is not None and node.parent.type in ("named_imports", "object_pattern")
            is_of_types = word_of(self.statement_of(node)).startswith("import type")
            if imported and imported.target == source and is_in_braces and not is_of_types:
                return self.before_first_name(node, item)
        quote = self._quote
        if self._uses_import_statements:
            line = f"import {{ {item} }} from {quote}{source}{quote}{self._semicolon}\n"
        else:
            line = f"const {{ {item} }} = require({quote}{source}{quote}){self._semicolon}\n"
        if imports:
            return self.after_line_of(self.statement_of(imports[-1].node), line)
        if self._prologue:
            return self.after_line_of(self._prologue[-1], f"\n{line}")
        start = self.start_with_comments(code_children(self.root)[0])
        return Edit(start, start, f"{line}\n")

    def aliasing(self, copy: Definition, original: str) -> str:
        return f"const {copy.name} = {original}{self._semicolon}\n{self._export_again(copy)}"

    def removable_part(self, binding: Binding) -> "Node | None":
        """The compiler can be told to refuse any unused name, so all that is not exported goes."""
        node, statement = binding.node, self.statement_of(binding.node)
        if statement.type == "export_statement":
            return None
        is_unused_react = binding in self.bindings.get("React", ()) and not self.is_used_outside("React", node)
        if is_unused_react and any(one.type.startswith("jsx_") for one in descendants(self.root)):
            # One compiler setting turns JSX into calls of React, and another refuses the unused import.
            raise DeclinedError(f"the JSX of {self.path} may need its import of React, or may not")
        in_statement = [
            one for found in self.bindings.values() for one in found if self.statement_of(one.node) == statement
        ]
        if len(in_statement) == 1:
            return statement
        if node.parent and node.parent.type == "named_imports" and len(code_children(node.parent)) == 1:
            return node.parent
        return node
