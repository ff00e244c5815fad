"""Swift."""

from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.preprocessor import without_conditionals
from theseus_guard.source.languages.swift.targets import TargetResolver, layout, unseen_imports
from theseus_guard.source.syntax.readers import deciding_if, interpolated, literal, sequence
from theseus_guard.source.syntax.selectors import first, select
from theseus_guard.source.syntax.table import Gap, Language, Parts, Syntax
from theseus_guard.source.syntax.walker import Walker, code_children, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_PROPERTY = "name/bound_identifier"
_ACCESSOR = Parts(f"^/^/{_PROPERTY} | ^/^/:subscript", ":simple_identifier | ^/^/:parameter", ":statements")


def _import(walker: Walker, node: "Node") -> None:
    module = word_of(first(node, ":identifier/:simple_identifier"))
    walker.add_import(node, module)
    walker.tokens.append(t.MODULE + module.encode())


def _function(walker: Walker, node: "Node") -> None:
    """Default values stand beside their parameters, not inside them."""
    position = len(walker.units)
    walker.function(node)
    for unit in walker.units[position : position + 1]:
        unit.decisions += len(select(node, "default_value"))


def _tuple(walker: Walker, node: "Node") -> None:
    """The grammar reads `(a)` as a tuple of one."""
    if len(code_children(node)) == 1:
        walker.parentheses(node)
    else:
        _labelled(walker, node)


def _labelled(walker: Walker, node: "Node") -> None:
    labels = select(node, "name")
    for child in node.children:
        if child in labels:
            walker.key(child)
        else:
            walker.visit((child,))


def _pattern(walker: Walker, node: "Node") -> None:
    """In `let (a, b)` and `case let .some(a)` the names have no field."""
    outer = node.parent
    while outer and not select(outer, ":value_binding_pattern | item") and outer.type == "pattern":
        outer = outer.parent
    is_bound = outer is not None and bool(select(outer, ":value_binding_pattern | item"))
    names = node.children if is_bound and node.child_count == 1 else select(node, "bound_identifier")
    if walker.unit is not walker.module:
        walker.unit.bound.update(walker.bound_names(names))
    walker.visit(node.children)


_SYNTAX = Syntax(
    names="simple_identifier type_identifier",
    members="",
    numbers="integer_literal real_literal hex_literal oct_literal bin_literal",
    booleans="boolean_literal",
    comments="comment multiline_comment shebang_line",
    ignored="';'",
    annotations="attribute",
    parentheses="",
    operations="additive_expression multiplicative_expression comparison_expression equality_expression "
    "conjunction_expression disjunction_expression nil_coalescing_expression ternary_expression bitwise_operation "
    "range_expression infix_expression as_expression check_expression",
    statements="",
    blocks="",
    decisions="if_statement guard_statement ternary_expression for_statement while_statement repeat_while_statement "
    "catch_block conjunction_expression disjunction_expression nil_coalescing_expression",
    branches="if_statement guard_statement ternary_expression switch_statement do_statement",
    imports="import_declaration",
    functions="",
    parts={
        **dict.fromkeys(("function_declaration", "init_declaration"), Parts(parameters=":parameter")),
        "deinit_declaration": Parts(":deinit"),
        "computed_property": Parts(f"^/{_PROPERTY} | ^/:subscript", "^/:parameter", ":statements"),
        **dict.fromkeys(("computed_getter", "computed_setter", "willset_clause", "didset_clause"), _ACCESSOR),
        "lambda_literal": Parts(
            f"^property_declaration/{_PROPERTY}", "type/:lambda_function_type_parameters/*", ":statements"
        ),
    },
    classes={"class_declaration": "name", "protocol_declaration": "name"},
    binders=dict.fromkeys(("if_statement", "guard_statement", "while_statement"), "bound_identifier"),
    patterns=dict.fromkeys(("parameter", "lambda_parameter"), "name"),
    readers={
        **dict.fromkeys(("source_file", "statements", "class_body", "enum_class_body", "protocol_body"), sequence),
        "import_declaration": _import,
        **dict.fromkeys(
            ("line_string_literal", "multi_line_string_literal"),
            interpolated("line_str_text multi_line_str_text str_escaped_char"),
        ),
        **dict.fromkeys(("raw_string_literal", "regex_literal"), literal),
        **dict.fromkeys(("function_declaration", "init_declaration"), _function),
        "value_argument_label": Walker.key,
        "tuple_expression": _tuple,
        "pattern": _pattern,
        "switch_entry": deciding_if(":switch_pattern"),
    },
    selves="self Self",
    implicit_self=True,
)

SWIFT = Language(
    name="swift",
    family="swift",
    suffixes=(".swift",),
    grammar=("tree_sitter_swift", "language"),
    syntax=_SYNTAX,
    resolver=TargetResolver,
    folder_files=".*",
    manifests=r"Package\.swift",
    layout=layout,
    test_paths=r"(^|/)\w*Tests/|[a-z\d]Tests?\.swift$",
    generated_paths=r"(^|/)(Pods|Carthage|\.build|DerivedData|Generated)/|[.+](pb|grpc|[Gg]enerated)\.swift$",
    directives=r"swift(lint|format):|swift-(format-ignore|tools-version)|sourcery:|periphery:|MARK:",
    doc_comments=("///", "/**"),
    comments_nest=True,
    gaps=(
        Gap(rb"(?m)^[ \t]*(#(?:warning|error)\(.*)"),
        Gap(rb"(?:\(|: |return )(\(\))(?=[,)\n])", b"__"),  # the empty tuple as a value
        Gap(rb"(?m)^[ \t]*(nonisolated\(unsafe\))(?= (?:let|var) )"),  # on a local
        # After `await`, the grammar takes the block that follows a condition for a trailing closure.
        Gap(rb"(?m)^[ \t]*(?:\} else )?(?:if|while|switch|for \w+ in)\b[^{}]*\b(await) ", cue=b"await"),
    ),
    prepare=without_conditionals,
    misreads="`#if` or syntax that it does not know",
    unseen_imports=unseen_imports,
)
