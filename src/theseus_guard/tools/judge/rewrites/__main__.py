"""Applies every rewrite to one file, and checks what can be checked of each result."""

import ast
import json
import sys
import warnings
from pathlib import Path

import libcst as cst

from theseus_guard.tools.judge.rewrites import NAMES, arguments, layout, literals, local_names, move

_IN_PLACE = {
    "indent": layout.reindent,
    "comments": layout.blank_comments,
    "locals": local_names.rename_locals,
    "literal": literals.name_literals,
    "argument": arguments.build_arguments_first,
}
_SAME_TREE = ("indent", "comments")


def _tree(source: bytes) -> str | None:
    """None also for syntax that is newer than this Python, which only libcst reads."""
    try:
        compile(source, "", "exec", dont_inherit=True)
    except SyntaxError:
        return None
    return ast.dump(ast.parse(source))


def _apply(name: str, file: Path, module: cst.Module) -> tuple[dict[str, bytes], str]:
    if name == "move":
        return move.move_bodies(file, module), ""
    try:
        source = _IN_PLACE[name](module).bytes
    except cst.CSTValidationError as error:
        return {}, f"libcst refused the rewrite: {error}"
    before, after = _tree(module.bytes), _tree(source)
    if before and (after is None or (name in _SAME_TREE and after != before)):
        return {}, "the rewrite would change the meaning of this file, so it was not tried"
    return ({} if source == module.bytes else {file.name: source}), ""


def main(file: Path, answer: Path) -> int:
    warnings.simplefilter("ignore")
    try:
        module = cst.parse_module(file.read_bytes())
    except cst.ParserSyntaxError as error:
        print(f"it has a syntax error at line {error.raw_line}", end="")
        return 1
    except (SyntaxError, UnicodeError, cst.CSTValidationError) as error:
        print(error, end="")
        return 1
    results = {}
    for name in NAMES:
        files, fault = _apply(name, file, module)
        results[name] = ({path: content.hex() for path, content in files.items()}, fault)
    answer.write_text(json.dumps(results), encoding="ascii")
    return 0


if __name__ == "__main__":
    raise SystemExit(main(*map(Path, sys.argv[1:])))
