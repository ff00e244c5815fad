"""Rust."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.rust.declarations import TEST_ATTRIBUTE, declare_in_macro, read_module
from theseus_guard.source.languages.rust.gaps import GAPS
from theseus_guard.source.languages.rust.modules import INLINE, CrateResolver, is_test_module, layout
from theseus_guard.source.syntax.table import ALL_CHILDREN, Language, Syntax
from theseus_guard.source.syntax.walker import Walker, code_children, declared_name, text_of, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH_SEPARATOR = t.FIXED + b"::"


def _function_name(node: "Node") -> str:
    holder = node.parent
    if node.type == "closure_expression" and holder and holder.type == "let_declaration":
        return word_of(holder.child_by_field_name("pattern"))
    return declared_name(node)


def _items(walker: Walker, node: "Node", children: Sequence["Node"] | None = None) -> None:
    """`#[cfg(test)]` and `#[test]` make a test of the item that follows."""
    outside = was_in_test = walker.in_test
    for child in node.children if children is None else children:
        is_attribute = child.type in ("attribute_item", "inner_attribute_item")
        if is_attribute and re.match(TEST_ATTRIBUTE, text_of(child)):
            walker.in_test = True
            was_in_test |= child.type == "inner_attribute_item"
        walker.visit((child,))
        if not is_attribute and not child.is_extra:
            walker.in_test = was_in_test
    walker.in_test = outside


def _block(walker: Walker, node: "Node") -> None:
    inside = code_children(node)
    has_value = bool(inside) and not inside[-1].type.endswith(("_statement", "_declaration", "_item"))
    # rustfmt adds and removes the braces of a one-expression arm or closure as it wraps.
    if len(inside) == 1 and has_value and node.parent and node.parent.type in ("match_arm", "closure_expression"):
        walker.visit(node.children[1:-1])
        return
    _items(walker, node, node.children[:-1])
    if has_value and inside[-1].type in ("return_expression", "break_expression", "continue_expression"):
        walker.tokens += (t.FIXED + b";", t.END_STATEMENT)  # rustfmt adds it when it wraps the block
    walker.visit(node.children[-1:])
    walker.unit.statements += has_value


def _arm_value(walker: Walker, node: "Node") -> None:
    """`=> { return x; }` is what rustfmt makes of a long `=> return x,`."""
    inside = node.children[1:-1] if node.type == "block" else []
    is_jump = len(inside) == 1 and re.fullmatch(rb"(?s)(return|break|continue)\b.*;", text_of(inside[0]))
    walker.visit(inside[0].children[:-1] if is_jump else (node,))


def _arm(walker: Walker, node: "Node") -> None:
    pattern = node.child_by_field_name("pattern")
    walker.unit.decisions += not re.fullmatch(rb"[a-z_]\w*(?<!true)(?<!false)", text_of(pattern))
    for child in (child for child in node.children if child.type != ","):
        _arm_value(walker, child)
    walker.tokens.append(t.COMMA)


def _match_pattern(walker: Walker, node: "Node") -> None:
    walker.unit.bound.update(walker.bound_names(node.children[:1]))
    walker.visit(node.children)


def _alternatives(walker: Walker, node: "Node") -> None:
    walker.visit(node.children[node.children[0].type == "|" :])


def _or(walker: Walker, node: "Node") -> None:
    """Among the unparsed arguments of a macro, `||` may open a closure."""
    walker.unit.decisions += walker.tokens[-1] not in (t.OPEN, t.COMMA, t.FIXED + b"=", b"move")
    walker.fixed(b"||")


def _declared_among(unparsed: Sequence["Node"]) -> Iterator["Node"]:
    """The plain names that a `let`, a `for` or a closure binds in the arguments of a macro."""
    in_parameters = False
    for before, child in pairwise(unparsed):
        if child.type == "|":
            in_parameters = not in_parameters and text_of(before) in (b"(", b",", b"=", b"move")
        elif child.type == "identifier":
            openers = ("|", ",", "&", "mutable_specifier") if in_parameters else ("let", "for")
            if before.type in openers or (before.type == "mutable_specifier" and _follows_let(before)):
                yield child


def _follows_let(node: "Node") -> bool:
    return text_of(node.prev_sibling) == b"let"


def _token_tree(walker: Walker, node: "Node") -> None:
    """A name before a colon is a field, even beside a local of that name."""
    declared = set(_declared_among(node.children))
    walker.unit.bound.update(walker.bound_names(list(declared)))
    for child, following in pairwise([*node.children, node]):
        if child.type == "identifier" and following.type == ":" and child not in declared:
            walker.key(child)
        else:
            walker.visit((child,))


def _let(walker: Walker, node: "Node") -> None:
    walker.unit.decisions += node.child_by_field_name("alternative") is not None
    annotation = None if walker.keeps_annotations else node.child_by_field_name("type")
    walker.visit(
        [child for child in node.children if annotation is None or (child != annotation and child.type != ":")]
    )


def _string(walker: Walker, node: "Node") -> None:
    content = re.sub(rb"(?s)^\w*(#*)[\"'](.*)[\"']\1$", rb"\2", text_of(node))
    content = re.sub(rb"\\\n\s*", b"", content)
    # `"{name}"` in a macro uses the local of that name.
    capture = rb"(?<!\{)\{([a-z_]\w*)(?=[:}])" if node.parent and node.parent.type == "token_tree" else rb"(?!)"
    walker.string(re.sub(capture, b"{", content))
    walker.tokens += re.findall(capture, content)


def _used_paths(node: "Node", prefix: str) -> Iterator[str]:
    if node.type == "use_list":
        for child in code_children(node):
            yield from _used_paths(child, prefix)
    elif inner := node.child_by_field_name("list"):
        yield from _used_paths(inner, f"{prefix}{word_of(node.child_by_field_name('path'))}::")
    else:
        written = word_of(node.child_by_field_name("path") if node.type == "use_as_clause" else node)
        yield re.sub(r"\s|^::|::(self|\*)$", "", prefix + written)


def _use(walker: Walker, node: "Node") -> None:
    argument = node.child_by_field_name("argument") or node.child_by_field_name("name")
    walker.fixed(b"use")
    for path in sorted(_used_paths(argument, "")) if argument else ():
        walker.add_import(node, path)
        walker.tokens.append(t.MODULE + path.encode())


def _path(walker: Walker, node: "Node") -> None:
    written = word_of(node)
    if not re.fullmatch(r"\w+(::\w+)+", written):
        walker.visit(node.children)
        return
    first, *rest = written.encode().split(b"::")
    # The head of a path is a module or a type, even beside a local of the same name.
    walker.tokens.append(t.MODULE + first)
    for segment in rest:
        walker.tokens += (_PATH_SEPARATOR, t.MEMBER + segment)
    if written[0].islower():
        walker.add_import(node, written, INLINE)


def _macro(walker: Walker, node: "Node") -> None:
    """The grammar leaves the arguments of a macro unparsed, so paths in them are found by their spelling."""
    arguments = re.sub(r'(?s)"(\\.|[^"\\])*"|//[^\n]*', "", word_of(node).partition("!")[2])
    for path in re.findall(r"(?<![\w:])[a-z_]\w*(?:::\w+)+", arguments):
        walker.add_import(node, path, INLINE)
    if "mod " in arguments and node.type == "macro_invocation":
        declare_in_macro(walker, node)
    walker.visit(node.children)


def _shorthand_initializer(walker: Walker, node: "Node") -> None:
    walker.shorthand(node.children[-1])


def _binds(name: bytes) -> bool:
    return not name[:1].isupper()


_PATTERNS: Sequence[str] = (
    *("parameters", "closure_parameters", "tuple_pattern", "tuple_struct_pattern", "struct_pattern", "field_pattern"),
    *("slice_pattern", "or_pattern", "ref_pattern", "reference_pattern", "mut_pattern", "captured_pattern"),
)

_SYNTAX = Syntax(
    names="identifier type_identifier",
    members="field_identifier",
    numbers="integer_literal float_literal",
    booleans="boolean_literal",
    comments="line_comment block_comment",
    ignored="empty_statement",
    annotations="attribute_item inner_attribute_item",
    parentheses="parenthesized_expression",
    operations="binary_expression unary_expression reference_expression type_cast_expression range_expression "
    "closure_expression",
    statements="expression_statement let_declaration use_declaration const_item static_item function_item struct_item "
    "enum_item impl_item trait_item type_item",
    blocks="",
    decisions="if_expression for_expression while_expression loop_expression '&&'",
    branches="if_expression match_expression",
    imports="use_declaration extern_crate_declaration",
    functions="function_item closure_expression",
    classes={"impl_item": "type", **dict.fromkeys(("trait_item", "struct_item", "enum_item"), "name")},
    binders=dict.fromkeys(("let_declaration", "let_condition", "for_expression"), "pattern"),
    patterns={**dict.fromkeys(_PATTERNS, ALL_CHILDREN), "parameter": "pattern"},
    readers={
        **dict.fromkeys(("source_file", "declaration_list"), _items),
        **dict.fromkeys(("string_literal", "raw_string_literal", "char_literal"), _string),
        **dict.fromkeys(("use_declaration", "extern_crate_declaration"), _use),
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), _path),
        "mod_item": read_module,
        "label": Walker.label,
        "or_pattern": _alternatives,
        "'||'": _or,
        "token_tree": _token_tree,
        "macro_definition": _macro,
        "block": _block,
        "match_arm": _arm,
        "match_pattern": _match_pattern,
        "let_declaration": _let,
        "macro_invocation": _macro,
        "shorthand_field_initializer": _shorthand_initializer,
        "shorthand_field_identifier": Walker.shorthand,
    },
    function_name=_function_name,
    decorations="attribute_item",
    selves="self",
    binds=_binds,
)

RUST = Language(
    name="rust",
    family="rust",
    suffixes=(".rs",),
    grammar=("tree_sitter_rust", "language"),
    syntax=_SYNTAX,
    resolver=CrateResolver,
    folder_files=r"(mod|lib|main)\.rs",
    manifests=r"Cargo\.toml",
    layout=layout,
    test_paths=r"(^|/)(benches/|(tests?|test_?(utils?|helpers?|support))\.rs$)",
    generated_paths=r"(^|/)target/(debug|release)/",
    directives=r"rustfmt::|clippy::|grcov-excl|LCOV_EXCL|~",
    is_test_module=is_test_module,
    doc_comments=("///", "//!", "/**", "/*!"),
    comments_nest=True,
    gaps=GAPS,
)
