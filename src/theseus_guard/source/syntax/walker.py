"""One pass over a syntax tree: the token stream, the functions in it, and the imports.

This loop is where a cold run spends its time, so common nodes are handled inline, from a table indexed by kind.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from theseus_guard.model import Import
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.shapes import Shape, shape_of
from theseus_guard.source.syntax.table import Reader, Syntax

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar
    from tree_sitter import Node

# An action is one of these three, a ready token, a reader, or a role.
_NAME, _DESCEND, _SKIP = object(), object(), object()
_ESCAPE = rb"(?s)\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)"
_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"\n": b"", **{mark: mark for mark in (b"\\", b"'", b'"', b"`")}}
_SEMICOLON = t.FIXED + b";"


class _Role(NamedTuple):
    """What a kind of node does besides giving tokens."""

    statement: bool  # it counts towards the size of its function
    decision: bool  # it adds to the complexity
    branch: bool  # it makes a tiny function a rule
    imports: bool  # it is no line of code
    binds: str | None  # the field whose names become locals
    read: Reader | None  # reads it, in place of a visit to its children
    closers: tuple[bytes, ...]  # the marks that follow its tokens

    @property
    def only_reads(self) -> bool:
        has_a_role = self.statement or self.decision or self.branch or self.imports or self.closers
        return not has_a_role and self.binds is None


class Unit:
    """A function, or the module, while it is being read."""

    def __init__(self, node: "Node", name: str, qualified: str, method: bool, test: bool) -> None:
        self.node, self.name, self.qualified, self.method, self.test = node, name, qualified, method, test
        self.name_node: Node | None = None
        self.body = node  # its first node; the signature is all that comes before
        self.parameters: list[bytes] = []
        self.bound: set[bytes] = set()
        self.unbound: set[bytes] = set()
        self.start = self.end = self.statements = self.decisions = 0
        self.branches = False


def text_of(node: "Node | None") -> bytes:
    return b"" if node is None else node.text or b""


def word_of(node: "Node | None") -> str:
    return text_of(node).decode(errors="replace")


def unescaped(content: bytes) -> bytes:
    """Resolves the backslash escapes that all our languages share, and leaves the others as written."""

    def value(match: re.Match[bytes]) -> bytes:
        code = match[1][1:]
        return chr(int(code, 16)).encode(errors="replace") if code else _ESCAPES.get(match[1], match[0])

    return re.sub(_ESCAPE, value, content) if b"\\" in content else content


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def end_line_of(node: "Node") -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, line_of(node))


def code_children(node: "Node") -> list["Node"]:
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def declared_name(node: "Node") -> str:
    return word_of(node.child_by_field_name("name"))


def action_table(grammar: "Grammar", syntax: Syntax, annotations: bool) -> list[Any]:
    """What to do with each kind of node. The last entries serve error nodes, whose ids are the highest there are."""
    table: list[Any] = [_DESCEND] * 65536
    listed = _kinds_listed(syntax)
    for kind_id in range(grammar.node_kind_count):
        kind, named = grammar.node_kind_for_id(kind_id) or "", grammar.node_kind_is_named(kind_id)
        if (kind if named else f"'{kind}'") in listed or " " in kind:
            table[kind_id] = _action(kind, named, syntax, annotations)
        elif not named:
            table[kind_id] = _fixed_action(t.FIXED + kind.encode())
    return table


def _kinds_listed(syntax: Syntax) -> set[str]:
    """Most kinds are in none of the lists, and every run would pay for asking each list about them."""
    lists = (field if isinstance(field, str) else " ".join(field) for field in syntax if isinstance(field, str | dict))
    return set(" ".join(lists).split(" "))


def _action(kind: str, named: bool, syntax: Syntax, annotations: bool) -> object:
    key = kind if named else f"'{kind}'"

    def among(kinds: str) -> bool:
        return f" {key} " in f" {kinds} "

    if among(syntax.ignored):
        return _SKIP
    if among(syntax.annotations) and not annotations:
        return Walker.annotation
    if among(syntax.names):
        return _NAME
    readers: dict[str, Reader] = {
        syntax.members: Walker.member,
        syntax.numbers: Walker.number,
        syntax.booleans: Walker.boolean,
        syntax.comments: Walker.comment,
        syntax.parentheses: Walker.parentheses,
        " ".join([syntax.functions, *syntax.parts]): Walker.function,
        " ".join(syntax.classes): Walker.class_,
    }
    read = syntax.readers.get(key) or next((reader for kinds, reader in readers.items() if among(kinds)), None)
    if key in syntax.spellings:
        read = _spelled(syntax.spellings[key])
    endings = (
        (syntax.terminated, _SEMICOLON),
        (syntax.operations, t.END_OPERATION),
        (syntax.statements, t.END_STATEMENT),
        (syntax.blocks, t.END_BLOCK),
    )
    role = _Role(
        statement=among(syntax.statements),
        decision=among(syntax.decisions),
        branch=among(syntax.branches),
        imports=among(syntax.imports),
        binds=syntax.binders.get(key),
        read=read,
        closers=tuple(token for kinds, token in endings if among(kinds)),
    )
    if not role.only_reads:
        return role
    if read:
        return read
    return _DESCEND if named else _fixed_action(t.FIXED + kind.encode())


def _spelled(spelling: str) -> Reader:
    return lambda walker, node: walker.fixed(spelling.encode())


def _fixed_action(token: bytes) -> object:
    def close(walker: "Walker", node: "Node") -> None:
        walker.close(token)

    return close if token in (b" )", b" ]", b" }", b" >") else token


class Walker:
    keeps_annotations = False

    def __init__(self, syntax: Syntax, actions: list[Any], source: bytes, root: "Node") -> None:
        self.syntax = syntax
        self.source = source  # slicing it is much quicker than `node.text`
        self.actions = actions
        self.member_operators = frozenset(t.FIXED + operator.encode() for operator in syntax.member_operators.split())
        self.tokens: list[bytes] = [t.END_STATEMENT]
        self._variables = ("shorthand", *syntax.variables.split())
        self._signatures: list[bytes] = []
        self.units: list[Unit] = []
        self.unit = self.module = Unit(root, "", "", method=False, test=False)
        self.imports: list[Import] = []
        self.comments: list[Node] = []
        self.docstrings: list[Node] = []
        self.not_code: list[Node] = []
        self.path: list[str] = []  # the enclosing classes and named functions
        self.modules: list[str] = []  # the enclosing inline modules
        self.suspect_line = 0
        self.in_class = self.in_test = self.type_only = False

    def visit(self, nodes: Sequence["Node"]) -> None:
        actions, tokens, source = self.actions, self.tokens, self.source
        append, member_operators = tokens.append, self.member_operators
        for node in nodes:
            action = actions[node.kind_id]
            if action.__class__ is bytes:
                append(action)
            elif action is _NAME:
                name = source[node.start_byte : node.end_byte]
                append(t.MEMBER + name if tokens[-1] in member_operators else name)
            elif action is _DESCEND:
                if children := node.children:
                    self.visit(children)
                else:
                    append(t.FIXED + text_of(node))
            elif action.__class__ is _Role:
                self._play(action, node)
            elif action is not _SKIP:
                action(self, node)

    def _play(self, role: _Role, node: "Node") -> None:
        statement, decision, branch, imports, binds, read, closers = role
        unit, before = self.unit, len(self.tokens)
        if decision:
            unit.decisions += 1
        if branch:
            unit.branches = True
        if imports:
            self.leave_out(node)
        if binds is not None and unit is not self.module:
            unit.bound.update(self.bound_names(select(node, binds) if binds else node.children))
        if read is not None:
            read(self, node)
        elif children := node.children:
            self.visit(children)
        else:
            self.fixed(text_of(node))
        if closers and len(self.tokens) > before:
            self.tokens += closers
            if statement:
                unit.statements += 1

    def visit_statements(self, nodes: Sequence["Node"]) -> None:
        """For a grammar without statement nodes: each named one of these is a statement."""
        for node in nodes:
            if node.is_named and not node.is_extra:
                self.statement(node)
            else:
                self.visit((node,))

    def statement(self, node: "Node") -> None:
        before = len(self.tokens)
        self.visit((node,))
        if len(self.tokens) > before:
            self.tokens.append(t.END_STATEMENT)
            self.unit.statements += 1

    def bound_names(self, nodes: Sequence["Node"]) -> list[bytes]:
        names = []
        for node in nodes:
            if self.actions[node.kind_id] is _NAME or (kind := node.type).startswith(self._variables):
                if self.syntax.binds(name := self.source[node.start_byte : node.end_byte]):
                    names.append(name)
            elif (field := self.syntax.patterns.get(kind)) is not None:
                names += self.bound_names(select(node, field) if field else node.children)
        return names

    def all_tokens(self) -> list[bytes]:
        """With those of the signatures, which name types too."""
        return self.tokens + self._signatures

    def suspect(self, node: "Node") -> None:
        """For what the grammar accepts and the language may not."""
        self.suspect_line = self.suspect_line or line_of(node)

    def fixed(self, spelling: bytes) -> None:
        self.tokens.append(t.FIXED + spelling)

    def close(self, token: bytes) -> None:
        if self.tokens[-1] == t.COMMA:
            self.tokens[-1] = token
        else:
            self.tokens.append(token)

    def key(self, node: "Node") -> None:
        self.tokens.append(t.KEY + self.source[node.start_byte : node.end_byte])

    def shorthand(self, node: "Node") -> None:
        """`{a}` is `{a: a}`, and stays so when the local is renamed."""
        self.tokens += (t.KEY + text_of(node), t.FIXED + b":", text_of(node))

    def member(self, node: "Node") -> None:
        before = self.tokens[-1]
        prefix = t.MEMBER if before in self.member_operators or before == b" ?." else t.KEY
        self.tokens.append(prefix + self.source[node.start_byte : node.end_byte])

    def number(self, node: "Node") -> None:
        self.tokens.append(t.number(text_of(node)))

    def boolean(self, node: "Node") -> None:
        self.tokens.append(t.BOOLEAN + text_of(node))

    def string(self, content: bytes, joined: bool = False) -> None:
        """With `joined`, continues the string before it."""
        if joined and self.tokens[-1].startswith(t.STRING):
            self.tokens[-1] += content
        else:
            self.tokens.append(t.STRING + content)

    def quoted(self, node: "Node") -> None:
        self.string(unescaped(text_of(node)[1:-1]))

    def comment(self, node: "Node") -> None:
        self.comments.append(node)

    def annotation(self, node: "Node") -> None:
        """Gives no tokens. It is read only if it may hold a comment or an import."""
        written = self.source[node.start_byte : node.end_byte]
        if b"#" in written[1:] or b"/" in written or b"import" in written:
            start = len(self.tokens)
            self.visit(node.children)
            del self.tokens[start:]

    def parentheses(self, node: "Node") -> None:
        self.visit([child for child in node.children if child.type not in ("(", ")")])

    def condition_or_parentheses(self, node: "Node") -> None:
        """The parentheses of `if (x)` are part of the statement."""
        if self.tokens[-1] in (b" if", b" while", b" switch", b" with", b" synchronized"):
            self.tokens.append(t.OPEN)
            self.parentheses(node)
            self.tokens.append(t.CLOSE)
        else:
            self.parentheses(node)

    def with_a_header(self, node: "Node") -> None:
        """The clauses of `for (a; b; c)` and `if a; b` are part of that one statement."""
        bodies = [node.child_by_field_name(field) for field in ("body", "consequence", "alternative")]
        for child in node.children:
            statements = self.unit.statements
            self.visit((child,))
            if child not in bodies:
                self.unit.statements = statements

    def binary(self, node: "Node") -> None:
        """A formatter splits a long string into pieces joined by `+`."""
        tokens = self.tokens
        self.visit(node.children)
        left = -4 if tokens[-3] == t.END_OPERATION else -3
        if tokens[-2] == t.FIXED + b"+" and tokens[-1].startswith(t.STRING) and tokens[left].startswith(t.STRING):
            tokens[left] += tokens[-1][1:]
            del tokens[-2:]
        else:
            tokens.append(t.END_OPERATION)

    def label(self, node: "Node") -> None:
        self.unit.bound.add(text_of(node))
        self.tokens.append(text_of(node))

    def visit_with_key(self, node: "Node", key: "Node | None") -> None:
        """Reads a node in which the child `key` is a label, not a variable."""
        for child in node.children:
            if child == key:
                self.key(child)
            else:
                self.visit((child,))

    def add_import(
        self, node: "Node", target: str, member: str = "", deferred: bool = False, type_only: bool = False
    ) -> None:
        deferred = deferred or self.unit is not self.module
        context = "::".join(self.modules)
        self.imports.append(
            Import(target, line_of(node), member, context, deferred, type_only or self.type_only, self.in_test)
        )

    def class_(self, node: "Node") -> None:
        name = word_of(first(node, self.syntax.classes[node.type])).partition("<")[0]
        was_in_class, self.in_class = self.in_class, True
        self.path.append(name or "<anonymous>")
        scope = self.enter_scope(node, "class")
        self.visit(node.children)
        self.leave_scope(scope)
        self.path.pop()
        self.in_class = was_in_class

    def function(self, node: "Node") -> None:
        shape = shape_of(node, self.syntax)
        if shape is None:
            self.visit(node.children)
            return
        name = shape.name
        outer, depth, was_in_class = self.unit, len(self.path), self.in_class
        self.path += [name] if name else []
        short_name = name.rpartition(".")[2]
        unit = self.unit = Unit(node, short_name, ".".join(self.path), was_in_class or "." in name, self.in_test)
        unit.name_node, unit.body = shape.name_node, shape.body[0]
        self.in_class = False
        self.units.append(unit)
        unit.parameters += self.bound_names(shape.parameters)
        scope = self.enter_scope(node, "function") if name else None
        self.signature(unit, shape.head)
        self._body(unit, shape)
        if scope is not None:
            self.leave_scope(scope)
        self.unit, self.in_class = outer, was_in_class
        del self.path[depth:]
        self._absorb(unit)

    def _body(self, unit: Unit, shape: Shape) -> None:
        unit.start = len(self.tokens)
        (self.visit_statements if shape.listed else self.visit)(shape.body)
        unit.end = len(self.tokens)
        if shape.tail:
            self.visit(shape.tail)
            if not self.keeps_annotations:
                del self.tokens[unit.end :]  # a closing brace goes with the signature that holds the opening one
        if self.syntax.parts and not unit.name and unit.statements == 1:
            unit.statements = 0  # `{ it.price }` is an expression, as `x => x.price` is
        if self.syntax.implicit_self and unit.method and unit.name.encode() in self.tokens[unit.start : unit.end]:
            unit.method = False  # it calls itself as a function does

    def _absorb(self, unit: Unit) -> None:
        outer = self.unit
        outer.statements += unit.statements
        outer.branches |= unit.branches
        if outer is not self.module:
            outer.bound.update(unit.bound - unit.unbound, unit.parameters)
            if unit.name and not unit.method and unit.name_node:
                outer.bound.add(unit.name.encode())

    def signature(self, unit: Unit, nodes: Sequence["Node"]) -> None:
        """Counts default values, and then keeps only the order of the parameters."""
        start, units = len(self.tokens), len(self.units)
        self.visit(nodes)
        for default in self.units[units:]:
            default.name = ""  # its tokens go with the signature
        unit.statements, unit.branches = 0, False
        self._signatures += self.tokens[start:]
        del self.tokens[start:]
        self.tokens.append(t.FUNCTION)
        for name in unit.parameters:
            self.tokens += (t.PARAMETER, name)

    def leave_out(self, node: "Node") -> None:
        self.not_code.append(node)

    # Only an outline keeps scopes.

    def enter_scope(self, node: "Node", kind: Literal["class", "function"]) -> int:
        return 0

    def leave_scope(self, outer: int) -> None:
        pass


def not_code_in(walker: Walker) -> list[tuple[int, int]]:
    """Gives the byte range of each comment, docstring and import, in order."""
    return sorted(node.byte_range for node in (*walker.comments, *walker.docstrings, *walker.not_code))
