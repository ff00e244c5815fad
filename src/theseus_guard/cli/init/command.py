"""`theseus init`. It adds what is missing and keeps what is there, so it is safe to run twice."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence
from pathlib import Path

from theseus_guard.cli.init.agents import add_agent_flag, agent_advice, agent_steps
from theseus_guard.cli.init.ci import HOSTS, ci_steps
from theseus_guard.cli.init.managers import hook_steps
from theseus_guard.cli.init.pins import pinned_urls, with_pins_moved
from theseus_guard.cli.init.source import Source, installed_from
from theseus_guard.cli.init.step import Step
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
from theseus_guard.tools.first_map.proposal import propose


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="URL", help="git URL of Theseus Guard; default: where this copy came from")
    parser.add_argument("--rev", metavar="REV", help="its tag or commit; moves the pins that an earlier run wrote")
    parser.add_argument("--local", action="store_true", help="let the hook use the installation on the PATH")
    parser.add_argument("--ci", choices=HOSTS, help="the host to write a CI job for; default: that of the remote")
    jobs = parser.add_mutually_exclusive_group()
    jobs.add_argument("--no-workflow", action="store_true", help="leave out the CI job")
    jobs.add_argument("--schedule", action="store_true", help="also write a weekly workflow of measures and stats")
    add_agent_flag(parser)
    add_format(parser)


def _source(git: Git, args: Namespace) -> Source | None:
    """Chooses where new hooks and jobs get Theseus Guard from."""
    if args.repo and not args.rev:
        raise TheseusError("--repo needs --rev, the tag or commit to install")
    if args.rev and not re.fullmatch(r"\w[\w./+-]*", args.rev):
        raise TheseusError(f"--rev takes a tag or a commit, and '{args.rev}' is neither")
    if args.repo:
        return Source(args.repo, args.rev)
    installed = installed_from()
    if not args.rev:
        return installed
    urls = pinned_urls(git) or ([installed.url] if installed else [])
    return Source(urls[0], args.rev) if urls else None


def _has_a_word_on_areas(settings: bytes) -> bool:
    """A map that is empty or commented out is a choice too."""
    return "areas" in top_level(settings, SETTINGS_PATH) or re.search(rb"(?m)^\W*areas\b", settings) is not None


def _map_step(existing: bytes | None, snapshot: Snapshot) -> Step:
    if existing is not None and _has_a_word_on_areas(existing):
        return Step(SETTINGS_PATH, "left as it is")
    proposal = propose(snapshot)
    if not proposal.areas:
        return Step(SETTINGS_PATH, "no source is staged, so no area map is proposed")
    content = with_addition(b"version: 1\n" if existing is None else existing, SETTINGS_PATH, proposal.lines)
    parse_settings(content)
    return Step(
        SETTINGS_PATH,
        f"proposed {counted(proposal.areas, 'area')}; correct them before you commit, as later it takes a reason",
        content,
    )


def _is_left_out(git: Git, path: str) -> bool:
    """Tells whether a sparse checkout leaves a file out. Writing such a file would replace the tracked one."""
    return git.run("ls-files", "-t", "--", path).startswith(b"S") and read_file(git, path) is None


def _has_unstaged_edits(git: Git, path: str, staged: Snapshot) -> bool:
    """Compares the content, since `git status` believes `assume-unchanged`."""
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
    for step in steps:
        if step.is_program:
            file_in(git, step.path).chmod(0o755)
            git.run("update-index", "--chmod=+x", "--", step.path)
    return [
        step._replace(said=f"{step.said}; not staged, as {unstaged[step.path]}") if step.path in unstaged else step
        for step in steps
    ]


def _show(steps: Sequence[Step], to_do: Sequence[str], source: Source | None, args: Namespace) -> None:
    if args.format == "json":
        show_json(
            {"steps": [{"path": step.path, "changed": step.content is not None, "said": step.said} for step in steps]}
        )
    else:
        lines = [inert(f"{step.path}: {step.said}") for step in steps]
        if any(step.content is not None for step in steps):
            lines.append(f"Next: {', and '.join([*to_do, 'commit'])}.")
        show("\n".join([*lines, *agent_advice(args.agent, source)]))


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        git = workspace.git
        source = _source(git, args)
        settings = read_file(git, SETTINGS_PATH)
        snapshot = workspace.snapshot()
        if settings is not None and not args.config:
            snapshot = Snapshot(workspace.store, None, snapshot.files, parse_settings(settings))
        # Everything is worked out before anything is written, so bad input leaves no half-done setup.
        hooks = hook_steps(git, snapshot.files, source, args.local)
        steps = [_map_step(settings, snapshot), *hooks.steps]
        if not args.no_workflow:
            steps += ci_steps(git, args.ci, source, snapshot.settings.acceptance == "approved", args.schedule)
        if args.rev:
            steps = with_pins_moved(git, steps, args.repo, args.rev)
        for_agents = [Step(*step) for step in agent_steps(git, args.agent)]
        private = [step.path for step in for_agents if git.ask("check-ignore", "--", step.path)]
        steps += for_agents
        sparse = "left alone, as the sparse checkout leaves it out"
        steps = [Step(step.path, sparse) if _is_left_out(git, step.path) else step for step in steps]
        ledger = _ledger_step(workspace, snapshot)
        steps = _carry_out(steps, git, snapshot, private)
        steps.insert(1, ledger)
    _show(steps, hooks.to_do, source, args)
    return CLEAN


COMMANDS = {"init": Command(_add_arguments, _run)}
