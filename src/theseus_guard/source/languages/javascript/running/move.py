"""Moves all code to a module beside the file, which then only exports it again."""

import json
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from theseus_guard.source.languages.javascript.running.script import (
    TYPESCRIPT_SUFFIXES,
    Script,
    descendants,
    edited,
    replacing,
)
from theseus_guard.source.syntax.walker import word_of

_RELATIVE_IMPORT = re.compile(rb"""\bfrom\s*["']\.\.?/[^"'\n]*?(\.[cm]?[jt]sx?|(?<=/)[\w-]+)["']""")
_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}


def move_code(script: Script, new_name: str, neighbours: Iterable[bytes]) -> dict[str, bytes]:
    """Gives both files by name, or none for a script that is no module. `neighbours` show how to spell an import."""
    file = PurePosixPath(script.path)
    target = json.dumps(f"./{_as_imported(PurePosixPath(new_name), [script.source], neighbours)}")
    statements = script.root.named_children
    exports = [word_of(node) for node in statements if node.type == "export_statement"]
    if any(re.match(r"export\s*=", text) for text in exports):
        lines = [f"import moved = require({target});", "export = moved;"]
    elif exports or any(node.type == "import_statement" for node in statements):
        lines = [f"export * from {target};"]
        if any(re.match(r"export\s+default\b|export\s*\{[^}]*\bdefault\s*[,}]", text) for text in exports):
            lines.append(f"export {{ default }} from {target};")
    elif re.search(rb"\b(module\.exports|exports\.\w|require\()", script.source):
        lines = [f"module.exports = require({target});"]
    else:
        return {}
    if file.suffix in TYPESCRIPT_SUFFIXES:
        # The compiler may be set to refuse the suffix of the import, though the loader takes it.
        lines = [f"// @ts-ignore\n{line}" for line in lines]
    shebang = [word_of(node) for node in statements[:1] if node.type == "hash_bang_line"]
    return {file.name: "\n".join([*shebang, *lines, ""]).encode(), new_name: _keeping_its_identity(script)}


def _as_imported(file: PurePosixPath, *groups: Iterable[bytes]) -> str:
    """TypeScript projects import a file by its own suffix, by that of its compiled form, or with none."""
    if file.suffix not in TYPESCRIPT_SUFFIXES:
        return file.name
    for sources in groups:
        for found in filter(None, map(_RELATIVE_IMPORT.search, sources)):
            if not found[1].startswith(b"."):
                return file.stem
            return file.stem + _COMPILED[file.suffix] if b"js" in found[1] else file.name
    return file.name


def _keeping_its_identity(script: Script) -> bytes:
    """A script asks for its own path, above all to see whether it was run or imported. It gets the old answer."""
    name = json.dumps(PurePosixPath(script.path).name)
    answers = {
        "import.meta.url": f'new URL("./" + {name}, import.meta.url).href',
        "import.meta.filename": f"import.meta.filename.replace(/[^/\\\\]*$/, {name})",
        "import.meta.main": f"process.argv[1]?.endsWith({name})",
        "require.main===module": "require.main === module.parent",
        "require.main!==module": "require.main !== module.parent",
    }
    edits = []
    for node in descendants(script.root):
        if node.type in ("member_expression", "binary_expression") and node.end_byte - node.start_byte < 40:
            answer = answers.get(word_of(node).replace(" ", ""))
            if answer:
                edits.append(replacing(node, answer.encode()))
    return edited(script.source, edits)
