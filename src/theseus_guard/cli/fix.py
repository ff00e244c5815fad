"""`theseus fix`."""

import io
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Mapping, Sequence
from difflib import unified_diff

from theseus_guard import gate
from theseus_guard.cli import restore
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
from theseus_guard.console.worktree import read_file, write_and_stage
from theseus_guard.model import Finding, TheseusError
from theseus_guard.output.plain import inert
from theseus_guard.repo.disk import edits_on_disk
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.copies.mirrors import with_families_joined
from theseus_guard.rules.mends.fixing import Fixes, fix_copies, with_contents
from theseus_guard.rules.reasons.restoration import Restored


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="default: every copy and dropped reason that is not accepted"
    )
    parser.add_argument("--diff", action="store_true", help="print the edits as a patch, and write nothing")
    add_range(parser)
    parser.add_argument("--all", action="store_true", help="take the copies that `check --all` finds")
    add_format(parser)


def _copies_by_id(findings: Sequence[Finding]) -> dict[str, Sequence[Finding]]:
    """The id of a family, or of a file that mirrors another, stands for all its parts."""
    copies = [finding for finding in findings if finding.mend and finding.rule != "drift"]
    by_id: dict[str, Sequence[Finding]] = {part.id: [part] for finding in copies for part in finding.parts}
    for finding in (*copies, *with_families_joined(copies)):
        by_id[finding.id] = finding.parts or [finding]
    return by_id


def _wanted(by_id: Mapping[str, Sequence[Finding]], ids: Collection[str]) -> list[Finding]:
    chosen = [part for identity, parts in by_id.items() if identity in ids or not ids for part in parts]
    return list({part.id: part for part in chosen if ids or part.level in ("block", "warn")}.values())


def _as_on_disk(workspace: Workspace, head: Snapshot, path: str, edited: bytes) -> tuple[bytes, bytes]:
    """Gives a file before and after its edit, with the line ends that git gives it in the working tree."""
    on_disk, stored = read_file(workspace.git, path), head.content(path)
    if on_disk == stored:
        return stored, edited
    if on_disk == stored.replace(b"\n", b"\r\n"):
        return on_disk, edited.replace(b"\n", b"\r\n")
    raise TheseusError(f"{path} is not the file that git shows, so nothing was written")


def _patch(files: Mapping[str, tuple[bytes, bytes]]) -> str:
    lines = []
    for path, contents in sorted(files.items()):
        before, after = (re.findall(r".*\n|.+", content.decode(errors="surrogateescape")) for content in contents)
        for line in unified_diff(before, after, f"a/{path}", f"b/{path}"):
            lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    return "".join(lines)


def _show_patch(patch: str) -> None:
    """A patch applies only if it has the very bytes of its files, whatever their encoding and line ends."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="surrogateescape", newline="")
    show(patch.removesuffix("\n"))


def _outcomes(fixes: Fixes, restored: Restored) -> list[str]:
    lines = [f"{one.path}:{one.line}: restored {one.text.strip().splitlines()[0]}" for one in restored.insertions]
    for finding, copy in fixes.fixed:
        lines.append(f"{finding.path}:{finding.line}: {copy.name} is now {copy.original} of {copy.home}")
    for finding, cause in fixes.declined:
        lines.append(f"{finding.path}:{finding.line}: left as it is: {cause}")
    return [inert(line) for line in (*lines, *restored.problems)]


def _as_json(fixes: Fixes, restored: Restored) -> dict[str, object]:
    def named(finding: Finding) -> dict[str, object]:
        return {"id": finding.id, "path": finding.path, "line": finding.line}

    return {
        "fixed": [named(finding) | {"home": copy.home} for finding, copy in fixes.fixed],
        "declined": [named(finding) | {"cause": cause} for finding, cause in fixes.declined],
        "restored": [{"path": one.path, "line": one.line} for one in restored.insertions],
        "problems": restored.problems,
    }


def _plan(workspace: Workspace, args: Namespace) -> tuple[Snapshot, Fixes, Restored]:
    bases = [change.base.commit for change in changes_for(workspace, args)]
    changes = workspace.disk_changes(bases, edits_on_disk(workspace.git))
    head = judged = changes[0].head
    if args.all:
        judged, findings = workspace.snapshot(), gate.judge_all(workspace, ["duplicates"])
    else:
        findings = gate.judge(changes, ["duplicates"], questions=bool(args.ids))
    by_id = _copies_by_id(findings)
    other_ids = [identity for identity in args.ids if identity not in by_id]
    restored = Restored({}, [], [])
    if other_ids or not args.ids:
        _, restored = restore.planned(workspace, args, other_ids, sought="copy or dropped reason")
    fixes = fix_copies(_wanted(by_id, args.ids), judged, with_contents(head, restored.contents))
    return head, fixes, restored


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        head, fixes, restored = _plan(workspace, args)
        contents = restored.contents | fixes.contents
        files = {path: _as_on_disk(workspace, head, path, content) for path, content in contents.items()}
        if not args.diff:
            write_and_stage(workspace.git, {path: after for path, (_, after) in files.items()}, unstaged=files)
    if args.format == "json":
        show_json(_as_json(fixes, restored) | {"diff": _patch(files)})
    elif args.diff:
        print("\n".join(_outcomes(fixes, restored)), file=sys.stderr)
        _show_patch(_patch(files))
    else:
        closing = "Review the result and stage it." if files else "Nothing was changed."
        show("\n".join([*_outcomes(fixes, restored), closing]))
    return COULD_NOT_CHECK if restored.problems or (args.ids and fixes.declined) else CLEAN


COMMANDS = {"fix": Command(_add_arguments, _run)}
