"""Adds our hook to the configuration of pre-commit or prek."""

import json
import re
import sys
from contextlib import suppress
from typing import Any, cast

from theseus_guard import yamlfile
from theseus_guard.cli.init.source import Source
from theseus_guard.cli.init.toml_edit import checked, load_toml, with_tables
from theseus_guard.cli.init.yaml_edit import scalar, with_addition
from theseus_guard.model import TheseusError

CONFIG_PATH = ".pre-commit-config.yaml"
# prek reads only the first of these that exists. pre-commit reads the second.
CONFIG_PATHS = ("prek.toml", CONFIG_PATH, ".pre-commit-config.yml")
_OLDEST_PYTHON = (3, 11)
_LOCAL_HOOK = {
    "id": "theseus",
    "name": "Theseus Guard",
    "entry": "theseus-hook",
    "language": "system",
    "always_run": True,
    "pass_filenames": False,
    "verbose": True,
    "stages": ["pre-commit", "pre-merge-commit", "pre-push", "manual"],
}

Table = dict[str, Any]


def _has_old_default_python(config: Table) -> bool:
    defaults = config.get("default_language_version")
    wanted = str(defaults.get("python", "")) if isinstance(defaults, dict) else ""
    version = re.search(r"(\d)\.(\d+)", wanted)
    return version is not None and (int(version[1]), int(version[2])) < _OLDEST_PYTHON


def _entry(config: Table, source: Source | None) -> tuple[Table, Table]:
    """Gives the fields of our repository and of our hook. With no source, the hook runs the program on the PATH."""
    if source is None:
        return {"repo": "local"}, _LOCAL_HOOK
    hook = {"id": "theseus"}
    if _has_old_default_python(config):
        # pip would refuse to install us with that one, and then no commit could pass.
        hook["language_version"] = f"python3.{sys.version_info.minor}"
    return {"repo": source.url, "rev": source.revision}, hook


def _is_ours(hook: object) -> bool:
    if not isinstance(hook, dict):
        return False
    return bool(re.fullmatch(r"theseus(-\w+)?", str(hook.get("id")))) or "theseus-hook" in str(hook.get("entry"))


def _our_repo(config: Table) -> Table | None:
    for repo in config.get("repos") or []:
        hooks = repo.get("hooks") if isinstance(repo, dict) else None
        if isinstance(hooks, list) and any(map(_is_ours, hooks)):
            return cast(Table, repo)
    return None


def _load(content: bytes, path: str) -> Table:
    if path.endswith(".toml"):
        config = load_toml(content, path)
    else:
        data: Any = yamlfile.load(content, path).data
        config = {} if data is None else data
    if not isinstance(config, dict) or not isinstance(config.get("repos") or [], list):
        raise TheseusError(f"{path}: expected a mapping with a list under 'repos'")
    return config


def _yaml_lines(repo: Table, hook: Table) -> list[str]:
    lines = [f"- repo: {scalar(repo['repo'])}"]
    if "rev" in repo:
        lines.append(f"  rev: {json.dumps(repo['rev'])}")
    first, *others = (f"{key}: {_yaml_value(value)}" for key, value in hook.items())
    return [*lines, "  hooks:", f"    - {first}", *(f"      {other}" for other in others)]


def _yaml_value(value: object) -> str:
    """Spells one of our own values, none of which needs quotes."""
    return json.dumps(value).replace('"', "")


def _toml_fields(table: Table) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]


def _with_toml_entry(content: bytes, path: str, repo: Table, hook: Table) -> bytes:
    text, config = content.decode(), _load(content, path)
    entry, repos = {**repo, "hooks": [hook]}, config.get("repos", [])
    opening = re.search(r"""(?m)^[\ufeff \t"']*repos["']?\s*=\s*\[""", text)
    if opening is None:
        tables = ["[[repos]]", *_toml_fields(repo), "", "[[repos.hooks]]", *_toml_fields(hook)]
        return with_tables(content, path, tables, {**config, "repos": [*repos, entry]})
    # TOML lets no table be appended to a list that is written in brackets.
    inline = f"{{ {', '.join(_toml_fields(repo))}, hooks = [{{ {', '.join(_toml_fields(hook))} }}] }}"
    edited = f"{text[: opening.end()]}{inline},{text[opening.end() :]}"
    return checked(edited.encode(), path, {**config, "repos": [entry, *repos]}, inline)


def with_hook(content: bytes, path: str, source: Source | None) -> bytes | None:
    """Gives the configuration with our hook, or None if it has one of our hooks already."""
    config = _load(content, path)
    if _our_repo(config):
        return None
    repo, hook = _entry(config, source)
    if path.endswith(".toml"):
        return _with_toml_entry(content, path, repo, hook)
    return with_addition(content, path, _yaml_lines(repo, hook), ["repos"])


def pinned_url(content: bytes, path: str) -> str | None:
    """Gives the repository that our hook is installed from. A local hook has none."""
    repo = _our_repo(_load(content, path))
    return str(repo.get("repo")) if repo and "rev" in repo else None


def _with_field(content: bytes, path: str, key: str, value: str) -> bytes:
    """Tries each place where `key` is set, until the file reads as before but for that field of our repository."""
    wanted = _load(content, path)
    repo = _our_repo(wanted)
    if repo is None or repo[key] == value:
        return content
    repo[key] = value
    text = content.decode()
    # `pre-commit autoupdate --freeze` leaves a comment that names the old version.
    field = rf"""(\b{key}["']?\s*[:=]\s*)(?:"[^"]*"|'[^']*'|[^\s,}}]+)(?: +# frozen: \S+)?"""
    for found in re.finditer(field, text):
        edited = f"{text[: found.end(1)]}{json.dumps(value)}{text[found.end() :]}".encode()
        with suppress(TheseusError):
            if _load(edited, path) == wanted:
                return edited
    raise TheseusError(f"{path}: cannot move the pin without changing something else; set its {key} to {value} by hand")


def with_pin(content: bytes, path: str, url: str | None, revision: str) -> bytes:
    if pinned_url(content, path) is None:
        return content
    if url:
        content = _with_field(content, path, "repo", url)
    return _with_field(content, path, "rev", revision)
