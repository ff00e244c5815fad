"""The table of languages. No rule knows a syntax tree or names a language.

A language's module is imported when its first file appears, so the rows here repeat the little that is needed sooner.

To add a language:

1. Add its tree-sitter wheel to `pyproject.toml`, and a row here.
2. In a module beside this, fill in a `Syntax` and a `Language`, which `syntax/table.py` explains.
3. Where a table is not enough, name or write a reader in `syntax/readers.py`. Two spellings of the same code must give
   the same tokens.
4. For imports, add a resolver: `included.py` finds files by path, and `declared.py` by the names that they declare.
5. Add a sample to `tests/source/languages/conformance.yaml`, and a row to `docs/languages.md`.
6. Try it with `theseus backtest` and `tests/benchmarks/planted.py`.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple, cast

from theseus_guard.source.syntax.table import Language, Tree


class _Row(NamedTuple):
    module: str  # it holds the language under its name in capitals
    family: str
    suffixes: str
    wheel: str
    interpreters: str = ""  # as a shebang names them, less any version


_ROWS = {
    "python": _Row("python", "python", ".py .pyw", "tree_sitter_python", "python pypy uv"),
    "notebook": _Row("python.notebooks", "python", ".ipynb", "tree_sitter_python"),
    "javascript": _Row("javascript", "javascript", ".js .jsx .mjs .cjs", "tree_sitter_javascript", "node nodejs"),
    "typescript": _Row("javascript", "javascript", ".ts .mts .cts", "tree_sitter_typescript", "deno bun tsx ts-node"),
    "tsx": _Row("javascript", "javascript", ".tsx", "tree_sitter_typescript"),
    "go": _Row("go", "go", ".go", "tree_sitter_go"),
    "rust": _Row("rust", "rust", ".rs", "tree_sitter_rust"),
    "java": _Row("java", "java", ".java", "tree_sitter_java"),
    "c": _Row("c", "c", ".c", "tree_sitter_c"),
    "cpp": _Row("c", "c", ".cc .cpp .cxx .h .hh .hpp .hxx .ino", "tree_sitter_cpp"),
    "csharp": _Row("csharp", "csharp", ".cs", "tree_sitter_c_sharp"),
    "kotlin": _Row("kotlin", "java", ".kt .kts", "tree_sitter_kotlin", "kotlin"),
    "swift": _Row("swift", "swift", ".swift", "tree_sitter_swift", "swift"),
    "ruby": _Row("ruby", "ruby", ".rb .rake", "tree_sitter_ruby", "ruby"),
    "php": _Row("php", "php", ".php .module", "tree_sitter_php", "php"),
    "shell": _Row("shell", "shell", ".sh .bash", "tree_sitter_bash", "sh bash dash ash"),
    "vue": _Row("components", "javascript", ".vue", "tree_sitter_typescript"),
    "svelte": _Row("components", "javascript", ".svelte", "tree_sitter_typescript"),
}

GRAMMAR_WHEELS = tuple(dict.fromkeys(row.wheel for row in _ROWS.values()))

_BY_SUFFIX = {
    spelled: name
    for name, row in _ROWS.items()
    for suffix in row.suffixes.split()
    for spelled in (suffix, suffix.upper())
}
_FAMILY_BY_SUFFIX = {suffix: _ROWS[name].family for suffix, name in _BY_SUFFIX.items()}
PARSED_SUFFIXES = tuple(_BY_SUFFIX)
FAMILIES = tuple(dict.fromkeys(_FAMILY_BY_SUFFIX.values()))
INCLUDE_SUFFIX = ".inc"  # several languages use it
LONGEST_SHEBANG = 256  # bytes

# Source that we do not parse. The area map still applies to it.
_UNPARSED = (
    ".scala .m .mm .dart .ex .exs .erl .hs .ml .clj .lua .pl .r .jl .zig .astro .groovy .fs .ps1 .sql .pyx "
    ".vb .cu .zsh .fish .elm .nim .sol .f90 .pm .ksh "
    ".ipp .inl .tpp .cppm .ixx .razor .cshtml .phtml .erb "
    ".psm1 .gradle .rmd .qml .bat .cmd .vbs .tcl .coffee .cljs .fsx .pas .f .asm .gd .cuh .jsp .inc"
)
UNPARSED_SUFFIXES = (*_UNPARSED.split(), *_UNPARSED.upper().split(), ".Rmd")
_UNPARSED_INTERPRETERS = {
    "perl": ".pl",
    "zsh": ".zsh",
    "ksh": ".ksh",
    "fish": ".fish",
    "lua": ".lua",
    "pwsh": ".ps1",
    "Rscript": ".r",
    "julia": ".jl",
    "groovy": ".groovy",
    "tclsh": ".tcl",
    "elixir": ".exs",
}


@cache
def _load(name: str) -> Language:
    return cast(Language, getattr(import_module(f"{__name__}.{_ROWS[name].module}"), name.upper()))


class _Languages(Mapping[str, Language]):
    def __getitem__(self, name: str) -> Language:
        return _load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_ROWS)

    def __len__(self) -> int:
        return len(_ROWS)


LANGUAGES: Mapping[str, Language] = _Languages()


def name_of(path: str) -> str:
    """Of a file's language; empty if it is not read."""
    return _BY_SUFFIX.get(path[path.rfind(".") :], "")


