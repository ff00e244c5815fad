"""Adds our hook to a `.pre-commit-config.yaml`. Lines are only inserted, so comments and layout stay as they are."""

import json
import re
from typing import Any

from theseus_guard import yamlfile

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


def _has_our_hook(repos: list[Any]) -> bool:
    hooks = [
        hook for repo in repos if isinstance(repo, dict) for hook in repo.get("hooks") or () if isinstance(hook, dict)
    ]
    return any(re.fullmatch(r"theseus(-\w+)?", str(hook.get("id"))) for hook in hooks)


def with_hook(content: bytes, entry: list[str]) -> bytes | None:
    """None if one of our hooks is there already."""
    document = yamlfile.load(content, CONFIG_PATH)
    top = {} if document.data is None else document.data
    if not isinstance(top, dict) or not isinstance(top.get("repos") or [], list):
        document.fail("expected a mapping with a list under 'repos'")
    repos = top.get("repos") or []
    if _has_our_hook(repos):
        return None
    if any(hasattr(part, "fa") and part.fa.flow_style() for part in (top, repos) if part):
        # There is no line to insert into `[...]`, so here ruamel.yaml writes the file, with its comments.
        top["repos"] = [*repos, *yamlfile.load("\n".join(entry).encode(), CONFIG_PATH).data]
        return yamlfile.dump(top)
    ending = "\r\n" if b"\r\n" in content else "\n"
    lines = content.decode(errors="surrogateescape").removesuffix(ending).split(ending) if content else []
    position, indent = _end_of_repos(top, lines) if "repos" in top else (len(lines), "  ")
    lines[position:position] = ["repos:"] * ("repos" not in top) + [indent + line for line in entry]
    return (ending.join(lines) + ending).encode(errors="surrogateescape")


def _end_of_repos(top: Any, lines: list[str]) -> tuple[int, str]:
    """Where the next item goes, and the indent of its dash. An empty `[]` is taken off its line."""
    start = top.lc.key("repos")[0]
    if not top["repos"]:
        lines[start] = re.sub(r"(?<=:) *(\[ *\]|null|~)", "", lines[start], count=1)
        return start + 1, "  "
    end = min((line for line, *_ in top.lc.data.values() if line > start), default=len(lines))
    while not lines[end - 1].strip() or lines[end - 1].startswith(("#", "...")):
        end -= 1
    dashes = (re.match(r"( *)-", line) for line in lines[start + 1 : end])
    return end, next((dash[1] for dash in dashes if dash), "  ")
