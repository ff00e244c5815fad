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
from theseus_guard.rules.reasons.merges import merged_sides
from theseus_guard.rules.reasons.restoration import Restored, restored_files
from theseus_guard.source.syntax.editing import insert_comments


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="default: every dropped reason that is neither accepted nor replaced"
    )
    add_range(parser)
    add_format(parser)


def _dropped(changes: list[Change]) -> list[Finding]:
    return [finding for finding in gate.judge(changes, ["reasons"], questions=True) if finding.rule == "reason-dropped"]


def _wanted(dropped: list[Finding], ids: Collection[str], sought: str) -> list[Finding]:
    """Picks one finding for each reason: the first of `dropped` that is about it."""
    unknown = set(ids) - {finding.id for finding in dropped}
    if unknown:
        names = ", ".join(sorted(unknown))
        raise TheseusError(f"no {sought} has the id {names}; `theseus check` lists the current ones")
    chosen: dict[Place, Finding] = {}
    for finding in dropped:
        if not ids or finding.id in ids:
            chosen.setdefault(finding.related[0], finding)
    return [finding for finding in chosen.values() if ids or _is_wanted_by_default(finding)]


def _is_wanted_by_default(finding: Finding) -> bool:
    return finding.restorable if finding.level == "ask" else finding.level != "accepted"


def _on_disk(workspace: Workspace, changes: Sequence[Change]) -> list[Change]:
    """The code may have moved since it was staged, so its place is found anew."""
    return workspace.disk_changes([change.base.commit for change in changes], edits_on_disk(workspace.git))


def planned(
    workspace: Workspace, args: Namespace, ids: Collection[str], sought: str = "dropped reason"
) -> tuple[list[Change], Restored]:
    """Gives the changes on disk, and their files with the reasons put back. Without `ids`, it takes the usual ones."""
    judged = changes_for(workspace, args)
    current = _on_disk(workspace, judged)
    dropped = _dropped(judged)
    if not args.head:
        # After `git commit -a` was stopped, some drops are in the working tree and not in the index.
        dropped += _dropped(current)
    sides = [*merged_sides(judged), *merged_sides(current)]
    merged = [side._replace(change=_on_disk(workspace, [side.change])[0]) for side in sides]
    return current, restored_files(current, _wanted(dropped, ids, sought), merged)


def write_restored(workspace: Workspace, head: Snapshot, restored: Restored) -> tuple[list[Insertion], list[str]]:
    """Gives what was put back, and why the rest could not be."""
    by_path: dict[str, list[Insertion]] = defaultdict(list)
    for insertion in restored.insertions:
        by_path[insertion.path].append(insertion)
    written, problems = [], list(restored.problems)
    for path, insertions in by_path.items():
        try:
            write_file(workspace.git, path, _new_content(workspace, head, path, restored.contents[path], insertions))
            written += insertions
        except TheseusError as error:
            problems.append(f"{path}: left as it is: {error}")
    return written, problems


def _new_content(workspace: Workspace, head: Snapshot, path: str, edited: bytes, insertions: list[Insertion]) -> bytes:
    on_disk = read_file(workspace.git, path)
    if on_disk is None:
        raise TheseusError("it is not in the working tree")
    if on_disk == head.content(path):
        return edited
    if on_disk.replace(b"\r\n", b"\n") == head.content(path):
        return insert_comments(head.language(path), on_disk, insertions)  # git converts its line ends
    # Git hides the edits of a file marked assume-unchanged, and a filter can change its lines.
    raise TheseusError("it is not the file that git shows, so the place of the comment is not known")


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        current, restored = planned(workspace, args, args.ids)
        insertions, problems = write_restored(workspace, current[0].head, restored)
    if args.format == "json":
        show_json({"restored": [{"path": item.path, "line": item.line} for item in insertions], "problems": problems})
    else:
        lines = [f"{item.path}:{item.line}: restored {item.text.strip().splitlines()[0]}" for item in insertions]
        closing = "Review the result and stage it." if insertions else "Nothing to restore in the working tree."
        show("\n".join(map(inert, [*lines, *(problems or [closing])])))
    return COULD_NOT_CHECK if problems else CLEAN


COMMANDS = {"restore": Command(_add_arguments, _run)}
