"""`theseus restore`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Collection

from theseus_guard import gate
from theseus_guard.checks.reasons import identified
from theseus_guard.cli.command import (
    CLEAN,
    COULD_NOT_CHECK,
    Command,
    add_format,
    add_range,
    open_workspace,
    show,
    show_json,
)
from theseus_guard.cli.worktree import read_file, write_file
from theseus_guard.formats.plain import inert
from theseus_guard.languages.editing import insert_comments
from theseus_guard.measures.restoration import insertion_in
from theseus_guard.measures.retention import losses_of
from theseus_guard.model import Finding, Insertion, TheseusError
from theseus_guard.repo.change import Change
from theseus_guard.repo.workspace import Workspace


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: every dropped reason that is not accepted")
    add_range(parser)
    add_format(parser)


def _dropped(findings: list[Finding], ids: Collection[str]) -> list[Finding]:
    return [
        finding
        for finding in findings
        if finding.restorable and (finding.id in ids if ids else finding.level != "accepted")
    ]


def _as_in_working_tree(workspace: Workspace, judged: list[Change]) -> list[Change]:
    """The code may have moved since it was staged, so its place is found anew."""
    with workspace.git.including_unstaged():
        files = workspace.git.files(None)
        return [workspace.change(change.base.commit, None, files) for change in judged]


def _apply(workspace: Workspace, change: Change, insertions: list[Insertion]) -> list[str]:
    """Returns what could not be done."""
    by_path = defaultdict(list)
    for insertion in insertions:
        by_path[insertion.path].append(insertion)
    problems = []
    for path, in_file in by_path.items():
        try:
            edited = insert_comments(change.head.language(path), read_file(workspace.git, path) or b"", in_file)
            write_file(workspace.git, path, edited)
        except TheseusError as error:
            problems.append(f"{path}: left as it is: {error}")
            insertions[:] = [insertion for insertion in insertions if insertion.path != path]
    return problems


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        judged = workspace.changes(args.base, args.head)
        current = _as_in_working_tree(workspace, judged)
        wanted = _dropped(gate.judge(judged, ["reasons"]), args.ids) or _dropped(
            gate.judge(current, ["reasons"]), args.ids
        )
        if unknown := set(args.ids) - {finding.id for finding in wanted}:
            raise TheseusError(
                f"no dropped reason has the id {', '.join(sorted(unknown))}; `theseus check` lists the current ones"
            )
        change = current[0]
        losses = {finding.related[0]: loss for finding, loss in identified(losses_of(change))}
        insertions, problems = [], []
        for finding in wanted:
            loss = losses.get(finding.related[0])
            if loss and loss.survivor:
                insertions.append(insertion_in(change, loss, loss.survivor))
            elif loss or (change.head.is_parsed(finding.path) and change.head.problem(finding.path)):
                problems.append(
                    f"{finding.path}: left as it is: the code of {finding.id} has changed since it was staged"
                )
        problems += _apply(workspace, change, insertions)
    if args.format == "json":
        show_json({"restored": [{"path": item.path, "line": item.line} for item in insertions], "problems": problems})
    else:
        lines = [f"{item.path}:{item.line}: restored {item.text.strip().splitlines()[0]}" for item in insertions]
        closing = "Review the result and stage it." if insertions else "Nothing to restore in the working tree."
        show("\n".join(map(inert, [*lines, *(problems or [closing])])))
    return COULD_NOT_CHECK if problems else CLEAN


COMMANDS = {"restore": Command(_add_arguments, _run)}
