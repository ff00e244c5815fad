"""`theseus init`. It adds what is missing and changes nothing that is there, so it is safe to run twice."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from theseus_guard.area_map import InferredMap
from theseus_guard.cli.init import precommit
from theseus_guard.cli.init.agents import add_agent_flag, agent_advice, agent_steps
from theseus_guard.cli.init.ci import HOSTS, Step, ci_step
from theseus_guard.cli.init.yaml_edit import top_level, with_addition
from theseus_guard.cli.ledger import bless
from theseus_guard.console.command import CLEAN, Command, add_format, open_workspace, show, show_json
from theseus_guard.console.worktree import file_in, path_in, read_file, write_and_stage
from theseus_guard.ledger.entries import LEDGER_FOLDER, MARKER_PATH
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import counted, inert
from theseus_guard.repo.git import Git
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.settings import SETTINGS_PATH, parse_settings


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="URL", help="git URL of Theseus Guard; default: where this copy came from")
    parser.add_argument("--rev", metavar="REV", help="its tag or commit, for the hook and the workflow")
    parser.add_argument("--local", action="store_true", help="let the hook use the installation on the PATH")
    parser.add_argument("--ci", choices=HOSTS, help="the host to write a CI job for; default: that of the remote")
    parser.add_argument("--no-workflow", action="store_true", help="leave out the CI job")
    add_agent_flag(parser)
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


def _has_a_word_on_areas(settings: bytes) -> bool:
    """A map that is empty or commented out is a choice too."""
    return "areas" in top_level(settings, SETTINGS_PATH) or re.search(rb"(?m)^\W*areas\b", settings) is not None


def _map_step(existing: bytes | None, snapshot: Snapshot) -> Step:
    if existing is not None and _has_a_word_on_areas(existing):
        return Step(SETTINGS_PATH, "left as it is")
    proposal = InferredMap(
        [
            path
            for path in snapshot.files
            if snapshot.in_scope(path) and (not snapshot.is_parsed(path) or snapshot.is_source(path))
        ]
    ).proposal()
    if not proposal:
        return Step(SETTINGS_PATH, "no source is staged, so no area map is proposed")

    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()

    lines = ["areas:  # ordered; the first match wins"]
    for name, paths in proposal.items():
        lines += [f"  - name: {quoted(name)}", f"    paths: {quoted(paths)}"]
    content = with_addition(b"version: 1\n" if existing is None else existing, SETTINGS_PATH, lines)
    parse_settings(content)
    return Step(
        SETTINGS_PATH,
        f"proposed {counted(len(proposal), 'area')}; correct them before you commit, as later it takes a reason",
        content,
    )


def _hook_steps(git: Git, url: str | None, revision: str | None) -> list[Step]:
    """A new `.pre-commit-config.yaml` beside another configuration would never be read, or would hide that one."""
    paths = [path for path in precommit.CONFIG_PATHS if read_file(git, path) is not None]
    added = f"added the hook from {url}" if url else "added a local hook, which needs `theseus-hook` on the PATH"
    steps = []
    for path in paths or [precommit.CONFIG_PATH]:
        content = precommit.with_hook(read_file(git, path) or b"", path, url, revision)
        steps.append(Step(path, added if content else "has the hook already", content))
    return steps


def _is_left_out(git: Git, path: str) -> bool:
    """By a sparse checkout. Writing such a file would replace the tracked one."""
    return git.run("ls-files", "-t", "--", path).startswith(b"S") and read_file(git, path) is None


def _has_unstaged_edits(git: Git, path: str, staged: Snapshot) -> bool:
    """By content, since `git status` believes `assume-unchanged`."""
    real_path = path_in(git.root, str(file_in(git, path)))
    on_disk = None if read_file(git, path) is None else git.ask("hash-object", "--", real_path)
    return on_disk != staged.files.get(real_path)


def _ledger_step(workspace: Workspace, snapshot: Snapshot) -> Step:
    git = workspace.git
    if MARKER_PATH in snapshot.files:
        return Step(LEDGER_FOLDER, "left as it is")
    if read_file(git, MARKER_PATH) is not None:
        git.stage(file.relative_to(git.root).as_posix() for file in Path(git.root, LEDGER_FOLDER).rglob("*.yaml"))
        return Step(LEDGER_FOLDER, "staged what an earlier run wrote", b"")
    written = bless(workspace, snapshot, None).written
    return Step(LEDGER_FOLDER, f"blessed {counted(len(written), 'duplicate group')}", b"")


def _carry_out(steps: Sequence[Step], git: Git, staged: Snapshot, private: Collection[str]) -> list[Step]:
    files = {step.path: step.content for step in steps if step.content is not None}
    unstaged = {path: "it holds unstaged edits of yours" for path in files if _has_unstaged_edits(git, path, staged)}
    unstaged |= {path: "git ignores it" for path in files if path in private}
    if files:
        write_and_stage(git, files, unstaged)
    return [
        step._replace(said=f"{step.said}; not staged, as {unstaged[step.path]}") if step.path in unstaged else step
        for step in steps
    ]


def _show(steps: Sequence[Step], args: Namespace) -> None:
    if args.format == "json":
        show_json(
            {"steps": [{"path": step.path, "changed": step.content is not None, "said": step.said} for step in steps]}
        )
    else:
        has_changed = any(step.content is not None for step in steps)
        runner = "pre-commit" if any(step.path == precommit.CONFIG_PATH for step in steps) else "prek"
        closing = [f"Next: run `{runner} install`, and commit."] if has_changed else []
        show("\n".join([*(inert(f"{step.path}: {step.said}") for step in steps), *closing, *agent_advice(args.agent)]))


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
        steps = [_map_step(settings, snapshot), *_hook_steps(git, None if args.local else url, revision)]
        if not args.no_workflow:
            steps.append(ci_step(git, args.ci, url, revision, snapshot.settings.acceptance == "approved"))
        for_agents = [Step(*step) for step in agent_steps(git, args.agent)]
        private = [step.path for step in for_agents if git.ask("check-ignore", "--", step.path)]
        steps += for_agents
        sparse = "left alone, as the sparse checkout leaves it out"
        steps = [Step(step.path, sparse) if _is_left_out(git, step.path) else step for step in steps]
        ledger = _ledger_step(workspace, snapshot)
        steps = _carry_out(steps, git, snapshot, private)
        steps.insert(1, ledger)
    _show(steps, args)
    return CLEAN


COMMANDS = {"init": Command(_add_arguments, _run)}
