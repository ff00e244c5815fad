"""Adds our hook to the configuration of pre-commit or prek."""

import json
import re
import sys
import tomllib
from typing import Any

from theseus_guard import yamlfile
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


def _entry(config: Table, url: str | None, revision: str | None) -> tuple[Table, Table]:
    """Gives the fields of our repository and of our hook. Without a URL, the hook runs the installation on the PATH."""
    if not (url and revision):
        return {"repo": "local"}, _LOCAL_HOOK
    hook = {"id": "theseus"}
    if _has_old_default_python(config):
        # pip would refuse to install us with that one, and then no commit could pass.
        hook["language_version"] = f"python3.{sys.version_info.minor}"
    return {"repo": url, "rev": revision}, hook


def _is_ours(hook: object) -> bool:
    if not isinstance(hook, dict):
        return False
    return bool(re.fullmatch(r"theseus(-\w+)?", str(hook.get("id")))) or "theseus-hook" in str(hook.get("entry"))


def _our_repo(config: Table) -> Table | None:
    for repo in config.get("repos") or []:
        hooks = repo.get("hooks") if isinstance(repo, dict) else None
        if isinstance(hooks, list) and any(map(_is_ours, hooks)):
            return dict(repo)
    return None


def _load(content: bytes, path: str) -> Table:
    if path.endswith(".toml"):
        try:
            config = tomllib.loads(content.decode("utf-8-sig"))
        except ValueError as error:
            raise TheseusError(f"{path}: {error}") from error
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
    newline = "\r\n" if b"\r\n" in content else "\n"
    text, config = content.decode(), _load(content, path)
    tables = ["", "[[repos]]", *_toml_fields(repo), "", "[[repos.hooks]]", *_toml_fields(hook), ""]
    ending = "" if text.endswith("\n") else newline
    inline = f"{{ {', '.join(_toml_fields(repo))}, hooks = [{{ {', '.join(_toml_fields(hook))} }}] }}"
    entry, repos = {**repo, "hooks": [hook]}, config.get("repos", [])
    # TOML lets nothing be appended to a list that is written in brackets.
    if opening := re.search(r"""(?m)^[\ufeff \t"']*repos["']?\s*=\s*\[""", text):
        edited, wanted = f"{text[: opening.end()]}{inline},{text[opening.end() :]}", [entry, *repos]
    else:
        edited, wanted = text + ending + newline.join(tables), [*repos, entry]
    if _load(edited.encode(), path) != {**config, "repos": wanted}:
        raise TheseusError(f"{path}: cannot add to it without changing what is there; add to its repos: {inline}")
    return edited.encode()


def with_hook(content: bytes, path: str, url: str | None, revision: str | None) -> bytes | None:
    """Gives the configuration with our hook, or None if it has one of our hooks already."""
    config = _load(content, path)
    if _our_repo(config):
        return None
    repo, hook = _entry(config, url, revision)
    if path.endswith(".toml"):
        return _with_toml_entry(content, path, repo, hook)
    return with_addition(content, path, _yaml_lines(repo, hook), "repos")
