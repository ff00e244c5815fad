"""Python."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.python.gaps import GAPS, relaid
from theseus_guard.source.languages.python.guards import read_if
from theseus_guard.source.syntax.table import ALL_CHILDREN, Language, Syntax, on_demand, with_line_feeds
from theseus_guard.source.syntax.walker import Walker, code_children, declared_name, text_of, unescaped, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SHORT_CHAIN = 80  # bytes


def _string(walker: Walker, node: "Node", continued: bool = False) -> None:
    written = walker.source[node.start_byte : node.end_byte]
    if written.startswith((b'"', b"'")) and ord("\\") not in written:
        walker.string(written[3:-3] if written.startswith((b'"""', b"'''")) else written[1:-1], continued)
        return
    walker.string(b"", continued)
    for part in node.children[1:-1]:
        if part.type == "interpolation":
            walker.visit(part.children)
            walker.string(b"")
        else:
            walker.string(_content(node, part), joined=True)


def _content(string: "Node", part: "Node") -> bytes:
    """The value, so that raw, triple-quoted and escaped spellings of one string are equal."""
    content = text_of(part)
    if b"\\" not in content and b"{{" not in content and b"}}" not in content:
        return content
    prefix = text_of(string.child(0)).lower()
    if b"f" in prefix or b"t" in prefix:
        content = content.replace(b"{{", b"{").replace(b"}}", b"}")
    return content if b"r" in prefix else unescaped(content)


def _adjacent_strings(walker: Walker, node: "Node") -> None:
    for position, piece in enumerate(node.children):
        if piece.type == "string":
            _string(walker, piece, continued=position > 0)
        else:
            walker.visit((piece,))


def _attribute(walker: Walker, node: "Node") -> None:
    """A plain `a.b.c` is common enough to be worth reading without its nodes, which only an outline needs."""
    start, end = node.byte_range
    if end - start < _SHORT_CHAIN and not walker.keeps_annotations and (tokens := _chain(walker.source[start:end])):
        walker.tokens += tokens
    else:
        walker.visit(node.children)


@lru_cache(maxsize=16_384)
def _chain(written: bytes) -> tuple[bytes, ...]:
    if not re.fullmatch(rb"(?!None|True|False|\d)\w+(\.\w+)+", written):
        return ()
    first, *members = written.split(b".")
    return (first, *(token for member in members for token in (t.DOT, t.MEMBER + member)))


def _format_specifier(walker: Walker, node: "Node") -> None:
    walker.string(re.sub(rb"\{.*\}", b"", text_of(node)))
    walker.visit(node.named_children)


def _expression_statement(walker: Walker, node: "Node") -> None:
    children = node.children
    if len(children) > 1:
        _tuple(walker, node)
    elif children[0].type in ("string", "concatenated_string"):
        walker.docstrings.append(node)
    else:
        walker.visit(children)


def _tuple(walker: Walker, node: "Node") -> None:
    """With or without its parentheses."""
    items = [child for child in node.children if child.type not in ("(", ")")]
    if len(items) == 1:
        walker.visit(items)
    else:
        _sequence(walker, items)


def _list_pattern(walker: Walker, node: "Node") -> None:
    """As a pattern, `[a, b]` is `(a, b)`."""
    _sequence(walker, node.children[1:-1])


def _sequence(walker: Walker, items: list["Node"]) -> None:
    walker.tokens.append(t.OPEN)
    walker.visit(items)
    walker.close(t.CLOSE)


def _with_items(walker: Walker, node: "Node") -> None:
    walker.parentheses(node)
    if walker.tokens[-1] == t.COMMA:
        walker.tokens.pop()


def _assignment(walker: Walker, node: "Node") -> None:
    children = node.children
    if walker.keeps_annotations or children[1].type != ":":
        walker.visit(children)
    elif len(children) > 3:
        walker.visit([children[0], *children[3:]])


def _block(walker: Walker, node: "Node") -> None:
    """The grammar forgives a missing body and ragged indents. Python does not."""
    children = node.children
    statements = [child.start_point for child in children if not child.is_extra]
    for one, other in pairwise(statements):
        if one[0] != other[0] and other[1] != statements[0][1]:
            walker.suspect_line = walker.suspect_line or other[0] + 1
    if not statements and node.type == "block":
        walker.suspect(node)
    walker.visit(children)


def _doubtful(walker: Walker, node: "Node") -> None:
    """Python 2, and a `try` with nothing after its body."""
    if node.type != "try_statement" or not any(child.type.endswith("_clause") for child in node.children):
        walker.suspect(node)
    walker.visit(node.children)


