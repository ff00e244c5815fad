"""Whether code in one file of a monorepo could call code in another."""

import posixpath
import re

from theseus_guard.repo.snapshot import Snapshot

_TOML_NAME = r"""(?ms)^\[(?:project|tool\.poetry|package)\].*?^name\s*=\s*["']([^"']+)"""
_MANIFESTS = {
    "javascript": ("package.json", r'"name"\s*:\s*"([^"]+)"'),
    "python": ("pyproject.toml", _TOML_NAME),
    "rust": ("Cargo.toml", _TOML_NAME),
    "go": ("go.mod", r"(?m)^module\s+(\S+)"),
}


def _nearest(snapshot: Snapshot, path: str, name: str) -> str:
    while path:
        path = posixpath.dirname(path)
        if posixpath.join(path, name) in snapshot.files:
            return posixpath.join(path, name)
    return ""


def are_shipped_apart(snapshot: Snapshot, path: str, other: str) -> bool:
    """They lie in two named packages, and neither manifest names the other package."""
    if snapshot.family(path) not in _MANIFESTS:
        return False
    file_name, own_name = _MANIFESTS[snapshot.family(path)]
    manifests = {_nearest(snapshot, one, file_name) for one in (path, other)}
    if len(manifests) == 1 or "" in manifests:
        return False
    texts = [snapshot.text(manifest).lower().replace("_", "-") for manifest in manifests]  # as pip and Cargo compare
    names = [re.search(own_name, text) for text in texts]
    return all(
        name and not re.search(rf"(?<![\w@/-]){re.escape(name[1])}(?![\w/-])", others_text)
        for name, others_text in zip(names, reversed(texts), strict=True)
    )
