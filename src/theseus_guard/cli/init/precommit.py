"""Adds our hook to a `.pre-commit-config.yaml`."""

import json
import re
from typing import Any

from theseus_guard import yamlfile
from theseus_guard.cli.init.yaml_edit import with_addition

CONFIG_PATH = ".pre-commit-config.yaml"


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z/][\w./@:+-]*\w", text) else json.dumps(text)


def hook_entry(url: str | None, revision: str | None) -> list[str]:
    """Without a repository to install from, the hook uses the installation on the PATH."""
    if url and revision:
        return [f"- repo: {_scalar(url)}", f"  rev: {json.dumps(revision)}", "  hooks:", "    - id: theseus"]
    options = (
        "name: Theseus Guard",
        "entry: theseus-hook",
        "language: system",
        "always_run: true",
        "pass_filenames: false",
        "verbose: true",
        "stages: [pre-commit, pre-merge-commit, pre-push, manual]",
    )
    return ["- repo: local", "  hooks:", "    - id: theseus", *(f"      {option}" for option in options)]


def _is_ours(hook: object) -> bool:
    if not isinstance(hook, dict):
        return False
    return bool(re.fullmatch(r"theseus(-\w+)?", str(hook.get("id")))) or "theseus-hook" in str(hook.get("entry"))


def _has_our_hook(repos: list[Any]) -> bool:
    lists = (repo.get("hooks") for repo in repos if isinstance(repo, dict))
    return any(_is_ours(hook) for hooks in lists if isinstance(hooks, list) for hook in hooks)


def with_hook(content: bytes, entry: list[str]) -> bytes | None:
    """None if one of our hooks is there already."""
    document = yamlfile.load(content, CONFIG_PATH)
    top = {} if document.data is None else document.data
    if not isinstance(top, dict) or not isinstance(top.get("repos") or [], list):
        document.fail("expected a mapping with a list under 'repos'")
    return None if _has_our_hook(top.get("repos") or []) else with_addition(content, CONFIG_PATH, entry, "repos")