def _keyword(walker: Walker, node: "Node") -> None:
    name, *rest = node.children
    walker.key(name)
    walker.visit(rest)


def _global(walker: Walker, node: "Node") -> None:
    walker.unit.unbound.update(map(text_of, node.named_children))
    walker.visit(node.children)


def _dotted_name(walker: Walker, node: "Node") -> None:
    """In a `case`, an undotted name captures, unless it names a class."""
    after = node.next_sibling
    if node.child_count == 1 and (after is None or after.type != "("):
        walker.unit.bound.add(text_of(node))
    walker.visit(node.children)


def _case(walker: Walker, node: "Node") -> None:
    """A guard counts as the test of its case, and a bare capture tests nothing."""
    pattern, *rest = code_children(node)
    is_capture = re.fullmatch(rb"(?!None$|True$|False$)[^\W\d]\w*", text_of(pattern))
    walker.unit.decisions += all(part.type != "if_clause" for part in rest) and not (is_capture and len(rest) == 1)
    children = node.children
    end = next((index for index, child in enumerate(children) if child.type in ("if_clause", ":")), 0)
    if any(child.type == "," for child in children[:end]):
        walker.visit(children[:1])
        _sequence(walker, children[1:end])
        children = children[end:]
    walker.visit(children)


def _as_pattern(walker: Walker, node: "Node") -> None:
    """In a `case`, the grammar gives the new name no node of its own kind."""
    if node.children[-1].type == "identifier":
        walker.unit.bound.add(text_of(node.children[-1]))
    walker.visit(node.children)


def _else(walker: Walker, node: "Node") -> None:
    """An `else` that holds one `if` and nothing more is an `elif`."""
    block = node.child_by_field_name("body")
    kinds = [part.type for part in (node.parent, *code_children(block)) if part] if block else []
    if block is None or walker.keeps_annotations or kinds != ["if_statement", "if_statement"]:
        walker.visit(node.children)
        return
    parts = code_children(block)[0].children
    end = next((index for index, part in enumerate(parts) if part.type == "block"), 0) + 1
    walker.visit([child for child in (*node.children, *block.children) if child.type == "comment"])
    walker.fixed(b"elif")
    walker.visit(parts[1:end])
    walker.tokens.append(t.END_STATEMENT)
    walker.unit.statements += 1
    walker.unit.decisions += 1
    walker.visit(parts[end:])


def _import(walker: Walker, node: "Node") -> None:
    source = "".join(word_of(node.child_by_field_name("module_name")).split())
    walker.fixed(b"import")
    if source:
        walker.tokens += (t.MODULE + source.encode(), t.FIXED + b"from")
    for child in node.named_children[bool(source) :]:
        if child.is_extra:
            walker.visit((child,))
            continue
        name = word_of(child.child_by_field_name("name") or child)
        walker.tokens.append(t.MODULE + name.encode())
        if alias := text_of(child.child_by_field_name("alias")):
            walker.tokens += (t.FIXED + b"as", alias)
            walker.unit.bound.add(alias)
        walker.add_import(node, source or name, member=name if source else "")


def _arguments(walker: Walker, node: "Node") -> None:
    callee, start, children = walker.tokens[-1], len(walker.tokens), node.children
    # A lone generator needs no parentheses but its own.
    walker.visit(children[1:2] if len(children) == 3 and children[1].type == "generator_expression" else children)
    if callee in (b".import_module", b"import_module", b"__import__"):
        walker.add_import(node, _dynamic_target(walker.tokens[start + 1 : -1]), deferred=True)


def _subscript(walker: Walker, node: "Node") -> None:
    """`a[(b, c)]` is `a[b, c]`."""
    children = node.children
    if len(children) == 4 and children[2].type == "tuple" and children[2].named_child_count > 1:
        children = [*children[:2], *children[2].children[1:-1], children[3]]
    walker.visit(children)


def _dynamic_target(arguments: list[bytes]) -> str:
    """The module that literal arguments name; empty if they are computed."""
    arguments = [token for token in arguments if not token.startswith(t.KEY) and token != t.FIXED + b"="]
    if not arguments or not arguments[0].startswith(t.STRING) or arguments[1:2] not in ([], [t.COMMA]):
        return ""
    name = t.spelling(arguments[0])
    if name.startswith(".") and arguments[2:] and arguments[2].startswith(t.STRING):
        dots = len(name) - len(name.lstrip("."))
        return f"{t.spelling(arguments[2]).rsplit('.', dots - 1)[0]}.{name[dots:]}"
    return name


