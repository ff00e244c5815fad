"""`theseus check`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from threading import Thread

from theseus_guard import gate
from theseus_guard.console.command import (
    BLOCKED,
    CLEAN,
    Command,
    add_format,
    add_range,
    changes_for,
    open_workspace,
    program,
    show,
    use_colour,
)
from theseus_guard.model import Finding, TheseusError
from theseus_guard.output.findings import CommandFor
from theseus_guard.output.outputs import FORMATS, Reader
from theseus_guard.output.plain import command_line, counted, inert
from theseus_guard.repo.disk import unstaged_paths
from theseus_guard.repo.git import Git
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import CHECKS
from theseus_guard.rules.unread import unread_files, unread_line

# A coding agent sets one of these in its shell.
_AGENT_VARIABLES = ("AI_AGENT", "CLAUDECODE", "CODEX_THREAD_ID", "COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI")


def _add_arguments(parser: ArgumentParser) -> None:
    add_range(parser)
    parser.add_argument("--all", action="store_true", help="judge the whole index against the ledger and the locks")
    parser.add_argument("--only", action="append", choices=CHECKS, default=[], help="run this check; may be repeated")
    parser.add_argument("--questions", action="store_true", help="also give what a coding agent would be asked")
    add_format(parser, list(FORMATS))


def findings_for(workspace: Workspace, args: Namespace, only: Sequence[str] = ()) -> list[Finding]:
    if not args.all:
        return gate.judge(changes_for(workspace, args), only)
    if args.base or args.head or getattr(args, "worktree", False):
        raise TheseusError("--all judges the index, so it does not go with --base, --head or --worktree")
    return gate.judge_all(workspace, only)


def commands_for(args: Namespace) -> CommandFor:
    """Commands that repeat the range and settings of this run, so that they meet the same findings."""
    flags = [
        part
        for flag in ("base", "head", "config")
        if getattr(args, flag)
        for part in (f"--{flag}", getattr(args, flag))
    ]
    switches = [f"--{switch}" for switch in ("all", "worktree") if getattr(args, switch, False)]
    tail = command_line([*flags, *switches])
    theseus = cache(program)  # most runs print no command
    is_agent = any(map(os.environ.get, _AGENT_VARIABLES))

    def command(verb: str, finding: str) -> str:
        if is_agent and verb == "accept":
            return ""  # an agent runs what it is shown
        return f"{theseus()} {verb} {finding} {tail}".rstrip()

    return command


def reader_of(args: Namespace) -> Reader:
    return Reader(commands_for(args), use_colour(), bool(args.base), getattr(args, "questions", False))


def show_findings(findings: Sequence[Finding], args: Namespace) -> int:
    show(FORMATS[args.format].findings(findings, reader_of(args)))
    has_copies = any(finding.rule == "duplicate" and finding.level == "block" for finding in findings)
    if args.format == "text" and args.all and has_copies:
        show(f"To record the copies that exist today: {program()} bless")
    return BLOCKED if gate.blocks(findings) else CLEAN


def _unstaged_meanwhile(git: Git) -> Callable[[], list[str]]:
    """Git must look at every file on disk for these, which it can do while the change is judged."""
    found: list[list[str]] = []

    def look() -> None:
        with suppress(TheseusError):  # it is asked again below, and fails there
            found.append(unstaged_paths(git))

    thread = Thread(target=look, daemon=True)
    thread.start()

    def result() -> list[str]:
        thread.join()
        return found[0] if found else unstaged_paths(git)

    return result


def _unstaged_notice(head: Snapshot, unstaged: Sequence[str]) -> str:
    paths = [path for path in unstaged if head.scope.kind(path) == "source" or path.startswith(".theseus/")]
    if not paths:
        return ""
    named = paths[0] if len(paths) == 1 else f"{paths[0]} and {counted(len(paths) - 1, 'more file')}"
    return f"Not read: unstaged edits in {inert(named)}. To judge the files on disk: {program()} check --worktree"


def _run(args: Namespace) -> int:
    if args.questions and args.format not in ("text", "json"):
        raise TheseusError("--questions goes with --format text or json; a code host is never shown questions")
    with open_workspace(args) as workspace:
        if args.all:
            return show_findings(findings_for(workspace, args, args.only), args)
        unstaged = None if args.base or args.worktree else _unstaged_meanwhile(workspace.git)
        changes = changes_for(workspace, args)
        findings = gate.judge(changes, args.only, questions=args.questions)
        head = changes[0].head
        notices = [unread_line(unread_files(head, set.intersection(*(change.paths for change in changes))))]
        if unstaged:
            notices.append(_unstaged_notice(head, unstaged()))
    verdict = show_findings(findings, args)
    for notice in filter(None, notices):
        if args.format == "text":
            show(notice)
        else:
            print(notice, file=sys.stderr)
    return verdict


COMMANDS = {"check": Command(_add_arguments, _run)}
