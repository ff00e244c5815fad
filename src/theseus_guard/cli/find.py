"""`theseus find`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    open_workspace,
    positive,
    show,
    show_json,
    unread_json,
    unread_text,
)
from theseus_guard.output.matches import matches_json, matches_text
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import search
from theseus_guard.rules.unread import unread_files, unread_line


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="what the function does, or a guess at its name")
    parser.add_argument("--top", type=positive, default=10, metavar="N", help="how many to show; default: 10")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--rev", metavar="REV", help="the commit to read; default: the index")
    where.add_argument("--worktree", action="store_true", help="read the files on disk, untracked ones too")
    add_format(parser)


def show_with_unread(data: dict[str, object], text: str, snapshot: Snapshot, args: Namespace) -> None:
    """An answer, and the files that could not take part in it."""
    not_read = unread_files(snapshot, snapshot.files)
    if args.format == "json":
        show_json({**data, **unread_json(snapshot), "not_read": not_read})
    else:
        if not snapshot.candidates:
            text += " There is no source to read; only files that are staged or committed count."
        show("\n".join(filter(None, [text + unread_text(snapshot), unread_line(not_read)])))


def show_matches(matches: Sequence[search.Match], snapshot: Snapshot, args: Namespace) -> None:
    show_with_unread(matches_json(matches), matches_text(matches), snapshot, args)


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot = workspace.disk_snapshot() if args.worktree else workspace.snapshot(args.rev)
        show_matches(search.by_words(snapshot, " ".join(args.words), args.top), snapshot, args)
    return CLEAN


COMMANDS = {"find": Command(_add_arguments, _run)}