def family_of(path: str) -> str:
    return _FAMILY_BY_SUFFIX.get(path[path.rfind(".") :], "")


def language_of(path: str) -> Language | None:
    name = _BY_SUFFIX.get(path[path.rfind(".") :])
    return _load(name) if name else None


def hides_its_language(path: str) -> bool:
    """Tells whether only the content of a file can say what language it is in."""
    return path.rfind(".") <= path.rfind("/") or path.endswith(INCLUDE_SUFFIX)


def suffix_of_include(content: bytes) -> str:
    """Gives the suffix of PHP or of C++ if a file is in one of them. Assemblers and `make` have such files too."""
    if b"<?php" in content:
        return ".php"
    return ".h" if re.search(rb"(?m)^#(include|define|pragma)\b|\w\) (const )?\{\r?$", content) else ""


def suffix_of_script(content: bytes) -> str:
    """Gives the suffix of the language that a shebang names, be it read or not. It is empty if there is none."""
    interpreter = _interpreter(content[:LONGEST_SHEBANG])
    for row in _ROWS.values():
        if interpreter in row.interpreters.split():
            return row.suffixes.split()[0]
    return _UNPARSED_INTERPRETERS.get(interpreter, "")


def _interpreter(start: bytes) -> str:
    """Gives the program that a shebang names, directly or through `env`."""
    if not start.startswith(b"#!"):
        return ""
    words = (word.rpartition("/")[2] for word in start[2:].partition(b"\n")[0].decode(errors="replace").split())
    program = next((word for word in words if word != "env" and not re.match(r"-|\w+=", word)), "")
    return program.rstrip("0123456789.")


def without_attachments(content: bytes) -> bytes:
    """Leaves out the pictures of a notebook, whose text would fill an index of words with noise."""
    if content.startswith(b"{") and b'"cell_type"' in content:
        return re.sub(rb'"(?:image|video|audio|application)/[\w.+-]+": *"[^"]*"', b"", content)
    return content


def languages_among(paths: Iterable[str]) -> list[Language]:
    names = set(map(name_of, paths))
    return [_load(name) for name in _ROWS if name in names]


def unseen_imports(tree: Tree, paths: Collection[str]) -> list[str]:
    """A sentence for each language among `paths` whose dependencies cannot be read from its text."""
    sentences = (language.unseen_imports(tree) for language in languages_among(paths))
    return list(dict.fromkeys(filter(None, sentences)))
