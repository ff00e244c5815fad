"""The plain aliases in a bundler's configuration, which is read as text and never run."""

import re

from theseus_guard.source.manifests import bracket_items, code_tokens

CONFIGS = tuple(
    f"{tool}.config.{suffix}"
    for tool in ("vite", "electron.vite", "svelte", "nuxt", "astro", "webpack", "vitest")
    for suffix in ("ts", "js", "mts", "mjs", "cts", "cjs")
)


def _is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\"`"


def _properties(tokens: list[str]) -> dict[str, list[str]]:
    return {item[0].strip("'\""): item[2:] for item in bracket_items(tokens) if item[1:2] == [":"]}


def _target(value: list[str], constants: dict[str, list[str]], may_name_a_package: bool) -> str:
    """Gives a path that starts with a dot and leads from the config's folder, or else the name of a package."""
    value = [part for token in value for part in constants.get(token, [token])]
    literals = [re.sub(r"^\$\{.*\}", "", token[1:-1]) for token in value if _is_string(token)]
    if may_name_a_package and len(value) == 1 and literals and not literals[0].startswith((".", "/")):
        return literals[0]
    return "/".join([".", *literals])


def _constants(tokens: list[str]) -> dict[str, list[str]]:
    """`const source = resolve(__dirname, "src")` and the like."""
    found = {}
    for position in (position for position, token in enumerate(tokens) if token == "const"):
        name, equals, *value = [*tokens[position + 1 : position + 40], "", ""]
        opener = next((index for index, token in enumerate(value[:4]) if token == "("), None)
        if equals == "=" and opener and value[opener - 1] in ("resolve", "join", "fileURLToPath"):
            found[name] = ["(", *(token for item in bracket_items(value[opener:]) for token in item)]
    return found


def _alias_values(tokens: list[str]) -> dict[str, list[str]]:
    """Reads `{"@": path}` or `[{find: "@", replacement: path}]`. A regular expression is passed over."""
    if tokens[:1] == ["{"]:
        return _properties(tokens)
    values = {}
    if tokens[:1] == ["["]:
        for row in map(_properties, bracket_items(tokens)):
            if len(row.get("find", ())) == 1 and "replacement" in row:
                values[row["find"][0].strip("'\"`")] = row["replacement"]
    return values


def aliases_in(file_name: str, config: str) -> dict[str, str]:
    tokens = code_tokens(config)
    values: dict[str, list[str]] = {}
    for position, token in enumerate(tokens):
        if token.strip("'\"") in ("alias", "aliases") and tokens[position + 1 : position + 2] in ([":"], ["="]):
            values |= _alias_values(tokens[position + 2 :])
    # SvelteKit writes `$api: "src/api"` or `"$api/*": "src/api/*"`, and always means a path.
    may_name_a_package = not file_name.startswith("svelte.")
    constants, aliases = _constants(tokens), {}
    for name, value in values.items():
        if name.rstrip("/*"):
            aliases[name.rstrip("/*")] = _target(value, constants, may_name_a_package).removesuffix("/*")
    return aliases
