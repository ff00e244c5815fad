"""What the names of a Python file stand for, what it does when it is imported, and how it imports a function."""

import builtins
import inspect
import re
import sys
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

from theseus_guard.model import Import
from theseus_guard.source.definitions.definition import Definition
from theseus_guard.source.definitions.editable import DeclinedError, Edit, EditableModule, Replacement
from theseus_guard.source.definitions.module import Binding, descendants
from theseus_guard.source.languages.python import cst
from theseus_guard.source.syntax.walker import code_children, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_NOT_ON_IMPORT = r"""(\w+\.)?TYPE_CHECKING|__name__\s*==\s*["']__main__["']"""
_MUTABLE = ("list", "dictionary", "set", "generator_expression", "lambda")
# Calls and decorators, by their last name. The first make a value that cannot change.
_MAKE_A_CONSTANT = frozenset(
    "compile escape frozenset tuple int float str len range Decimal Fraction timedelta Path PurePath TypeVar".split()
)
_HARMLESS = _MAKE_A_CONSTANT | frozenset(
    "getLogger dict list set object sorted split join format keys values items resolve defaultdict namedtuple "
    "NewType ParamSpec ContextVar Lock RLock auto field Field ConfigDict dataclass property setter staticmethod "
    "classmethod abstractmethod overload override final cache lru_cache cached_property total_ordering "
    "contextmanager asynccontextmanager runtime_checkable field_validator model_validator".split()
)
_STATEMENTS_THAT_WORK = ("while_statement", "with_statement", "raise_statement", "delete_statement", "await")


def _last_name(node: "Node | None") -> str:
    return word_of(node).rpartition(".")[2].lstrip("@")


def _is_immutable(value: "Node") -> bool:
    for node in descendants(value, lambda node: () if node.type == "call" else node.named_children):
        if node.type in _MUTABLE or node.type.endswith("comprehension"):
            return False
        if node.type == "call" and _last_name(node.children[0]) not in _MAKE_A_CONSTANT:
            return False
    return True


def _run_on_import(node: "Node") -> list["Node"]:
    """Gives the children that run when the node does, if its file is imported."""
    skipped = node.child_by_field_name("body") if node.type in ("function_definition", "lambda") else None
    if node.type == "if_statement" and re.fullmatch(_NOT_ON_IMPORT, word_of(node.named_children[0])):
        skipped = node.child_by_field_name("consequence")
    return [child for child in node.named_children if child != skipped]


def _has_an_effect(node: "Node") -> bool:
    if node.type == "call":
        return _last_name(node.child_by_field_name("function")) not in _HARMLESS
    if node.type == "decorator":
        return node.named_children[0].type != "call" and _last_name(node.named_children[0]) not in _HARMLESS
    if node.type == "subscript":
        return _last_name(node.children[0]) == "environ"  # it raises where the variable is not set
    if node.type in ("assignment", "augmented_assignment"):
        return node.children[0].type in ("attribute", "subscript")
    return node.type in _STATEMENTS_THAT_WORK


