"""`theseus init`. It adds what is missing and changes nothing that is there, so it is safe to run twice."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

from theseus_guard.areas import InferredMap
from theseus_guard.cli.command import CLEAN, Command, add_format, open_workspace, show, show_json
from theseus_guard.cli.ledger import bless
from theseus_guard.cli.worktree import read_file, write_file
from theseus_guard.formats import precommit
from theseus_guard.formats.plain import counted, inert
from theseus_guard.formats.workflow import workflow_text
from theseus_guard.ledger import LEDGER_FOLDER, MARKER_PATH
from theseus_guard.model import TheseusError
from theseus_guard.repo.git import Git
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.settings import SETTINGS_PATH, parse_settings

WORKFLOW_PATH = ".github/workflows/theseus.yml"
_UNKNOWN_ACTION = "OWNER/theseus-guard@REF"


class _Step(NamedTuple):
    path: str
    said: str
    content: bytes | None = None  # None leaves the file alone


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="URL", help="git URL of Theseus Guard; default: where this copy came from")
    parser.add_argument("--rev", metavar="REV", help="its tag or commit, for the hook and the workflow")
    parser.add_argument("--local", action="store_true", help="let the hook use the installation on the PATH")
    parser.add_argument("--no-workflow", action="store_true", help="leave out the GitHub workflow")
    add_format(parser)


def _installed_from() -> tuple[str | None, str | None]:
    """The git URL and commit that pip recorded, or those of the checkout that it was given."""
    record = json.loads(distribution("theseus-guard").read_text("direct_url.json") or "{}")
    if "vcs_info" in record:
        return record["url"], record["vcs_info"]["commit_id"]
    with suppress(TheseusError):
        git = Git(url2pathname(urlparse(record["url"]).path)) if "dir_info" in record else None
        if git and Path(git.root, ".pre-commit-hooks.yaml").exists():
            origin = git.ask("config", "remote.origin.url")
            # A token in the URL must not be copied into a committed file.
            return re.sub(r"(?<=https://)[^/@]*@", "", origin) if origin else git.root, git.find_commit("HEAD")
    return None, None


def _map_step(existing: bytes | None, snapshot: Snapshot) -> _Step:
    if existing is not None and (parse_settings(existing).areas or re.search(rb"(?m)^\W*areas\b|^\s*\{", existing)):
        return _Step(SETTINGS_PATH, "left as it is")
    proposal = InferredMap(
        [
            path
            for path in snapshot.files
            if snapshot.in_scope(path) and (not snapshot.is_parsed(path) or snapshot.is_source(path))
        ]
    ).proposal()
    if not proposal:
        return _Step(SETTINGS_PATH, "no source is staged, so no area map is proposed")

    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    rows = [f"  - name: {quoted(name)}\n    paths: {quoted(paths)}\n" for name, paths in proposal.items()]
    before = b"version: 1\n" if existing is None else existing + b"\n" * (not existing.endswith(b"\n"))
    added = "".join(["areas:  # ordered; the first match wins\n", *rows]).encode(errors="backslashreplace")
    content = before + (added.replace(b"\n", b"\r\n") if b"\r\n" in before else added)
    parse_settings(content)
    return _Step(
        SETTINGS_PATH,
        f"proposed {counted(len(proposal), 'area')}; correct them before you commit, as later it takes a reason",
        content,
    )


def _hook_step(existing: bytes | None, url: str | None, revision: str | None) -> _Step:
    content = precommit.with_hook(existing or b"", precommit.hook_entry(url, revision))
    added = (
        f"added the hook from {url}"
        if url and revision
        else "added a local hook, which needs `theseus-hook` on the PATH"
    )
    return _Step(precommit.CONFIG_PATH, added if content else "has the hook already", content)


def _workflow_step(existing: bytes | None, git: Git, url: str | None, revision: str | None) -> _Step:
    if existing is not None:
        return _Step(WORKFLOW_PATH, "left as it is")
    hosted = re.fullmatch(r"(?:https://|ssh://git@|git@)[^/:]+[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?", url or "")
    action = f"{hosted[1]}@{revision}" if hosted and revision else _UNKNOWN_ACTION
    remote_head = git.ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
    usual = next(filter(git.find_commit, ("main", "master")), None)
    branch = remote_head.removeprefix("origin/") or usual or git.ask("branch", "--show-current") or "main"
    said = f"written; replace {action} with where the Action is hosted" if action == _UNKNOWN_ACTION else "written"
    return _Step(WORKFLOW_PATH, said, workflow_text(action, branch).encode())


def _carry_out(step: _Step, git: Git, has_unstaged_edits: Callable[[str], bool]) -> _Step:
    if step.content is None:
        return step
    is_mixed = has_unstaged_edits(step.path)
    write_file(git, step.path, step.content)
    if is_mixed:
        return step._replace(said=f"{step.said}; not staged, as it holds unstaged edits of yours")
    git.stage([step.path])
    return step


def _run(args: Namespace) -> int:
    if bool(args.repo) != bool(args.rev):
        raise TheseusError("--repo and --rev go together")
    url, revision = (args.repo, args.rev) if args.repo else _installed_from()
    with open_workspace(args) as workspace:
        git = workspace.git
        settings = read_file(git, SETTINGS_PATH)
        snapshot = workspace.snapshot()
        if settings is not None and not args.config:
            snapshot = Snapshot(workspace.store, None, snapshot.files, parse_settings(settings))
        # Everything is worked out before anything is written, so bad input leaves no half-done setup.
        steps = [
            _map_step(settings, snapshot),
            _hook_step(read_file(git, precommit.CONFIG_PATH), None if args.local else url, revision),
        ]
        steps += [] if args.no_workflow else [_workflow_step(read_file(git, WORKFLOW_PATH), git, url, revision)]
        is_blessed = read_file(git, MARKER_PATH) is not None
        said = (
            "left as it is"
            if is_blessed
            else f"blessed {counted(len(bless(workspace, snapshot, None).written), 'duplicate group')}"
        )
        steps = [
            _carry_out(step, git, lambda path: bool(git.run("ls-files", "--modified", "--others", "--", path)))
            for step in steps
        ]
        steps.insert(1, _Step(LEDGER_FOLDER, said, None if is_blessed else b""))
    if args.format == "json":
        show_json(
            {"steps": [{"path": step.path, "changed": step.content is not None, "said": step.said} for step in steps]}
        )
    else:
        closing = ["Next: run `pre-commit install`, and commit."] * any(step.content is not None for step in steps)
        show("\n".join([*(inert(f"{step.path}: {step.said}") for step in steps), *closing]))
    return CLEAN


COMMANDS = {"init": Command(_add_arguments, _run)}
