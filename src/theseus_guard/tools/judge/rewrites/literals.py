"""Gives each number and plain string in a function a name at the top of the module."""

from collections import defaultdict

import libcst as cst
from libcst import matchers as m

from theseus_guard.tools.judge.rewrites.scopes import InFunctions, fresh_names

# Here a name would mean something else, or is not allowed.
_LITERAL_ONLY = (cst.Annotation, cst.MatchPattern, cst.ConcatenatedString, cst.FormattedString, cst.TemplatedString)
_DOCSTRING = m.Expr(m.SimpleString() | m.ConcatenatedString())
_PREAMBLE = m.SimpleStatementLine([_DOCSTRING | m.ImportFrom(module=m.Name("__future__")), m.ZeroOrMore()])


class _NameLiterals(InFunctions):
    def __init__(self, module: cst.Module) -> None:
        super().__init__()
        self.names: dict[str, str] = defaultdict(fresh_names(module, "_LITERAL_").__next__)

    def on_visit(self, node: cst.CSTNode) -> bool:
        return not isinstance(node, _LITERAL_ONLY) and not m.matches(node, _DOCSTRING)

    def _named(
        self, original_node: cst.CSTNode, updated_node: cst.Integer | cst.Float | cst.SimpleString
    ) -> cst.BaseExpression:
        if not self.in_function:
            return updated_node
        return cst.Name(self.names[updated_node.value], lpar=updated_node.lpar, rpar=updated_node.rpar)

    leave_Integer = leave_Float = leave_SimpleString = _named


def name_literals(module: cst.Module) -> cst.Module:
    namer = _NameLiterals(module)
    named = module.visit(namer)
    constants = [cst.parse_statement(f"{name} = {literal}") for literal, name in namer.names.items()]
    start = next((index for index, line in enumerate(named.body) if not m.matches(line, _PREAMBLE)), 0)
    return named.with_changes(body=[*named.body[:start], *constants, *named.body[start:]])
