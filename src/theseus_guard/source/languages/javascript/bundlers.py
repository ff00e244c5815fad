"""The plain aliases in a bundler's configuration, which is read as text and never run."""

import re
from collections.abc import Iterator

CONFIGS = tuple(
    f"{tool}.config.{suffix}"
    for tool in ("vite", "electron.vite", "svelte", "nuxt", "astro", "webpack", "vitest")
    for suffix in ("ts", "js", "mts", "mjs", "cts", "cjs")
)
_STRING = r"""'[^'\n]*'|"[^"\n]*"|`[^`]*`"""
_TOKEN = _STRING + r"|//[^\n]*|/\*(?s:.*?)\*/|[\w$]+|\S"
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")


def _is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\"`"


def _items(tokens: list[str]) -> Iterator[list[str]]:
    """The parts between the commas of the bracket with which `tokens` starts."""
    depth, start = 0, 1
    for position, token in enumerate(tokens):
        if token in _OPENERS:
            depth += 1
        elif token in _CLOSERS:
            depth -= 1
        if depth == 0 or (depth == 1 and token == ","):
            yield tokens[start:position]
            start = position + 1
        if depth == 0:
            return


def _properties(tokens: list[str]) -> dict[str, list[str]]:
    return {item[0].strip("'\""): item[2:] for item in _items(tokens) if item[1:2] == [":"]}


def _target(value: list[str], constants: dict[str, list[str]]) -> str:
    """A path that starts with a dot and leads from the config's folder, or else the name of a package."""
    value = [part for token in value for part in constants.get(token, [token])]
    literals = [re.sub(r"^\$\{.*\}", "", token[1:-1]) for token in value if _is_string(token)]
    if len(value) == 1 and literals and not literals[0].startswith((".", "/")):
        return literals[0]
    return "/".join([".", *literals])


def _constants(tokens: list[str]) -> dict[str, list[str]]:
    """`const source = resolve(__dirname, "src")` and the like."""
    found = {}
    for position in (position for position, token in enumerate(tokens) if token == "const"):
        name, equals, *value = [*tokens[position + 1 : position + 40], "", ""]
        opener = next((index for index, token in enumerate(value[:4]) if token == "("), None)
        if equals == "=" and opener and value[opener - 1] in ("resolve", "join", "fileURLToPath"):
            found[name] = ["(", *(token for item in _items(value[opener:]) for token in item)]
    return found


def aliases_in(config: str) -> dict[str, str]:
    """Both `alias: {"@": path}` and `alias: [{find: "@", replacement: path}]`. A regular expression is passed over."""
    tokens = [token for token in re.findall(_TOKEN, config) if not token.startswith(("//", "/*"))]
    constants = _constants(tokens)
    values: dict[str, list[str]] = {}
    for position, token in enumerate(tokens):
        if token.strip("'\"") not in ("alias", "aliases") or tokens[position + 1 : position + 2] not in ([":"], ["="]):
            continue
        rest = tokens[position + 2 :]
        if rest[:1] == ["{"]:
            values |= _properties(rest)
        for row in map(_properties, _items(rest)) if rest[:1] == ["["] else ():
            if len(row.get("find", ())) == 1 and "replacement" in row:
                values[row["find"][0].strip("'\"`")] = row["replacement"]
    return {name.rstrip("/"): _target(value, constants) for name, value in values.items() if name.rstrip("/")}
