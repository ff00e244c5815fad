"""`theseus duplicates`: all groups, or "does this exist already?"."""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from theseus_guard.cli.find import show_matches, show_with_unread
from theseus_guard.console.command import CLEAN, Command, add_format, add_revision, open_workspace, show, show_json
from theseus_guard.console.worktree import path_in
from theseus_guard.model import FunctionInFile, TheseusError
from theseus_guard.output.explanation import explanation_json, explanation_text
from theseus_guard.output.findings import place_json, place_text
from theseus_guard.output.plain import counted
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, listing, search
from theseus_guard.rules.copies.explain import explain, function_at
from theseus_guard.source.languages import LANGUAGES, language_of

_SHOWN_MEMBERS = 12


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    question = parser.add_mutually_exclusive_group()
    question.add_argument(
        "--name", help="functions of this name, whatever its case and underscores; or else of a like name"
    )
    question.add_argument(
        "--like", metavar="FILE|-", help="functions like one in this file, or on standard input, closest first"
    )
    question.add_argument(
        "--explain",
        nargs=2,
        metavar="PATH:LINE",
        help="why the gate would block, warn, ask or pass if these two functions met in a change",
    )
    parser.add_argument("--language", choices=LANGUAGES, help="of --like; default: by suffix, or whichever parses it")
    add_format(parser)


def _drafts(args: Namespace, root: str, snapshot: Snapshot) -> list[FunctionInFile]:
    language = LANGUAGES[args.language] if args.language else language_of(args.like)
    if args.like == "-":
        return search.drafts_in(sys.stdin.buffer.read(), language, "standard input", snapshot)
    return search.drafts_in(Path(args.like).read_bytes(), language, path_in(root, args.like), snapshot)


def _group_json(group: clones.Group) -> dict[str, object]:
    members = [place_json(member.place) for member in group.members]
    return {"kind": group.kind, "tokens": group.members[0].body.tokens, "members": members}


def _group_text(group: clones.Group) -> str:
    kind, members = group
    more = [f"  and {len(members) - _SHOWN_MEMBERS:,} more"] if len(members) > _SHOWN_MEMBERS else []
    places = [f"  {place_text(member.place)}" for member in members[:_SHOWN_MEMBERS]]
    return "\n".join([f"{kind}: {len(members)} copies of {members[0].body.tokens} tokens", *places, *more, ""])


def _show_groups(snapshot: Snapshot, args: Namespace) -> None:
    functions = list(snapshot.bodies(snapshot.sources))
    groups = listing.all_groups(functions, snapshot.settings)
    blocking = sum(group.kind in clones.BLOCKING_KINDS for group in groups)
    found = f"{counted(blocking, 'duplicate group')}, {len(groups) - blocking:,} similar or tiny"
    text = "\n".join([*map(_group_text, groups), f"{counted(len(functions), 'function')}: {found}."])
    show_with_unread({"functions": len(functions), "groups": list(map(_group_json, groups))}, text, snapshot, args)


def _function_at(snapshot: Snapshot, root: str, given: str) -> FunctionInFile:
    place = re.fullmatch(r"(.+):(\d+)(-\d+)?:?", given)  # as a finding prints it
    if place is None:
        raise TheseusError(f"--explain takes two places such as src/cart.py:12, and not {given}")
    path = path_in(root, place[1])
    is_from_the_root = path not in snapshot.files and place[1] in snapshot.files
    return function_at(snapshot, place[1] if is_from_the_root else path, int(place[2]))


def _explain(snapshot: Snapshot, args: Namespace, root: str) -> None:
    new, twin = (_function_at(snapshot, root, given) for given in args.explain)
    explanation = explain(snapshot, new, twin)
    if args.format == "json":
        show_json(explanation_json(explanation, snapshot.settings))
    else:
        show(explanation_text(explanation, snapshot.settings))


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        if args.name is not None:
            show_matches(search.by_name(snapshot, args.name), snapshot, args)
        elif args.like is not None:
            show_matches(search.like(snapshot, _drafts(args, workspace.git.root, snapshot)), snapshot, args)
        elif args.explain is not None:
            _explain(snapshot, args, workspace.git.root)
        else:
            _show_groups(snapshot, args)
    return CLEAN


COMMANDS = {"duplicates": Command(_add_arguments, _run)}
