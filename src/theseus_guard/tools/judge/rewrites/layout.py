"""Rewrites that leave the syntax tree and the line numbers as they are."""

import re

import libcst as cst

# The system, Python and coverage.py act on these.
_INSTRUCTION = re.compile(r"#!|#.*?coding[:=]|#\s*pragma\b")


class _Reindent(cst.CSTTransformer):
    def leave_IndentedBlock(self, original_node: cst.IndentedBlock, updated_node: cst.IndentedBlock) -> cst.BaseSuite:
        return updated_node.with_changes(indent=None)


class _BlankComments(cst.CSTTransformer):
    def leave_EmptyLine(self, original_node: cst.EmptyLine, updated_node: cst.EmptyLine) -> cst.EmptyLine:
        return cst.EmptyLine(indent=False, newline=updated_node.newline) if _is_prose(updated_node) else updated_node

    def leave_TrailingWhitespace(
        self, original_node: cst.TrailingWhitespace, updated_node: cst.TrailingWhitespace
    ) -> cst.TrailingWhitespace:
        return cst.TrailingWhitespace(newline=updated_node.newline) if _is_prose(updated_node) else updated_node


def _is_prose(line: cst.EmptyLine | cst.TrailingWhitespace) -> bool:
    return line.comment is not None and not _INSTRUCTION.match(line.comment.value)


def reindent(module: cst.Module) -> cst.Module:
    # A narrower indent, since a wider one still contains the old text.
    return module.visit(_Reindent()).with_changes(default_indent=" " if module.default_indent == "  " else "  ")


def blank_comments(module: cst.Module) -> cst.Module:
    return module.visit(_BlankComments())
