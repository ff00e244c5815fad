"""The libcst side of `cst`: says whether a module is valid, and lists its comments or its undefined names."""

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


def _undefined_names(module: cst.Module) -> list[str]:
    from libcst.metadata import MetadataWrapper, ScopeProvider

    scopes = set(MetadataWrapper(module, unsafe_skip_copy=True).resolve(ScopeProvider).values())
    unbound = [access.node for scope in scopes if scope for access in scope.accesses if not access.referents]
    return [node.value for node in unbound if isinstance(node, cst.Name)]


_LISTINGS = {"comments": _comments, "undefined names": _undefined_names}


def _reading(content: bytes, listing: str) -> tuple[str, list[str]]:
    try:
        module = cst.parse_module(content)
        return "", _LISTINGS[listing](module) if listing else []
    except cst.ParserSyntaxError as error:
        return f"it has a syntax error at line {error.raw_line}", []
    except (SyntaxError, UnicodeError, cst.CSTValidationError) as error:
        return str(error), []
    except RecursionError:
        return "it is nested too deeply for libcst", []


def main() -> int:
    request = json.loads(sys.stdin.buffer.readline())
    readings = [_reading(sys.stdin.buffer.read(size), request["listing"]) for size in request["sizes"]]
    json.dump(readings, sys.stdout)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
