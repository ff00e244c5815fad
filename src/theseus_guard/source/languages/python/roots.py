"""The folders that a project's manifest puts on `sys.path`."""

import re

# Of setuptools, Hatch, Poetry, PDM, uv, maturin, pytest, mypy and Pyright. The text is searched, as it may be
# TOML, INI or Python.
_KEYS = r"dev-mode-dirs|sources|where|package[-_]dir|from|module-root|python-source|pythonpath|mypy_path|extraPaths"
_BRACKETED = r"\[[^\]]*\]|\{[^}]*\}"
_QUOTED = r""""[^"\n]*"|'[^'\n]*'"""
_INI_LINES = r".*(?:\n[ \t]+\S.*)*"


def declared_roots(manifest: str) -> list[str]:
    """Relative to the manifest. A word that names no folder does no harm."""
    code = re.sub(r"(?m)^\s*#.*", "", manifest)
    values = re.findall(rf"(?<![\w-])(?:{_KEYS})[ \t]*=[ \t]*({_BRACKETED}|{_QUOTED}|{_INI_LINES})", code)
    # `{"shop" = "lib/shop"}` places one package, so the root is the folder above.
    roots = {root for value in values for _, root in re.findall(r"""(\w+)["']?\s*[=:]\s*["']?([\w./-]+)/\1\b""", value)}
    values = [re.sub(r"""\w+["']?\s*(=|:\s)\s*["']?[\w./-]+""", "", value) for value in values]
    roots.update(word for value in values for word in re.findall(r"[\w.][\w./-]*", value))
    # Hatch's `packages = ["lib/shop"]`.
    listed = " ".join(re.findall(r"(?m)^packages\s*=\s*(\[[^\]{]*\])", code))
    return sorted(roots.union(re.findall(r"([\w./-]+)/\w+/?[\"']", listed)))
