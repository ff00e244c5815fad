"""The libcst side of `cst`: says whether a module is valid, and what Python takes for its comments."""

import json
import sys

import libcst as cst


def _comments(module: cst.Module) -> list[str]:
    found, waiting = [], list(module.children)
    while waiting:
        node = waiting.pop()
        if isinstance(node, cst.Comment):
            found.append(node.value)
        waiting += node.children
    return found


def _reading(content: bytes, with_comments: bool) -> tuple[str, list[str]]:
    try:
        module = cst.parse_module(content)
        return "", _comments(module) if with_comments else []
    except cst.ParserSyntaxError as error:
        return f"it has a syntax error at line {error.raw_line}", []
    except (SyntaxError, UnicodeError, cst.CSTValidationError) as error:
        return str(error), []
    except RecursionError:
        return "it is nested too deeply for libcst", []


def main() -> int:
    request = json.loads(sys.stdin.buffer.readline())
    readings = [_reading(sys.stdin.buffer.read(size), request["with_comments"]) for size in request["sizes"]]
    json.dump(readings, sys.stdout)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