def _encoding(content: bytes) -> str:
    from tokenize import detect_encoding

    return detect_encoding(iter(content.splitlines(keepends=True)).__next__)[0]


def _decode(content: bytes) -> str:
    return with_line_feeds(content.decode(_encoding(content)))


_SYNTAX = Syntax(
    names="identifier",
    members="",
    numbers="integer float",
    booleans="true false",
    comments="comment",
    ignored="line_continuation ';'",
    annotations="type",
    parentheses="parenthesized_expression parenthesized_list_splat",
    operations="binary_operator boolean_operator comparison_operator not_operator unary_operator await "
    "conditional_expression named_expression lambda yield",
    statements="expression_statement return_statement pass_statement raise_statement assert_statement delete_statement "
    "break_statement continue_statement global_statement nonlocal_statement import_statement import_from_statement "
    "future_import_statement print_statement exec_statement type_alias_statement if_statement elif_clause "
    "for_statement while_statement try_statement with_statement match_statement function_definition class_definition",
    blocks="block",
    decisions="if_statement elif_clause conditional_expression for_statement while_statement for_in_clause if_clause "
    "except_clause boolean_operator default_parameter typed_default_parameter",
    branches="if_statement conditional_expression try_statement match_statement",
    imports="import_statement import_from_statement future_import_statement",
    functions="function_definition lambda",
    classes={"class_definition": "name"},
    binders={
        **dict.fromkeys(("assignment", "augmented_assignment", "for_statement", "for_in_clause"), "left"),
        **dict.fromkeys(("as_pattern_target", "splat_pattern"), ALL_CHILDREN),
        **dict.fromkeys(("named_expression", "class_definition"), "name"),
    },
    patterns={
        **dict.fromkeys(("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"), ALL_CHILDREN),
        **dict.fromkeys(("parameters", "lambda_parameters", "typed_parameter"), ALL_CHILDREN),
        **dict.fromkeys(("list_splat_pattern", "dictionary_splat_pattern", "list_splat"), ALL_CHILDREN),
        **dict.fromkeys(("default_parameter", "typed_default_parameter"), "name"),
    },
    readers={
        "string": _string,
        "attribute": _attribute,
        "concatenated_string": _adjacent_strings,
        "format_specifier": _format_specifier,
        "expression_statement": _expression_statement,
        **dict.fromkeys(("tuple", "expression_list", "pattern_list", "tuple_pattern"), _tuple),
        "list_pattern": _list_pattern,
        "with_clause": _with_items,
        "assignment": _assignment,
        **dict.fromkeys(("module", "block"), _block),
        **dict.fromkeys(("print_statement", "exec_statement", "try_statement"), _doubtful),
        **dict.fromkeys(("keyword_argument", "keyword_pattern"), _keyword),
        "global_statement": _global,
        "dotted_name": _dotted_name,
        "case_clause": _case,
        "as_pattern": _as_pattern,
        "if_statement": read_if,
        "else_clause": _else,
        **dict.fromkeys(("import_statement", "import_from_statement"), _import),
        "argument_list": _arguments,
        "subscript": _subscript,
    },
    function_name=declared_name,
    selves="self cls",
)

PYTHON = Language(
    name="python",
    family="python",
    suffixes=(".py", ".pyw"),
    grammar=("tree_sitter_python", "language"),
    syntax=_SYNTAX,
    resolver=on_demand(f"{__name__}.modules", "PackageResolver"),
    folder_files=r"__init__\.py",
    manifests=r"pyproject\.toml|setup\.(py|cfg)",
    layout=on_demand(f"{__name__}.roots", "declared_roots"),
    test_paths=r"(^|/)(test_[^/]*|[^/]*_test|tests?|testutils?|conftest)\.py$",
    generated_paths=r"_pb2(_grpc)?\.py$|(^|/)alembic/versions/",
    directives=r"noqa\b|(type|pylint|pyright|mypy|ruff|flake8|fmt|isort|yapf|pragma|ty|pytype|skipcq) ?:|nosec\b"
    r"|nosemgrep\b|noinspection\b|pyre-\w+|-\*-|(en)?coding[:=]|/usr/bin/|/bin/",
    line_comment="#",
    doc_comments=(),
    decode=_decode,
    relayout=relaid,
    encoding=_encoding,
    gaps=GAPS,
    validate=on_demand(f"{__name__}.cst", "validate"),
    insert_comments=on_demand(f"{__name__}.cst", "insert_comments"),
)
