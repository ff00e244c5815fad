"""C and C++. The C++ grammar extends the C one, so one table serves both, and a header is read as C++."""

import re
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.c import qt
from theseus_guard.source.languages.c.includes import IncludeResolver, include
from theseus_guard.source.languages.c.macros import GAPS, prepared
from theseus_guard.source.syntax import parsing
from theseus_guard.source.syntax.readers import literal, verbatim
from theseus_guard.source.syntax.table import ALL_CHILDREN, Language, Parts, Syntax
from theseus_guard.source.syntax.walker import Walker, text_of, unescaped

if TYPE_CHECKING:
    from tree_sitter import Node

_PIECE_OF_MACRO = rb'(/\*(?s:.*?)\*/)|"((?:\\.|[^"\\])*)"|(\d[\w.]*)|(\w+)|([^\s\\])'


def _macro_text(walker: Walker, node: "Node") -> None:
    """The grammar gives the value of a macro as one piece of text, with the comments inside it."""
    if node.parent and node.parent.type == "preproc_def":
        walker.fixed(b"=")
    for piece in re.finditer(_PIECE_OF_MACRO, text_of(node)):
        comment, string, number, name, mark = piece.groups(b"")
        if comment:
            walker.comment(parsing.parse_part(C, walker.source, node, *piece.span()))
        elif number:
            walker.tokens.append(t.NUMBER + number.lower())
        else:
            walker.tokens.append(name or (t.FIXED + mark if mark else t.STRING + unescaped(string)))


def _string(walker: Walker, node: "Node") -> None:
    walker.string(unescaped(text_of(node).partition(b'"')[2][:-1]), joined=True)


_SYNTAX = Syntax(
    names="identifier type_identifier namespace_identifier",
    members="field_identifier",
    numbers="number_literal",
    booleans="true false",
    comments="comment",
    ignored="'\n'",
    annotations="attribute_declaration attribute_specifier",
    parentheses="",
    operations="binary_expression unary_expression conditional_expression cast_expression pointer_expression "
    "assignment_expression comma_expression",
    statements="expression_statement declaration return_statement break_statement continue_statement goto_statement "
    "throw_statement co_return_statement co_yield_statement if_statement for_statement for_range_loop while_statement "
    "do_statement switch_statement try_statement function_definition field_declaration type_definition "
    "alias_declaration preproc_def preproc_function_def preproc_include",
    blocks="",
    decisions="if_statement conditional_expression for_statement for_range_loop while_statement do_statement "
    "catch_clause optional_parameter_declaration 'case' '&&' '||' 'and' 'or'",
    branches="if_statement conditional_expression switch_statement try_statement",
    imports="preproc_include using_declaration",
    functions="",
    parts={
        "function_definition": Parts(
            "declarator/..function_declarator/declarator | declarator",
            "declarator/..function_declarator/parameters",
            "body | :try_statement",
        ),
        "lambda_expression": Parts("^init_declarator/declarator", "declarator/parameters"),
    },
    classes=dict.fromkeys(("class_specifier", "struct_specifier", "union_specifier"), "name"),
    binders={"declaration": "declarator", "for_range_loop": "declarator", "catch_clause": "parameters"},
    patterns={
        **dict.fromkeys(("init_declarator", "pointer_declarator", "array_declarator"), "declarator"),
        **dict.fromkeys(("function_declarator", "parameter_declaration"), "declarator"),
        **dict.fromkeys(("optional_parameter_declaration", "variadic_parameter_declaration"), "declarator"),
        **dict.fromkeys(("parameter_list", "reference_declarator", "parenthesized_declarator"), ALL_CHILDREN),
        **dict.fromkeys(("structured_binding_declarator", "variadic_declarator"), ALL_CHILDREN),
    },
    readers={
        "preproc_include": include,
        "preproc_arg": _macro_text,
        "string_literal": _string,
        "char_literal": Walker.quoted,
        "raw_string_literal": literal,
        "null": verbatim,
        "statement_identifier": Walker.label,
        "for_statement": Walker.with_a_header,
        "parenthesized_expression": Walker.condition_or_parentheses,
    },
    spellings={"'->'": ".", "'#define'": "const"},
    member_operators=". ::",
    implicit_self=True,
)

C = Language(
    name="c",
    family="c",
    suffixes=(".c",),
    grammar=("tree_sitter_c", "language"),
    syntax=_SYNTAX,
    resolver=IncludeResolver,
    test_paths=r"(^|/)(unit_?tests?|gtests?)/|(^|/)test[_-][^/]*$|[_.-](unit)?tests?\.\w+$|[a-z\d]Tests?\.\w+$",
    generated_paths=r"(^|/)(deps|external|3rd_?party|thirdparty|CMakeFiles|Pods)/|\.(pb|pb-c|tab|yy)\.\w+$"
    r"|(^|/)(moc|qrc)_[^/]*$",
    directives=r"NOLINT|clang-format o|IWYU pragma|cppcheck-suppress|coverity\[|LCOV_EXCL|GCOVR?_EXCL|NOSONAR"
    r"|(?i:fall(s|ing)?[ -]?thr(ough|u)\W*$)|NOTREACHED|ARGSUSED|\*INDENT-O|namespace( [\w:]+)?$",
    doc_comments=("/**", "/*!", "///", "//!"),
    gaps=GAPS,
    prepare=prepared,
    misreads="a macro or the preprocessor",
)
CPP = C._replace(
    name="cpp",
    suffixes=(".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".ino"),
    grammar=("tree_sitter_cpp", "language"),
    gaps=(*qt.GAPS, *GAPS),
    prepare=lambda source: qt.without_emit(prepared(source)),
)
