"""Builds the arguments of a call in statements before it."""

import libcst as cst
from libcst import matchers as m

from theseus_guard.tools.judge.rewrites.scopes import InFunctions, fresh_names, sees_its_locals


class _BuildArguments(InFunctions):
    def __init__(self, module: cst.Module) -> None:
        super().__init__()
        self._module = module
        self._fresh = fresh_names(module, "built")

    def visit_FunctionDef(self, node: cst.FunctionDef) -> bool:
        return not sees_its_locals(node)

    def leave_SimpleStatementLine(
        self, original_node: cst.SimpleStatementLine, updated_node: cst.SimpleStatementLine
    ) -> cst.BaseStatement | cst.FlattenSentinel[cst.BaseStatement]:
        statement = updated_node.body[0]
        call = _first_call(statement) if self.in_function else None
        # Starred arguments are not evaluated in the order in which they are written.
        if call is None or not call.args or any(argument.star for argument in call.args):
            return updated_node
        # Python evaluates the callee first, and that decides which of two errors is raised.
        parts = {next(self._fresh): part for part in (call.func, *(argument.value for argument in call.args))}
        callee, *values = map(cst.Name, parts)
        arguments = [argument.with_changes(value=value) for argument, value in zip(call.args, values, strict=True)]
        line = updated_node.deep_replace(call, call.with_changes(func=callee, args=arguments))
        lines = [*(self._assignment(name, part) for name, part in parts.items()), line]
        if not isinstance(statement, cst.Return | cst.Raise):
            # An open file must not live longer for having a name.
            lines.append(cst.parse_statement(f"del {', '.join(parts)}"))
        return cst.FlattenSentinel(cst.ensure_type(line, cst.SimpleStatementLine) for line in lines)

    def _assignment(self, name: str, value: cst.BaseExpression) -> cst.CSTNode:
        spans_lines = len(self._module.code_for_node(value).splitlines()) > 1
        if not value.lpar and (spans_lines or isinstance(value, cst.GeneratorExp | cst.NamedExpr)):
            value = value.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
        return cst.SimpleStatementLine([cst.Assign([cst.AssignTarget(cst.Name(name))], value)])


def _first_call(statement: cst.BaseSmallStatement) -> cst.Call | None:
    """The call with which a statement begins its work, if there is one."""
    if not m.matches(statement, m.Expr() | m.Assign() | m.AnnAssign() | m.Return() | m.Raise()):
        return None
    value = getattr(statement, "exc" if isinstance(statement, cst.Raise) else "value")
    value = value.expression if isinstance(value, cst.Await) else value
    return value if isinstance(value, cst.Call) else None


def build_arguments_first(module: cst.Module) -> cst.Module:
    return module.visit(_BuildArguments(module))
