"""The folders that a project's manifest puts on `sys.path`."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from theseus_guard.source.manifests import read_toml, strings_in

# The settings of setuptools, Hatch, Poetry, PDM, uv, maturin, pytest, mypy and Pyright that name such folders.
_ROOT_KEYS = frozenset(
    "dev-mode-dirs sources where package-dir package_dir from module-root python-source pythonpath mypy_path "
    "extraPaths".split()
)

_Setting = tuple[str, object]


def _toml_settings(value: object) -> Iterator[_Setting]:
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _toml_settings(inner)


def _ini_settings(text: str) -> Iterator[_Setting]:
    import configparser

    parser = configparser.RawConfigParser(strict=False)
    with suppress(configparser.Error):
        parser.read_string(text)
    for section in parser.values():
        for key, value in section.items():
            pairs = re.findall(r"([\w.]*)[ \t]*=[ \t]*([\w./-]+)", str(value))
            yield key, dict(pairs) or str(value)


def _script_settings(text: str) -> Iterator[_Setting]:
    """Yields the keyword arguments and the variables whose values are literals. The script is never run."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):  # of odd escapes in its strings
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    for node in ast.walk(module):
        with suppress(ValueError, TypeError):
            if isinstance(node, ast.keyword) and node.arg:
                yield node.arg, ast.literal_eval(node.value)
            elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                yield node.targets[0].id, ast.literal_eval(node.value)


def _roots_in(value: object) -> Iterator[str]:
    if not isinstance(value, dict):
        for text in strings_in(value):
            yield from re.findall(r"[\w.][\w./-]*", text)
        return
    for package, folder in value.items():
        if not isinstance(package, str) or not isinstance(folder, str):
            continue
        if not package or not folder:  # `{"" = "lib"}`, which Hatch writes the other way round
            yield package or folder
        elif folder.endswith(f"/{package}"):  # `{"shop" = "lib/shop"}`
            yield posixpath.dirname(folder)


def declared_roots(file_name: str, text: str) -> list[str]:
    """The roots are relative to the manifest. A word that names no folder does no harm."""
    if file_name.endswith(".toml"):
        settings = _toml_settings(read_toml(text))
    elif file_name.endswith(".cfg"):
        settings = _ini_settings(text)
    else:
        settings = _script_settings(text)
    roots: set[str] = set()
    for key, value in settings:
        if key in _ROOT_KEYS:
            roots.update(_roots_in(value))
        elif key == "packages" and isinstance(value, list):  # Hatch's `packages = ["lib/shop"]`
            roots.update(posixpath.dirname(folder.rstrip("/")) for folder in value if isinstance(folder, str))
    return sorted(root for root in roots if root)
