"""C#."""

import re
from typing import TYPE_CHECKING

from theseus_guard.source.languages.csharp.namespaces import NamespaceResolver, compilation_unit, layout, using
from theseus_guard.source.languages.preprocessor import blanked, without_conditionals
from theseus_guard.source.syntax.readers import deciding_if, interpolated, keyed
from theseus_guard.source.syntax.table import ALL_CHILDREN, Language, Parts, Syntax
from theseus_guard.source.syntax.walker import Walker

if TYPE_CHECKING:
    from tree_sitter import Node

_OTHER_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(?:region|endregion|pragma|nullable)\b(?:/(?![/*])|[^\n/])*"
_HOLDER = "^variable_declarator/name"


def _prepared(source: bytes) -> bytes:
    return re.sub(_OTHER_DIRECTIVE, lambda line: blanked(line[0]), without_conditionals(source, b";},]"))


def _property(walker: Walker, node: "Node") -> None:
    """`int Total => a + b;` is a function, and `int Total { get; } = 1;` is not."""
    if any(child.type == "arrow_expression_clause" for child in node.children):
        walker.function(node)
    else:
        walker.visit_with_key(node, node.child_by_field_name("name"))


def _initializer(walker: Walker, node: "Node") -> None:
    for child in node.children:
        member = child.child_by_field_name("left") if child.type == "assignment_expression" else None
        if member and member.type == "identifier":
            walker.visit_with_key(child, member)
        else:
            walker.visit((child,))


_SYNTAX = Syntax(
    names="identifier implicit_parameter",
    members="",
    numbers="integer_literal real_literal",
    booleans="boolean_literal",
    comments="comment documentation_comment",
    ignored="empty_statement interpolation_start interpolation_brace interpolation_quote "
    "raw_string_start raw_string_end",
    annotations="attribute_list",
    parentheses="parenthesized_expression",
    operations="prefix_unary_expression conditional_expression cast_expression as_expression is_expression "
    "is_pattern_expression await_expression assignment_expression lambda_expression",
    statements="expression_statement local_declaration_statement return_statement throw_statement break_statement "
    "continue_statement goto_statement yield_statement if_statement for_statement foreach_statement while_statement "
    "do_statement switch_statement try_statement using_statement lock_statement fixed_statement field_declaration "
    "local_function_statement method_declaration constructor_declaration property_declaration class_declaration "
    "using_directive",
    blocks="",
    decisions="if_statement conditional_expression for_statement foreach_statement while_statement do_statement "
    "catch_clause 'case' '&&' '||' '??' '??='",
    branches="if_statement conditional_expression switch_statement switch_expression try_statement",
    imports="using_directive",
    functions="",
    parts={
        **dict.fromkeys(("method_declaration", "local_function_statement"), Parts()),
        **dict.fromkeys(("constructor_declaration", "destructor_declaration"), Parts()),
        "operator_declaration": Parts("operator"),
        "conversion_operator_declaration": Parts("type"),
        "accessor_declaration": Parts("^/^/name | ^/^/:this", "^/^/parameters"),
        "property_declaration": Parts(body=":arrow_expression_clause"),
        "indexer_declaration": Parts(":this", body=":arrow_expression_clause"),
        "lambda_expression": Parts(_HOLDER),
        "anonymous_method_expression": Parts(_HOLDER, body=":block"),
    },
    classes=dict.fromkeys((f"{kind}_declaration" for kind in "class struct interface record".split()), "name"),
    binders={
        **dict.fromkeys(("catch_declaration", "declaration_expression", "declaration_pattern"), "name"),
        **dict.fromkeys(("variable_declarator", "parenthesized_variable_designation", "var_pattern"), "name"),
        **dict.fromkeys(("recursive_pattern", "from_clause", "let_clause"), "name"),
        "foreach_statement": "left",
    },
    patterns={
        **dict.fromkeys(("parameter_list", "bracketed_parameter_list"), ALL_CHILDREN),
        "parameter": "name",
    },
    readers={
        "compilation_unit": compilation_unit,
        "using_directive": using,
        **dict.fromkeys(
            ("string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression"),
            interpolated("string_content string_literal_content raw_string_content escape_sequence"),
        ),
        "character_literal": Walker.quoted,
        **dict.fromkeys(("argument", "enum_member_declaration"), keyed("name")),
        "property_declaration": _property,
        "initializer_expression": _initializer,
        "parameter": deciding_if(":="),
        "switch_expression_arm": deciding_if(
            ":constant_pattern | :declaration_pattern | :recursive_pattern | :when_clause"
        ),
        "for_statement": Walker.with_a_header,
        "binary_expression": Walker.binary,
    },
    implicit_self=True,
)

CSHARP = Language(
    name="csharp",
    family="csharp",
    suffixes=(".cs",),
    grammar=("tree_sitter_c_sharp", "language"),
    syntax=_SYNTAX,
    resolver=NamespaceResolver,
    manifests=r".*\.csproj|Directory\.Build\.(props|targets)",
    layout=layout,
    test_paths=r"(^|[/.])(Unit|Integration|Functional)?(Tests?|Specs)/|[a-z\d]Tests?\.cs$",
    generated_paths=r"(^|/)(obj|Migrations|Generated)/|\.(g|g\.i|[Dd]esigner|[Gg]enerated)\.cs$",
    directives=r"ReSharper (disable|restore|enable)|NOSONAR|@formatter:|csharpier-ignore|dotcover |<inheritdoc",
    doc_comments=("///", "/**"),
    prepare=_prepared,
    misreads="the preprocessor or newer syntax",
)
