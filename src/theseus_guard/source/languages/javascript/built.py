"""Knows the output of a compiler, a bundler or a minifier. It is often committed, and repeats all of its source.

Cannot see output that leaves no sign, such as Rollup's, or that of tsc for ES modules without a source map.
"""

import re

_PREAMBLES = (
    rb"^var __(defProp|getOwnPropNames) = Object\.",  # esbuild, Bun, tsup and Rolldown
    rb"var [\w$]{1,3}=Object\.defineProperty[;,](var )?[\w$]{1,3}=Object\.getOwnProperty",  # the same, minified
    rb"^/\*{6}/ .*// webpackBootstrap",  # webpack and ncc
    rb'^Object\.defineProperty\(exports, "__esModule"',  # tsc, Babel and swc, for CommonJS
)
_PREAMBLE_BYTES = 2000
_MINIFIED_LINE = 500  # bytes; nobody writes so long a line of code
_JOINED_FILES = 3  # one comment may name the file itself, and a second an example


def is_built(source: bytes) -> bool:
    has_a_preamble = re.search(b"|".join(_PREAMBLES), source[:_PREAMBLE_BYTES], re.MULTILINE) is not None
    has_a_source_map = source.rstrip().rpartition(b"\n")[2].startswith(b"//# sourceMappingURL=")
    return has_a_preamble or has_a_source_map or _joins_files(source) or _is_minified(source)


def _joins_files(source: bytes) -> bool:
    """A bundler heads each file that it takes in with that file's path, and may need no preamble.

    An index of exports may have such headings too, but they name the files beside it, without a folder.
    """
    paths = re.findall(rb"[{\n][ \r]*\n *//(?:#region)? (\S+/\S+\.[cm]?[jt]sx?)[ \r]*\n(?! *//)", b"\n\n" + source)
    return len(set(paths)) >= _JOINED_FILES


def _is_minified(source: bytes) -> bool:
    """A minifier keeps the layout of template strings. Then most calls are still on long lines with few spaces."""
    lines = source.split(b"\n")
    if len(source) > _MINIFIED_LINE * len(lines) and _has_few_spaces(source):
        return True
    dense_lines = [line for line in lines if len(line) > _MINIFIED_LINE and _has_few_spaces(line)]
    return 2 * sum(line.count(b"(") for line in dense_lines) > source.count(b"(")


def _has_few_spaces(text: bytes) -> bool:
    return text.count(b" ") < len(text) // 12
