"""`theseus restore`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Collection, Sequence

from theseus_guard import gate
from theseus_guard.console.command import (
    CLEAN,
    COULD_NOT_CHECK,
    Command,
    add_format,
    add_range,
    changes_for,
    open_workspace,
    show,
    show_json,
)
from theseus_guard.console.worktree import read_file, write_file
from theseus_guard.model import Finding, Insertion, Place, TheseusError
from theseus_guard.output.plain import inert
from theseus_guard.repo.change import Change
from theseus_guard.repo.disk import edits_on_disk
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.reasons.check import identified
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.merges import lost_from, merged_sides
from theseus_guard.rules.reasons.recognition import words_of
from theseus_guard.rules.reasons.restoration import insertion_in, with_its_own_bytes
from theseus_guard.rules.reasons.retention import losses_of
from theseus_guard.source.syntax.editing import insert_comments


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="default: every dropped reason that is not accepted")
    add_range(parser)
    add_format(parser)


def _dropped(changes: list[Change]) -> list[Finding]:
    return [finding for finding in gate.judge(changes, ["reasons"]) if finding.rule == "reason-dropped"]


def _wanted(dropped: list[Finding], ids: Collection[str]) -> list[Finding]:
    """One for each reason. The first of `dropped` speaks for it."""
    if unknown := ", ".join(sorted(set(ids) - {finding.id for finding in dropped})):
        raise TheseusError(f"no dropped reason has the id {unknown}; `theseus check` lists the current ones")
    chosen: dict[object, Finding] = {}
    for finding in dropped:
        if not ids or finding.id in ids:
            chosen.setdefault(finding.related[0], finding)
    return [finding for finding in chosen.values() if ids or finding.level != "accepted"]


def _on_disk(workspace: Workspace, changes: Sequence[Change]) -> list[Change]:
    """The code may have moved since it was staged, so its place is found anew."""
    return workspace.disk_changes([change.base.commit for change in changes], edits_on_disk(workspace.git))


def _losses_on_disk(
    workspace: Workspace, judged: list[Change], current: list[Change]
) -> dict[Place, tuple[Change, Loss]]:
    """By where each reason stood."""
    found = {finding.related[0]: (current[0], loss) for finding, loss in identified(losses_of(current[0]))}
    for side in (*merged_sides(judged), *merged_sides(current)):
        (change,) = _on_disk(workspace, [side.change])
        found |= {finding.related[0]: (change, loss) for finding, loss in lost_from(side._replace(change=change))}
    return found


def _write(workspace: Workspace, head: Snapshot, path: str, insertions: list[Insertion]) -> None:
    language, content = head.language(path), read_file(workspace.git, path)
    if content is None:
        raise TheseusError("it is not in the working tree")
    # Git hides the edits of a file marked assume-unchanged, and a filter can change its lines.
    if content != head.content(path) and content.replace(b"\r\n", b"\n") != head.content(path):
        raise TheseusError("it is not the file that git shows, so the place of the comment is not known")
    write_file(workspace.git, path, insert_comments(language, content, insertions))


def _restore(
    workspace: Workspace, head: Snapshot, wanted: list[Finding], losses: dict[Place, tuple[Change, Loss]]
) -> tuple[list[Insertion], list[str]]:
    """What was put back, and what could not be."""
    by_path, restored, problems = defaultdict(list), [], []
    for finding in wanted:
        change, loss = losses.get(finding.related[0], (None, None))
        if loss and loss.survivor and loss.survivor.is_ambiguous:
            problems.append(f"{finding.path}: {finding.id} is not restored: its code now stands in several places")
        elif change and loss and loss.survivor:
            insertion = insertion_in(change, loss, loss.survivor)
            by_path[insertion.path].append(with_its_own_bytes(change, loss, insertion))
        elif loss or _is_hidden(finding, head):
            problems.append(f"{finding.path}: left as it is: the code of {finding.id} has changed since it was staged")
    for path, insertions in by_path.items():
        try:
            _write(workspace, head, path, insertions)
            restored += insertions
        except TheseusError as error:
            problems.append(f"{path}: left as it is: {error}")
    return restored, problems


def _is_hidden(finding: Finding, head: Snapshot) -> bool:
    """By a syntax error, as opposed to being back already."""
    if not head.is_parsed(finding.path) or not head.problem(finding.path):
        return False
    return words_of(finding.message.quote) not in words_of(head.text(finding.path))


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        judged = changes_for(workspace, args)
        current = _on_disk(workspace, judged)
        # After `git commit -a` was stopped, some drops are in the working tree and not in the index.
        wanted = _wanted([*_dropped(judged), *(() if args.head else _dropped(current))], args.ids)
        losses = _losses_on_disk(workspace, judged, current) if wanted else {}
        insertions, problems = _restore(workspace, current[0].head, wanted, losses)
    if args.format == "json":
        show_json({"restored": [{"path": item.path, "line": item.line} for item in insertions], "problems": problems})
    else:
        lines = [f"{item.path}:{item.line}: restored {item.text.strip().splitlines()[0]}" for item in insertions]
        closing = "Review the result and stage it." if insertions else "Nothing to restore in the working tree."
        show("\n".join(map(inert, [*lines, *(problems or [closing])])))
    return COULD_NOT_CHECK if problems else CLEAN


COMMANDS = {"restore": Command(_add_arguments, _run)}
