"""`theseus bless` and `theseus lock`."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from theseus_guard.console.command import CLEAN, Command, add_format, open_workspace, reason_text, show, show_json
from theseus_guard.console.worktree import files_under, path_in, read_file, write_and_stage
from theseus_guard.ledger.entries import (
    LEDGER_FOLDER,
    MARKER_PATH,
    Acceptance,
    Entry,
    is_ledger_file,
    parse_entry,
    render_entry,
    render_marker,
    with_release,
)
from theseus_guard.ledger.locks import LOCKS_PATH, with_locks
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import counted
from theseus_guard.repo.disk import scratch_store, unstaged_paths
from theseus_guard.repo.git import Git, decode
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.copies.allowance import Unseen
from theseus_guard.rules.copies.blessed import blocking_groups
from theseus_guard.rules.copies.blessing import Rebless, rebless
from theseus_guard.rules.copies.unseen import unseen_among


def _bless_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reason", type=reason_text, metavar="TEXT", help="also record groups beyond an existing ledger"
    )
    add_format(parser)


def _ledger_on_disk(git: Git) -> dict[str, Entry | None]:
    on_disk = [file.relative_to(git.root).as_posix() for file in Path(git.root, LEDGER_FOLDER).rglob("*.yaml")]
    return {path: parse_entry(path, read_file(git, path) or b"") for path in sorted(filter(is_ledger_file, on_disk))}


def bless(workspace: Workspace, snapshot: Snapshot, reason: str | None) -> Rebless:
    """Reads the ledger from the working tree, since that is what it overwrites."""
    git = workspace.git
    parsed = _ledger_on_disk(git)
    entries = {path: entry for path, entry in parsed.items() if entry}
    is_first = MARKER_PATH not in parsed and all(isinstance(entry, Acceptance) for entry in entries.values())
    groups, marker = blocking_groups(snapshot), read_file(git, MARKER_PATH)
    copies = [member for group in groups for member in group.members]
    unseen = Unseen() if marker is None else unseen_among(workspace, snapshot, marker, copies, entries.values())
    result = rebless(
        groups, entries, snapshot, "" if is_first and not reason else reason, unseen, set(unstaged_paths(git))
    )
    files: dict[str, bytes | None] = dict.fromkeys(
        [*result.retired, *(path for path in snapshot.files if is_ledger_file(path) and path not in parsed)]
    )
    files |= dict(map(render_entry, result.written))
    files[MARKER_PATH] = render_marker() if marker is None else with_release(marker)
    write_and_stage(git, files)
    git.stage(result.kept)
    return result


def _bless(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        result = bless(workspace, workspace.snapshot(), args.reason)
    groups = len(result.written) + len(result.kept)
    if args.format == "json":
        show_json(
            {"groups": groups, "written": len(result.written), "retired": len(result.retired), "beyond": result.beyond}
        )
        return CLEAN
    changes = f"{len(result.written)} written, {len(result.retired)} retired"
    show(f"The ledger holds {counted(groups, 'group entry', 'group entries')}: {changes}. It is staged.")
    if result.beyond:
        copies = counted(result.beyond, "copy", "copies")
        show(f'Not recorded: {copies} beyond the ledger. To loosen it, add --reason "…".')
    return CLEAN


def _lock_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files or folders; they are staged as they are now")
    add_format(parser)


def _added_under(git: Git, given: str) -> list[str]:
    path = path_in(git.root, given)
    if f"{path}/".startswith("../") or not os.path.exists(given):
        raise TheseusError(f"{given}: no such file in this repository")
    git.run("--literal-pathspecs", "add", "--", os.path.realpath(given))
    inside = files_under(path, git.files(None))
    if not inside:
        raise TheseusError(f"{given}: holds no file that git tracks")
    return [file for file in inside if not file.startswith(".theseus/") or file == path != LOCKS_PATH]


def _index_rows(git: Git) -> set[str]:
    return set(decode(git.run("ls-files", "--stage", "-z")).split("\0")[:-1])


def _rehearsed(git: Git, given: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The digest of each file as git would stage it, and the paths that staging changes. The index is not touched."""
    with scratch_store(git) as aside:
        if os.path.exists(git.index_file):
            shutil.copy2(git.index_file, aside.index_file)
        paths = sorted({path for one in given for path in _added_under(aside, one)})
        blobs = aside.files(None)
        digests = {path: sha256(aside.run("cat-file", "blob", blobs[path])).hexdigest() for path in paths}
        return digests, sorted({row.partition("\t")[2] for row in _index_rows(aside) ^ _index_rows(git)})


def _lock(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        git = workspace.git
        locks, changed = _rehearsed(git, args.paths)
        existing = read_file(git, LOCKS_PATH)
        write_and_stage(git, {LOCKS_PATH: with_locks(existing, locks)}, unstaged=[LOCKS_PATH])
        try:
            # All in one step: a lock committed without its content would be broken from the start.
            git.stage([*changed, LOCKS_PATH])
        except TheseusError:
            write_and_stage(git, {LOCKS_PATH: existing}, unstaged=[LOCKS_PATH])
            raise
    paths = list(locks)
    if args.format == "json":
        show_json({"locked": [{"path": path, "sha256": locks[path]} for path in paths]})
    else:
        show(f"Locked {counted(len(paths), 'file')} in {LOCKS_PATH}, which is staged.")
    return CLEAN


COMMANDS = {
    "bless": Command(_bless_arguments, _bless),
    "lock": Command(_lock_arguments, _lock),
}