class PythonModule(EditableModule):
    names_of_the_file = frozenset("__name__ __file__ __package__ __spec__ __doc__ globals locals eval exec".split())
    has_keyword_arguments = needs_a_search_path = can_be_set_from_outside = True

    def _members_are_in_scope(self, node: "Node") -> bool:
        return node.type not in ("class_definition", "for_in_clause")

    def _opens_a_scope(self, node: "Node") -> bool:
        return node.type.endswith(("_definition", "lambda", "comprehension", "generator_expression"))

    def _declared_by(self, node: "Node") -> list[str]:
        if node.type == "function_definition":
            return [word_of(node.child_by_field_name("name"))]
        if node.type == "type_alias_statement":
            return [word_of(node.child_by_field_name("left")).partition("[")[0]]
        return [] if node.type == "for_in_clause" else self._bound_by(node)

    def imports_in(self, node: "Node") -> Iterator[tuple[str, Binding]]:
        if node.type not in _IMPORTS:
            return
        source = word_of(node.child_by_field_name("module_name"))
        if node.children[-1].type == "wildcard_import":
            yield "*", Binding(node, Import(source, 0, "*"))
        for item in node.children_by_field_name("name"):
            name, alias = word_of(item.child_by_field_name("name") or item), word_of(item.child_by_field_name("alias"))
            if source:
                yield alias or name, Binding(item, Import(source, 0, name))
            else:
                top = name.partition(".")[0]
                yield alias or top, Binding(item, Import(name if alias else top, 0))

    def is_rebound(self, name: str) -> bool:
        return any(name.encode() in unit.unbound for unit in self.walker.units)

    def is_set_by(self, text: str, name: str) -> bool:
        assignment = rf"(?<!\bself)\.{re.escape(name)}\s*[-+*/|&]?=(?!=)"
        return self.short_name in text and bool(re.search(assignment, text))

    def is_constant(self, binding: Binding) -> bool:
        value = binding.node.child_by_field_name("right")
        is_plain = binding.node.type == "assignment" and binding.node.children[0].type == "identifier"
        is_always_run = self.statement_of(binding.node) == binding.node.parent
        return is_plain and is_always_run and value is not None and _is_immutable(value)

    def keeps_state(self, function: Definition) -> bool:
        """A default such as `seen={}` is one object for all calls."""
        parameters = function.unit.node.child_by_field_name("parameters")
        defaults = [node.child_by_field_name("value") for node in code_children(parameters)] if parameters else []
        return not all(map(_is_immutable, filter(None, defaults)))

    def is_built_in(self, name: str) -> bool:
        return hasattr(builtins, name)

    def is_public(self, function: Definition) -> bool:
        return not any(name.startswith("_") for name in function.unit.qualified.split("."))

    @property
    def can_be_imported(self) -> bool:
        name = self.path.rpartition("/")[2]
        return name.endswith(".py") and name[:-3].isidentifier() and name != "__main__.py"

    def first_work(self) -> "Node | None":
        return next(filter(_has_an_effect, descendants(self.root, _run_on_import)), None)

    @cached_property
    def is_script(self) -> bool:
        """Says whether a statement calls one of the file's own functions, prints, or reads the command line."""
        for node in descendants(self.root, _run_on_import):
            if node.type == "call" and node.parent:
                callee = word_of(node.child_by_field_name("function"))
                runs_own_code = node.parent.type == "expression_statement" and self.top_level_function(callee)
                if runs_own_code or _last_name(node.children[0]) in ("print", "input", "exit", "parse_args", "setup"):
                    return True
        return False

    def check_replaceable(self, copy: Definition, home: EditableModule, original: Definition) -> None:
        for module, function in ((self, copy), (home, original)):
            if function.node.type == "decorated_definition":
                raise DeclinedError(f"{function.name} in {module.path} has a decorator")
            if function.node.type != "function_definition" or function.node.parent != module.root:
                raise DeclinedError(f"{function.name} in {module.path} is not a plain function at the top of its file")

    def keywords_passed_to(self, name: str) -> set[str] | None:
        keywords = set()
        for user, is_call in self._users_of(name):
            if not is_call:
                return None  # it is passed on or renamed, and could be called in any way
            for argument in code_children(user.children[-1]):
                if argument.type == "dictionary_splat":
                    return None
                if argument.type == "keyword_argument":
                    keywords.add(word_of(argument.children[0]))
        return keywords

    def passes_on(self, name: str) -> bool:
        """A sort key does not count, as nothing reads its name."""
        others = [user for user, is_call in self._users_of(name) if not is_call]
        return any(user.type != "aliased_import" and not word_of(user).startswith("key=") for user in others)

    def _users_of(self, name: str) -> Iterator[tuple["Node", bool]]:
        """Gives the node around each use of `name` or `module.name`, and whether that calls it."""
        for node in self._nodes_at(name):
            if node.type != "identifier" or node.parent is None:
                continue
            used = node.parent if node.parent.type == "attribute" and node.prev_sibling else node
            user = used.parent or used
            is_plain_import = user.parent is not None and user.parent.type in _IMPORTS and user.type == "dotted_name"
            if user.type != "function_definition" and not is_plain_import:
                yield user, user.type == "call" and user.children[0] == used

    def names_taken_by(self, text: str) -> set[str]:
        module = rf"\b{re.escape(self.short_name)}"
        names = set(re.findall(rf"""{module}(?:\.|,\s*["'])(\w+)""", text))
        for listed in re.findall(rf"{module} import (\([^)]*|.*)", text):
            names.update(re.findall(r"\w+", text if listed.startswith("*") else listed))
        return names

    def is_mocked_by(self, text: str, names: Collection[str], is_home: bool) -> bool:
        patched = re.findall(rf"""\b{re.escape(self.short_name)}(?:\.|,\s*["'])(\w+)["']""", text)
        return any(name in patched or self.is_set_by(text, name) for name in names)

    def is_at_hand(self, package: str, loaded: Collection[str]) -> bool:
        return package.partition(".")[0] in sys.stdlib_module_names

    def exporting(self, function: Definition) -> Self:
        """Python lets any name be imported, and renaming a private one would touch all its callers."""
        return self

    def importing(self, copy: Definition, home: Self, original: str, source: str, is_shared: bool) -> Replacement:
        # Linters delete an import that its file does not use, and type checkers hide it from other files.
        must_export = is_shared or not self.is_used_outside(copy.name, copy.node)
        is_free = original not in self.bindings and not self.is_built_in(original) and "*" not in self.bindings
        if original == copy.name:
            item, in_place = (f"{original} as {original}" if must_export else original), ""
        elif must_export and is_free:
            item, in_place = original, self.aliasing(copy, original)
        else:
            item, in_place = f"{original} as {copy.name}", ""
        return Replacement(self._import_edit(copy, source, item), in_place)

    def _import_edit(self, copy: Definition, source: str, item: str) -> Edit:
        earlier = [node for node in code_children(self.root) if node.end_byte <= copy.node.start_byte]
        imports = [node for node in earlier if node.type in _IMPORTS]
        for statement in imports:
            first_name = statement.child_by_field_name("name")
            if first_name and word_of(statement.child_by_field_name("module_name")) == source:
                return self.before_first_name(first_name, item)
        line = f"from {source} import {item}\n"
        if imports:
            return self.after_line_of(imports[-1], line)
        if earlier and earlier[0] in self.walker.docstrings:
            return self.after_line_of(earlier[0], f"\n{line}")
        start = self.start_with_comments([*earlier, copy.node][0])
        return Edit(start, start, f"{line}\n" if earlier else f"{line}\n\n")

    def aliasing(self, copy: Definition, original: str) -> str:
        return f"{copy.name} = {original}\n"

    def removable_part(self, binding: Binding) -> "Node | None":
        """Any name of a Python file can be imported, so only an import goes, and none that is meant for others."""
        statement = self.statement_of(binding.node)
        words = word_of(binding.node).split()
        is_for_others = self.path.endswith("__init__.py") or (len(words) > 1 and words[0] == words[-1])
        if binding.imported is None or statement.type not in _IMPORTS or is_for_others:
            return None
        return binding.node if len(statement.children_by_field_name("name")) > 1 else statement

    def as_comment(self, node: "Node") -> str:
        if node.type == "comment":
            return super().as_comment(node)
        text = inspect.cleandoc(re.sub(r"""^\w*("{3}|'{3}|"|')(.*)\1$""", r"\2", word_of(node), flags=re.DOTALL))
        return "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())

    def verify(self, before: bytes) -> None:
        if problem := cst.broken_by_edit(before, self.content):
            raise DeclinedError(f"libcst finds that after the edit of {self.path} {problem}")
