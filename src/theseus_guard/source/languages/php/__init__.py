"""PHP."""

from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.php.namespaces import NamespaceResolver, program, qualified_name, require, use
from theseus_guard.source.syntax.readers import deciding_if, interpolated, keyed, verbatim
from theseus_guard.source.syntax.table import Fence, Language, Parts, Syntax
from theseus_guard.source.syntax.walker import Walker, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_SUPERGLOBALS = frozenset(b"$GLOBALS $_SERVER $_GET $_POST $_FILES $_COOKIE $_SESSION $_REQUEST $_ENV".split())


def _variable(walker: Walker, node: "Node") -> None:
    """Every variable of a function is its own, unless it says otherwise. Its `$` tells `$count` from `count`."""
    name = text_of(node)
    if name == b"$this":
        walker.fixed(b"this")
    elif walker.tokens[-1] == t.FIXED + b"::":
        walker.tokens.append(t.MEMBER + name[1:])
    else:
        walker.tokens.append(name)
        if name not in _SUPERGLOBALS:
            walker.unit.bound.add(name)


def _global(walker: Walker, node: "Node") -> None:
    walker.unit.unbound.update(map(text_of, node.named_children))
    walker.visit(node.children)


def _array(walker: Walker, node: "Node") -> None:
    """`array(1)` is `[1]`, and `list($a)` is `[$a]`."""
    walker.fixed(b"[")
    walker.visit([child for child in node.children if child.is_named or child.type in (",", "=>")])
    walker.close(t.FIXED + b"]")


def _new(walker: Walker, node: "Node") -> None:
    walker.visit(node.children)
    if walker.tokens[-1] not in (t.CLOSE, t.FIXED + b"}"):
        walker.tokens += (t.OPEN, t.CLOSE)


def _markup(walker: Walker, node: "Node") -> None:
    if words := text_of(node).split():
        walker.string(b" ".join(words))


_HELD = Parts("^assignment_expression/left")

_SYNTAX = Syntax(
    names="name",
    members="",
    numbers="integer float",
    booleans="",
    comments="comment",
    ignored="empty_statement php_tag php_end_tag heredoc_start heredoc_end",
    annotations="attribute_list",
    parentheses="",
    operations="binary_expression unary_op_expression conditional_expression cast_expression assignment_expression "
    "augmented_assignment_expression arrow_function",
    statements="expression_statement return_statement echo_statement unset_statement break_statement exit_statement "
    "continue_statement global_declaration function_static_declaration if_statement for_statement foreach_statement "
    "while_statement do_statement switch_statement try_statement function_definition method_declaration "
    "class_declaration property_declaration const_declaration namespace_use_declaration",
    blocks="",
    decisions="if_statement else_if_clause conditional_expression for_statement foreach_statement while_statement "
    "do_statement case_statement match_conditional_expression catch_clause '&&' '||' '??' '??=' 'and' 'or'",
    branches="if_statement conditional_expression switch_statement match_expression try_statement",
    imports="namespace_use_declaration",
    functions="",
    parts={
        **dict.fromkeys(("function_definition", "method_declaration"), Parts()),
        **dict.fromkeys(("anonymous_function", "arrow_function"), _HELD),
        "property_hook": Parts("^/^/:property_element/name", ":formal_parameters"),
    },
    classes=dict.fromkeys(("class_declaration", "trait_declaration", "enum_declaration", "anonymous_class"), "name"),
    binders={},
    patterns={
        "formal_parameters": "*",
        **dict.fromkeys(("simple_parameter", "variadic_parameter", "property_promotion_parameter"), "name"),
    },
    variables="variable_name",
    readers={
        "program": program,
        "namespace_use_declaration": use,
        "qualified_name": qualified_name,
        **dict.fromkeys(("require_expression", "require_once_expression"), require),
        **dict.fromkeys(("include_expression", "include_once_expression"), require),
        "variable_name": _variable,
        "global_declaration": _global,
        **dict.fromkeys(
            ("string", "encapsed_string", "heredoc_body", "nowdoc_body"),
            interpolated("string_content escape_sequence nowdoc_string"),
        ),
        "text": _markup,
        "boolean": lambda walker, node: walker.tokens.append(t.BOOLEAN + text_of(node).lower()),
        "null": lambda walker, node: walker.fixed(b"null"),
        "namespace_name": verbatim,
        **dict.fromkeys(("array_creation_expression", "list_literal"), _array),
        "object_creation_expression": _new,
        "argument": keyed("name"),
        **dict.fromkeys(("simple_parameter", "property_promotion_parameter"), deciding_if("default_value")),
        "parenthesized_expression": Walker.condition_or_parentheses,
    },
    spellings={"'->'": ".", "'?->'": "?.", "'.'": "..", "'elseif'": "elif"},
    member_operators=". ?. ::",
    selves="this self static",
)

PHP = Language(
    name="php",
    family="php",
    suffixes=(".php", ".module"),
    grammar=("tree_sitter_php", "language_php"),
    syntax=_SYNTAX,
    resolver=NamespaceResolver,
    test_paths=r"(^|/)(Tests|spec)/|[a-z\d](Test|Cest)\.php$",
    generated_paths=r"(^|/)(var/cache|bootstrap/cache|storage/framework)/|(^|/)(_ide_helper\w*|\.phpstorm\.meta)\.php$",
    directives=r"phpcs:|@(phpstan|psalm|phan)-|@codeCoverageIgnore|@codingStandards|@noinspection|@var\b|no break$",
    fences=(Fence(rb"<<<[ \t]*['\"]?(?P<word>\w+)", rb"\n[ \t]*WORD\b", "heredoc_start"),),
)
