"""`theseus decide`: names a decision and its owner, or dismisses a target."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    open_workspace,
    program,
    reason_text,
    show,
    show_json,
)
from theseus_guard.console.worktree import path_in, write_and_stage
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import counted, inert
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.following import mark_of
from theseus_guard.rules.decisions.rulings import Mark, Ruling, render_ruling, rulings_in
from theseus_guard.tools.plan.subjects import Scattered, Subject, kind_of, subject_of


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help="as printed by `theseus targets` or `theseus census`")
    add("--name", metavar="NAME", help="what to call the decision, in a few words")
    add("--owner", metavar="PATH", help="the source file that is to hold it")
    add("--dismiss", action="store_true", help="take it off every list")
    add("--reason", type=reason_text, metavar="TEXT", help="with --dismiss: why it is to stay as it is")
    add_format(parser)


def _require_one_ruling(args: Namespace) -> None:
    if args.dismiss and (args.name is not None or args.owner is not None):
        raise TheseusError("--dismiss does not go with --name or --owner")
    if args.dismiss and not args.reason:
        raise TheseusError("--dismiss needs --reason TEXT, for the reviewer")
    if not args.dismiss and not ((args.name or "").strip() and args.owner):
        raise TheseusError("give --name NAME and --owner PATH, or --dismiss and --reason TEXT")
    if not args.dismiss and args.reason:
        raise TheseusError("--reason has a meaning only with --dismiss")


def _owner(snapshot: Snapshot, typed: str) -> str:
    """A path from the current folder, or from the root as `targets` prints it."""
    path = next((path for path in (path_in(snapshot.store.git.root, typed), typed) if path in snapshot.files), None)
    if path is None:
        raise TheseusError(f"--owner {typed}: git tracks no such file; for a new one, create it and `git add` it first")
    if not snapshot.is_source(path):
        raise TheseusError(f"--owner {typed}: this is not a source file that is checked, so nothing could import it")
    return path


def _named(snapshot: Snapshot, subject: Subject, name: str, typed_owner: str) -> Ruling:
    if not isinstance(subject, Scattered):
        raise TheseusError(f"{subject.id} is a {kind_of(subject)}; only a decision can be named")
    name, owner = " ".join(name.split()), _owner(snapshot, typed_owner)
    for path, other in rulings_in(snapshot).items():
        if other.name.casefold() == name.casefold() and other.id != subject.id:
            raise TheseusError(f"another decision has that name already, in {path}")
    return Ruling(subject.id, subject.decision.label, mark_of(snapshot, subject.decision, [owner]), name, owner)


def _dismissed(snapshot: Snapshot, subject: Subject, reason: str) -> Ruling:
    if isinstance(subject, Scattered):
        return Ruling(subject.id, subject.decision.label, mark_of(snapshot, subject.decision), dismissed=reason)
    return Ruling(subject.id, subject.label, Mark(kind_of(subject)), dismissed=reason)


def _told(ruling: Ruling) -> list[str]:
    if ruling.dismissed:
        return [f"{ruling.id} is dismissed: {ruling.label}"]
    labels = ruling.mark.labels
    count = f"It has {counted(len(labels), 'site')}, and may not gain one."
    lines = [f'{ruling.id} is now "{ruling.name}", owned by {ruling.owner}. {count}']
    if all(path != ruling.owner for path, _ in labels):
        lines.append("The owner holds no site yet, so it may gain its first.")
    if len(labels) > 1:
        lines.append(f"To gather them: {program()} ticket {ruling.id}")
    return lines


def _run(args: Namespace) -> int:
    _require_one_ruling(args)
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot()
        subject = subject_of(snapshot, args.id)
        if args.dismiss:
            ruling = _dismissed(snapshot, subject, args.reason)
        else:
            ruling = _named(snapshot, subject, args.name, args.owner)
        path, content = render_ruling(ruling)
        replaced = [old_path for old_path, old in rulings_in(snapshot).items() if old.id == ruling.id]
        write_and_stage(workspace.git, {**dict.fromkeys(replaced), path: content})
    if args.format == "json":
        about = {key: getattr(ruling, key) or None for key in ("id", "name", "owner", "dismissed")}
        show_json({**about, "sites": len(subject.sites), "files": [path]})
    else:
        show("\n".join(map(inert, [*_told(ruling), f"Staged {path} to commit."])))
    return CLEAN


COMMANDS = {"decide": Command(_add_arguments, _run)}
