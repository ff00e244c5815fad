"""JavaScript and TypeScript, with JSX. The TypeScript grammars extend the JavaScript one, so one table serves all."""

import re
from typing import TYPE_CHECKING

from theseus_guard.source import tokens as t
from theseus_guard.source.languages.javascript.built import is_built
from theseus_guard.source.languages.javascript.gaps import JAVASCRIPT_GAPS, TSX_GAPS, TYPESCRIPT_GAPS
from theseus_guard.source.syntax.table import ALL_CHILDREN, Language, Syntax, on_demand
from theseus_guard.source.syntax.walker import Walker, code_children, declared_name, text_of, unescaped, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMED_BY = {
    "variable_declarator": "name",
    "assignment_expression": "left",
    "pair": "key",
    "field_definition": "property",
    "public_field_definition": "name",
}
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression")
_WRAPPERS = (b"useCallback", b"memo", b"forwardRef")


def _function_name(node: "Node") -> str:
    if name := declared_name(node):
        return name.strip("\"'")
    holder = node.parent
    while holder and (holder.type in _TRANSPARENT or _is_wrapper(holder)):
        holder = holder.parent
    if holder and holder.type == "export_statement":
        return "default"
    field = _NAMED_BY.get(holder.type) if holder else None
    return word_of(holder.child_by_field_name(field)).strip("\"'").removeprefix("this.") if holder and field else ""


def _is_wrapper(node: "Node") -> bool:
    """`const onSave = useCallback(() => ...)` names its function as much as a plain assignment does."""
    call = node.parent if node.type == "arguments" else node
    return call is not None and text_of(call.child_by_field_name("function")).endswith(_WRAPPERS)


def _template(walker: Walker, node: "Node") -> None:
    walker.string(b"")
    for part in node.named_children:
        if part.type == "template_substitution":
            walker.visit(part.children)
            walker.string(b"")
        else:
            walker.string(unescaped(text_of(part)), joined=True)


def _jsx_text(walker: Walker, node: "Node") -> None:
    if words := text_of(node).split():
        walker.string(b"".join(words), joined=True)


def _jsx_expression(walker: Walker, node: "Node") -> None:
    # Prettier writes {" "} where it wraps a line.
    is_blank = all(text_of(child) in (b'" "', b"' '") for child in code_children(node))
    walker.visit([child for child in node.children if child.is_extra] if is_blank else node.children)


def _pair(walker: Walker, node: "Node") -> None:
    key, *rest = node.children
    if key.type == "string" and re.fullmatch(rb"[A-Za-z_$][\w$]*", text_of(key)[1:-1]):
        walker.tokens.append(t.KEY + text_of(key)[1:-1])
        walker.visit(rest)
    else:
        walker.visit(node.children)


def _new(walker: Walker, node: "Node") -> None:
    walker.visit(node.children)
    if node.child_by_field_name("arguments") is None:
        walker.tokens += (t.OPEN, t.CLOSE)


def _assertion(walker: Walker, node: "Node") -> None:
    """`x as T` and `x!` are annotations too."""
    value, *asserted = node.children
    walker.visit((value,))
    end = len(walker.tokens)
    walker.visit(asserted)
    if not walker.keeps_annotations:
        del walker.tokens[end:]


def _parameter(walker: Walker, node: "Node") -> None:
    walker.unit.decisions += node.child_by_field_name("value") is not None
    walker.visit(node.children)


def _parameters(walker: Walker, node: "Node") -> None:
    """`(x) => x` is `x => x`."""
    in_arrow = node.parent is not None and node.parent.type == "arrow_function"
    is_bare = in_arrow and re.fullmatch(rb"\(\s*[\w$]+,?\s*\)", text_of(node))
    walker.visit(node.named_children if is_bare else node.children)


def _union(walker: Walker, node: "Node") -> None:
    """A wrapped union starts with a bar."""
    walker.visit(node.children[node.children[0].type == "|" :])


