"""Joins the hook manager that a project has: husky, a folder of hooks, lefthook, or else pre-commit."""

import json
import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from theseus_guard.cli.init import precommit
from theseus_guard.cli.init.source import Source
from theseus_guard.cli.init.step import Step
from theseus_guard.cli.init.toml_edit import load_toml, with_tables
from theseus_guard.cli.init.yaml_edit import top_level, with_addition
from theseus_guard.console.worktree import path_in, read_file
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git, decode, encode

_ENTRY = "theseus-hook"
_LEFTHOOK_PATHS = [
    f"{name}.{suffix}"
    for suffix in ("yml", "yaml", "toml", "json")
    for name in ("lefthook", ".lefthook", ".config/lefthook")
]
_SHELL = re.compile(r"#!.*\b(?:ba|da|k|z)?sh\b")
# Comments, settings of the shell, and the line with which husky began a hook before version 9.
_PREAMBLE = re.compile(r"(?:(?:#.*|set .*|\. .*husky\.sh.*|\s*)(?:\n|\Z))*")
_LEAVES_EARLY = re.compile(r"\b(?:exit|exec|return)\b")
_RUNS_PRE_COMMIT = re.compile(r"\b(?:pre[-_]commit|prek) +(?:run|hook-impl)\b")


class Hooks(NamedTuple):
    steps: list[Step]
    to_do: list[str]  # what starts each manager in this clone


def _install_hint(source: Source | None) -> str:
    """Every teammate needs the program, and this is what one who lacks it is told."""
    if source and source.is_hosted and re.fullmatch(r"[\w.+:/@~%-]+", source.for_pip):
        return f"Theseus Guard is not installed. Run: uv tool install {source.for_pip} (or pipx install)"
    return f"Theseus Guard is not installed: {_ENTRY} must be on the PATH"


def _command(source: Source | None) -> list[str]:
    missing = f"command -v {_ENTRY} > /dev/null || {{ echo '{_install_hint(source)}' >&2; exit 1; }}"
    return [missing, f"{_ENTRY} || exit"]


def with_command(content: bytes, path: str, source: Source | None) -> bytes:
    """Adds our command to a hook's script, at a place where it always runs and hides no failure of the others."""
    text = decode(content)
    if text.startswith("#!") and not _SHELL.match(text):
        raise TheseusError(f"{path} is not a shell script; make it run {_ENTRY}, and then run `init` again")
    lines = "".join(f"{line}\n" for line in _command(source))
    # Only husky stops at the first command that fails. The end is the best place, as formatters have run by then.
    if ".husky/" in path and not _LEAVES_EARLY.search(text):
        position = len(text)
    else:
        preamble = _PREAMBLE.match(text)
        position = preamble.end() if preamble else 0
    before = text[:position]
    if before and not before.endswith("\n"):
        before += "\n"
    return encode(before + lines + text[position:])


def with_lefthook_command(content: bytes, path: str, source: Source | None) -> bytes:
    command = {"run": "; ".join(_command(source))}
    if path.endswith(".toml"):
        wanted = load_toml(content, path)
        wanted.setdefault("pre-commit", {}).setdefault("commands", {})["theseus"] = command
        lines = ["[pre-commit.commands.theseus]", f"run = {json.dumps(command['run'])}"]
        return with_tables(content, path, lines, wanted)
    return with_addition(
        content, path, ["theseus:", f"  run: {json.dumps(command['run'])}"], ("pre-commit", "commands")
    )


def _hooks_folder(git: Git) -> str | None:
    """Gives `core.hooksPath` from the root of the repository. Husky points it at a folder of its own inside ours."""
    folder = git.ask("config", "--type=path", "core.hooksPath")
    if not folder:
        return None
    relative = path_in(git.root, posixpath.join(git.root, folder))
    return re.sub(r"(\.husky)/_$", r"\1", relative)


def _script_path(git: Git, staged: Collection[str]) -> str | None:
    """Finds the team's own pre-commit script. In a fresh clone, only its files show that a project has husky."""
    folder = _hooks_folder(git)
    if folder and (folder.endswith(".husky") or any(path.startswith(f"{folder}/") for path in staged)):
        return f"{folder}/pre-commit"
    if any(path.startswith(".husky/") for path in staged):
        return ".husky/pre-commit"
    # A package in a subfolder names its hooks from the root, as in `cd .. && husky web/.husky`. A template does not.
    for package in sorted({path.partition("/.husky/")[0] for path in staged if "/.husky/" in path}):
        if f"{package}/.husky" in decode(read_file(git, f"{package}/package.json") or b""):
            return f"{package}/.husky/pre-commit"
    return None


def _script_step(path: str, existing: bytes | None, source: Source | None) -> Step:
    if re.search(rf"(?m)^[^#]*{_ENTRY}", decode(existing or b"")):
        return Step(path, "has the hook already")
    content = with_command(b"#!/bin/sh\n" if existing is None else existing, path, source)
    return Step(path, f"added `{_ENTRY}`, which each of you needs on the PATH", content, is_program=existing is None)


def _lefthook_step(path: str, existing: bytes, source: Source | None) -> Step:
    config = load_toml(existing, path) if path.endswith(".toml") else top_level(existing, path)
    if _ENTRY in str(config):
        return Step(path, "has the hook already")
    content = with_lefthook_command(existing, path, source)
    return Step(path, f"added `{_ENTRY}`, which each of you needs on the PATH", content)


def _pre_commit_step(path: str, existing: bytes, source: Source | None) -> Step:
    content = precommit.with_hook(existing, path, source)
    if content is None:
        return Step(path, "has the hook already")
    if source is None:
        return Step(path, f"added a local hook, which needs `{_ENTRY}` on the PATH", content)
    return Step(path, f"added the hook from {source.url}", content)


def _existing(git: Git, paths: Collection[str]) -> dict[str, bytes]:
    contents = {path: read_file(git, path) for path in paths}
    return {path: content for path, content in contents.items() if content is not None}


def hook_steps(git: Git, staged: Collection[str], source: Source | None, is_local: bool) -> Hooks:
    """Adds the hook to each manager that is there. Only a project that has none gets a new pre-commit configuration."""
    steps, to_do = [], []
    configs = _existing(git, precommit.CONFIG_PATHS)
    script = _script_path(git, staged)
    if script:
        existing = read_file(git, script)
        if not (configs and _RUNS_PRE_COMMIT.search(decode(existing or b""))):
            steps.append(_script_step(script, existing, source))
        if _hooks_folder(git) is None:
            to_do.append("install the project's packages, which sets husky up")
    for path, content in list(_existing(git, _LEFTHOOK_PATHS).items())[:1]:
        steps.append(_lefthook_step(path, content, source))
        to_do.append("run `lefthook install`")
    has_other_manager = bool(script or steps)
    if not has_other_manager:
        configs = configs or {precommit.CONFIG_PATH: b""}
        runner = "pre-commit" if precommit.CONFIG_PATH in configs else "prek"
        # Both runners refuse to install while git looks for hooks elsewhere.
        elsewhere = f"make the pre-commit script in your `core.hooksPath` call `{runner} run`"
        to_do.append(f"run `{runner} install`" if _hooks_folder(git) is None else elsewhere)
    steps += [_pre_commit_step(path, content, None if is_local else source) for path, content in configs.items()]
    return Hooks(steps, to_do)
