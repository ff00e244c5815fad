"""`theseus duplicates`: all groups, or "does this exist already?"."""

import re
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from theseus_guard.cli.command import (
    CLEAN,
    Command,
    add_format,
    add_revision,
    open_workspace,
    show,
    show_json,
    unread_json,
    unread_text,
)
from theseus_guard.cli.worktree import path_in
from theseus_guard.formats.findings import place_json, place_text
from theseus_guard.formats.plain import counted, inert
from theseus_guard.languages import LANGUAGES, language_of
from theseus_guard.languages.base import Language
from theseus_guard.languages.facts import read_facts
from theseus_guard.languages.fingerprint import copy_keys, near_keys
from theseus_guard.measures import clones
from theseus_guard.model import Facts, Placed, TheseusError
from theseus_guard.repo.snapshot import Snapshot

_SHOWN_MEMBERS = 12


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    question = parser.add_mutually_exclusive_group()
    question.add_argument("--name", help="functions of this name, whatever its case and underscores")
    question.add_argument(
        "--like", metavar="FILE|-", help="functions that repeat one in this file, or on standard input"
    )
    parser.add_argument("--language", choices=LANGUAGES, help="of --like; default: by suffix, or whichever parses it")
    add_format(parser)


def _by_name(snapshot: Snapshot, name: str) -> list[Placed]:
    def plain(text: str) -> str:
        return re.sub(r"[_-]", "", text).lower().replace("::", ".")

    wanted = f".{plain(name)}"
    found = [
        placed
        for placed in snapshot.bodies(snapshot.sources)
        if f".{plain(placed.function.qualified)}".endswith(wanted)
    ]
    return sorted(found, key=lambda placed: placed.function.name != name)


def _readings(content: bytes, languages: Sequence[Language]) -> Iterator[Facts]:
    """A pasted method is indented, and in some languages parses only inside a class."""
    dedented = textwrap.dedent(content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")).encode(
        errors="surrogateescape"
    )
    for language in languages:
        yield read_facts(language, dedented)
        yield read_facts(language, b"class Pasted { " + dedented + b"\n}")


def _functions_in(content: bytes, language: Language | None, source: str) -> list[Placed]:
    """Without a language, every one that parses it has a say: a snippet is often valid in two."""
    readings = list(_readings(content, [language] if language else list(LANGUAGES.values())))
    sound = [facts for facts in readings if facts.functions and not facts.error_line]
    functions = [function for facts in sound or readings[: bool(language)] for function in facts.functions]
    queries = {
        function.body.prints.exact: Placed(source, function, function.body)
        for function in reversed(functions)
        if function.body
    }
    if not queries:
        raise TheseusError(f"{source}: {readings[0].refusal or 'it holds no function that parses'}")
    return sorted(queries.values())


def _queries(args: Namespace, root: str) -> list[Placed]:
    language = LANGUAGES[args.language] if args.language else language_of(args.like)
    if args.like == "-":
        return _functions_in(sys.stdin.buffer.read(), language, "standard input")
    return _functions_in(Path(args.like).read_bytes(), language, path_in(root, args.like))


def _like(snapshot: Snapshot, queries: Sequence[Placed]) -> Iterator[tuple[Placed, str, Placed]]:
    for query in queries:
        holders = snapshot.holding([*copy_keys(query.body), *near_keys(query.body)], like=snapshot.candidates)
        others = (placed for placed in snapshot.bodies(holders) if placed.label != query.label)
        yield from ((query, kind, placed) for kind, placed in clones.matches(query, others, snapshot.settings))


def _show_matches(rows: Sequence[tuple[Placed, dict[str, str]]], args: Namespace) -> None:
    if args.format == "json":
        show_json({"matches": [place_json(placed.place) | details for placed, details in rows]})
        return
    lines = [
        place_text(placed.place) + (inert(f" ({details['kind']}: {details['query']})") if details else "")
        for placed, details in rows
    ]
    show("\n".join(lines) or "No match.")


def _show_groups(snapshot: Snapshot, args: Namespace) -> None:
    functions = list(snapshot.bodies(snapshot.sources))
    groups = clones.all_groups(functions, snapshot.settings)
    if args.format == "json":
        rows = [
            {
                "kind": group.kind,
                "tokens": group.members[0].body.tokens,
                "members": [place_json(member.place) for member in group.members],
            }
            for group in groups
        ]
        show_json({"functions": len(functions), "groups": rows, **unread_json(snapshot)})
        return
    for kind, members in groups:
        more = [f"  and {len(members) - _SHOWN_MEMBERS:,} more"] if len(members) > _SHOWN_MEMBERS else []
        places = [f"  {place_text(member.place)}" for member in members[:_SHOWN_MEMBERS]]
        show("\n".join([f"{kind}: {len(members)} copies of {members[0].body.tokens} tokens", *places, *more, ""]))
    blocking = sum(group.kind in clones.BLOCKING_KINDS for group in groups)
    found = f"{counted(blocking, 'duplicate group')}, {len(groups) - blocking:,} similar or tiny"
    show(f"{counted(len(functions), 'function')}: {found}.{unread_text(snapshot)}")


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        if args.name is not None:
            _show_matches([(placed, {}) for placed in _by_name(snapshot, args.name)], args)
        elif args.like is not None:
            found = _like(snapshot, _queries(args, workspace.git.root))
            rows = {
                (placed, query.function.name): {"kind": kind, "query": query.function.name}
                for query, kind, placed in found
            }
            _show_matches([(placed, details) for (placed, _), details in rows.items()], args)
        else:
            _show_groups(snapshot, args)
    return CLEAN


COMMANDS = {"duplicates": Command(_add_arguments, _run)}