def _for_in(walker: Walker, node: "Node") -> None:
    if node.child_by_field_name("kind"):
        walker.unit.bound.update(walker.bound_names(node.children_by_field_name("left")))
    walker.visit(node.children)


def _import_or_export(walker: Walker, node: "Node") -> None:
    clause = next((child for child in node.children if child.type == "import_require_clause"), node)
    source = clause.child_by_field_name("source")
    if source is not None:
        walker.leave_out(node)
        walker.add_import(node, word_of(source)[1:-1], type_only=_names_only_types(node))
    walker.visit(node.children)


def _names_only_types(node: "Node") -> bool:
    written = re.sub(rb"(?s)/\*.*?\*/|//[^\n]*", b"", text_of(node))
    return bool(re.match(rb"\w+\s+type\s*(?!from\s*[\"'])[\w{*$]|\w+\s*\{(\s*type\s+[^,}]+,?)+\s*\}", written))


def _arguments(walker: Walker, node: "Node") -> None:
    callee, start = walker.tokens[-1], len(walker.tokens)
    walker.visit(node.children)
    if callee not in (b"require", b" import"):
        return
    first, after = [*walker.tokens[start + 1 : start + 3], b"", b""][:2]
    literal = first.startswith(t.STRING) and after in (t.CLOSE, t.COMMA)
    in_type = callee == b" import" and _is_type(node)
    walker.add_import(
        node, t.spelling(first) if literal else "", deferred=callee != b"require" and not in_type, type_only=in_type
    )
    if literal:
        walker.tokens[start + 1] = t.MODULE + first[1:]


def _is_type(node: "Node") -> bool:
    while node.parent and not node.type.endswith(("_statement", "statement_block")):
        is_asserted = node.parent.type in ("as_expression", "satisfies_expression") and node.prev_sibling is not None
        node = node.parent
        if is_asserted or node.type.startswith(("type_", "interface_", "ERROR")):
            return True
    return False


def _tag(walker: Walker, node: "Node") -> None:
    """`<option>` is an element, even beside a local of that name."""
    name = node.child_by_field_name("name")
    walker.visit_with_key(node, name if name and name.type == "identifier" and text_of(name)[:1].islower() else None)


def _declarator(walker: Walker, node: "Node") -> None:
    walker.visit([child for child in node.children if child.type != "!" or walker.keeps_annotations])


def _members(walker: Walker, node: "Node") -> None:
    """A formatter chooses between `,` and `;` here."""
    walker.visit([child for child in node.children if child.type != ","])


_TERMINATED = (
    "expression_statement return_statement throw_statement break_statement continue_statement debugger_statement "
    "lexical_declaration variable_declaration do_statement"
)

