"""Reads the files that describe a project. Any of them may be broken, or hold a value of the wrong type."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Table = dict[str, Any]
BROKEN_XML = "(broken)"

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*.*?\*/|^\ufeff"
_CODE_TOKEN = r"""'[^'\n]*'|"[^"\n]*"|`[^`]*`|//[^\n]*|/\*(?s:.*?)\*/|[\w$]+|\S"""
_TRAILING_COMMA = r",(?=\s*[}\]])"


def _blanked_outside_strings(pattern: str, text: str) -> str:
    def blanked(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith('"') else re.sub(r"\S", " ", match[0])

    return re.sub(f"{_STRING}|{pattern}", blanked, text, flags=re.DOTALL)


def json_without_comments(text: str) -> str:
    """Comments and a byte order mark become blanks, so that every position stays."""
    return _blanked_outside_strings(_COMMENT, text)


def read_json(text: str) -> Table:
    """Comments and trailing commas are allowed, as in `tsconfig.json`. A broken file reads as an empty one."""
    try:
        return table(json.loads(_blanked_outside_strings(_TRAILING_COMMA, json_without_comments(text))))
    except (ValueError, RecursionError):
        return {}


@lru_cache(maxsize=1024)  # both sides of a change, and all commits of a backtest, mostly have the same manifests
def read_toml(text: str) -> Table:
    """A broken file reads as an empty one."""
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def go_module(go_mod: str) -> str:
    """Gives the module path that a `go.mod` declares."""
    declared = re.search(r'(?m)^\s*module\s+"?([^\s"]+)', go_mod)
    return declared[1] if declared else ""


def go_requirements(go_mod: str) -> list[str]:
    """Gives the paths of the modules that a `go.mod` requires."""
    return re.findall(r"(\S+) v\d", go_mod)


def table(data: object, *keys: str) -> Table:
    """Follows `keys` down to a table. The result is empty if anything else is there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings_in(value: object) -> Iterator[str]:
    """Yields each string of a value, however deep in lists and tables it lies."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from strings_in(inner)


@lru_cache(maxsize=1024)
def read_xml(text: str) -> "Element":
    """Tags lose their namespaces. A broken file reads as an element with the tag `BROKEN_XML`."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError):
        return ElementTree.Element(BROKEN_XML)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def xml_includes(text: str, *tags: str) -> list[str]:
    """Gives what the items of an MSBuild file with these tags include."""
    items = [element.get("Include", "") for element in read_xml(text).iter() if element.tag in tags]
    return [part.strip() for item in items for part in item.split(";") if part.strip()]


def code_tokens(text: str) -> list[str]:
    """Splits a manifest that is a program, in JavaScript or Swift, into strings, words and marks, less comments."""
    return [token for token in re.findall(_CODE_TOKEN, text) if not token.startswith(("//", "/*"))]


def bracket_items(tokens: list[str]) -> Iterator[list[str]]:
    """Yields the parts between the commas of the bracket with which `tokens` starts."""
    depth, start = 0, 1
    for position, token in enumerate(tokens):
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        if depth == 0 or (depth == 1 and token == ","):
            yield tokens[start:position]
            start = position + 1
        if depth == 0:
            return
