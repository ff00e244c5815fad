"""`theseus accept`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from theseus_guard import gate
from theseus_guard.cli.check import findings_for
from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    add_range,
    changes_for,
    open_workspace,
    reason_text,
    show,
    show_json,
)
from theseus_guard.console.worktree import write_and_stage
from theseus_guard.ledger.entries import LEDGER_FOLDER, Acceptance, acceptances_for, files_for
from theseus_guard.model import Finding, TheseusError
from theseus_guard.output.plain import counted, inert
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas import relabels
from theseus_guard.rules.copies.mirrors import with_families_joined


def _accept_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as printed with the finding")
    parser.add_argument("--rule", choices=["relabel"], help="instead of ids: one entry for a whole edit of the map")
    parser.add_argument("--reason", required=True, type=reason_text, metavar="TEXT", help="why it is deliberate")
    add_range(parser)
    parser.add_argument("--all", action="store_true", help="the finding came from `check --all`")
    add_format(parser)


def _places_to_look(workspace: Workspace, args: Namespace) -> Iterator[list[Finding]]:
    only = [RULES[args.rule].check] if args.rule else []
    yield findings_for(workspace, args, only)
    if not args.base and not args.all:
        with workspace.git.including_unstaged():
            unstaged = findings_for(workspace, args, only)
        yield unstaged
        yield gate.judge_all(workspace, only)


def _with_ids(workspace: Workspace, args: Namespace) -> list[Finding]:
    known: dict[str, Finding] = {}
    for findings in _places_to_look(workspace, args):
        parts = {part.id: part for finding in findings for part in finding.parts}
        known = parts | {finding.id: finding for finding in (*findings, *with_families_joined(findings))} | known
        if known.keys() >= set(args.ids):
            return [known[identity] for identity in dict.fromkeys(args.ids)]
    unknown = ", ".join(identity for identity in args.ids if identity not in known)
    raise TheseusError(
        f"no finding has the id {unknown}; `theseus check` lists the current ones, so give it the same --base"
    )


def _of_rule(workspace: Workspace, args: Namespace) -> list[Finding]:
    for findings in _places_to_look(workspace, args):
        if chosen := [finding for finding in findings if finding.rule == args.rule]:
            return chosen
    raise TheseusError(f"this change has no {args.rule} finding; give `accept` the same --base as `theseus check`")


def _entries(findings: Sequence[Finding], args: Namespace) -> list[Acceptance]:
    entries = acceptances_for(findings, args.reason)
    return [relabels.acceptance_of(findings, args.reason)] if args.rule and entries else entries


def _accept(args: Namespace) -> int:
    if bool(args.ids) == bool(args.rule):
        raise TheseusError("give either the ids of findings, or --rule relabel")
    with open_workspace(args) as workspace:
        findings = _of_rule(workspace, args) if args.rule else _with_ids(workspace, args)
        # An equal entry counts already if this change added it, and is spent if the base has it.
        spent = set(changes_for(workspace, args)[0].base.files)
        if args.all:
            spent.update(workspace.git.files(None))
        files = files_for(_entries(findings, args), spent)
        write_and_stage(workspace.git, files)
    if args.format == "json":
        show_json({"accepted": [finding.id for finding in findings], "files": list(files)})
        return CLEAN
    for finding in relabels.with_relabels_joined(findings) if args.rule else findings:
        already = "was already " if finding.level == "accepted" else ""
        show(inert(f"{args.rule or finding.id} {already}accepted: {finding.path}: {finding.message}"))
    if files:
        show(f"Staged {counted(len(files), 'entry', 'entries')} in {LEDGER_FOLDER}accepted/ to commit with the change.")
    return CLEAN


COMMANDS = {"accept": Command(_accept_arguments, _accept)}