_SYNTAX = Syntax(
    names="identifier",
    members="property_identifier private_property_identifier",
    numbers="number",
    booleans="true false",
    comments="comment html_comment",
    ignored="';' empty_statement",
    annotations="type_annotation type_arguments type_parameters",
    parentheses="",
    operations="unary_expression ternary_expression await_expression yield_expression "
    "assignment_expression augmented_assignment_expression sequence_expression arrow_function",
    statements=_TERMINATED + " if_statement for_statement for_in_statement while_statement try_statement "
    "switch_statement with_statement function_declaration generator_function_declaration class_declaration "
    "import_statement export_statement",
    terminated=_TERMINATED,
    blocks="property_signature method_signature index_signature",
    decisions="if_statement ternary_expression for_statement for_in_statement while_statement do_statement switch_case "
    "catch_clause '&&' '||' '??' '&&=' '||=' '??=' assignment_pattern object_assignment_pattern",
    branches="if_statement ternary_expression try_statement switch_statement",
    imports="import_statement",
    functions="function_declaration function_expression generator_function generator_function_declaration "
    "arrow_function method_definition",
    classes=dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "name"),
    binders={"variable_declarator": "name", "catch_clause": "parameter"},
    patterns={
        **dict.fromkeys(("formal_parameters", "object_pattern", "array_pattern", "rest_pattern"), ALL_CHILDREN),
        **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), "left"),
        **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
        "pair_pattern": "value",
    },
    readers={
        **dict.fromkeys(("string", "regex"), Walker.quoted),
        **dict.fromkeys(("shorthand_property_identifier", "shorthand_property_identifier_pattern"), Walker.shorthand),
        **dict.fromkeys(("as_expression", "satisfies_expression", "non_null_expression"), _assertion),
        **dict.fromkeys(("required_parameter", "optional_parameter"), _parameter),
        **dict.fromkeys(("import_statement", "export_statement"), _import_or_export),
        **dict.fromkeys(("pair", "pair_pattern", "property_signature"), _pair),
        **dict.fromkeys(("jsx_text", "html_character_reference"), _jsx_text),
        "parenthesized_expression": Walker.condition_or_parentheses,
        "template_string": _template,
        "jsx_expression": _jsx_expression,
        "new_expression": _new,
        "for_in_statement": _for_in,
        "for_statement": Walker.with_a_header,
        "binary_expression": Walker.binary,
        "statement_identifier": Walker.label,
        "variable_declarator": _declarator,
        **dict.fromkeys(("interface_body", "object_type"), _members),
        **dict.fromkeys(("jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element"), _tag),
        "formal_parameters": _parameters,
        "union_type": _union,
        "arguments": _arguments,
    },
    function_name=_function_name,
    parameter_fields="parameters parameter",
    decorations="decorator",
)


def _unless_xml(source: bytes) -> bytes:
    """Qt's translations end in `.ts` and Tiled's tile sets in `.tsx`. They hold no code."""
    return b"" if re.match(rb"\s*<(\?xml|!DOCTYPE TS|TS )", source) else source


JAVASCRIPT = Language(
    name="javascript",
    family="javascript",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    grammar=("tree_sitter_javascript", "language"),
    syntax=_SYNTAX,
    resolver=on_demand(f"{__name__}.modules", "ModuleResolver"),
    folder_files=r"index\..*",
    manifests=r"package\.json|[tj]sconfig.*\.json|(.*vite|vitest|svelte|nuxt|astro|webpack)\.config\.\w+",
    layout=on_demand(f"{__name__}.modules", "layout"),
    test_paths=r"\.(test|spec|test-d|cy|e2e|e2e-spec|stories|story|bench|mock|fixture)\.\w+$"
    r"|(^|/)(__mocks__|__fixtures__|__stories__|\.storybook|cypress|e2e)/"
    r"|[/.](test-?([uU]til|[hH]elper)s?|test-setup|setupTests|(jest|vitest)\.setup)\.\w+$",
    generated_paths=r"[.-](min|bundle|gen|generated)\.\w+$|_pb\.\w+$|(^|/)(dist|\.next|\.yarn|_app/immutable)/",
    directives=r"eslint\b|@ts-\w+|(prettier|biome|deno-lint|deno-fmt|oxlint)-(ignore|disable)|(istanbul|[cv]8) ignore"
    r"|[tj]slint:|jshint\b|<reference\b|[#@] ?(source(Mapping)?URL|__PURE__|__NO_SIDE_EFFECTS__|flow|jsx|vite-ignore)"
    r"|webpack[A-Z]|#(end)?region\b",
    declaration_suffixes=(".d.ts", ".d.mts", ".d.cts"),
    looks_generated=is_built,
    gaps=JAVASCRIPT_GAPS,
)
TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    grammar=("tree_sitter_typescript", "language_typescript"),
    gaps=TYPESCRIPT_GAPS,
    embedded=_unless_xml,
)
TSX = TYPESCRIPT._replace(
    name="tsx", suffixes=(".tsx",), grammar=("tree_sitter_typescript", "language_tsx"), gaps=TSX_GAPS
)
