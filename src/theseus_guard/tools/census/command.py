"""`theseus census`: the scattered decisions, or who reads and writes one field."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    add_revision,
    open_workspace,
    positive,
    show,
    show_json,
    unread_json,
    unread_text,
)
from theseus_guard.model import TheseusError
from theseus_guard.rules.decisions.decision import DETECTORS
from theseus_guard.tools.census.fields import field_uses
from theseus_guard.tools.census.ranking import Census, Ranked, take_census
from theseus_guard.tools.census.text import census_json, census_text, field_json, field_text, group_text

_TOP = 25


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    question = parser.add_mutually_exclusive_group()
    question.add_argument("--top", type=positive, metavar="N", help=f"default: {_TOP} as text, all as JSON")
    question.add_argument("--field", metavar="NAME", help="which areas read and write this field or key")
    question.add_argument("--show", metavar="ID", help="open one group in full, by its id or its rank")
    parser.add_argument(
        "--detector", action="append", choices=DETECTORS, help="list only the groups of this one; may be repeated"
    )
    add_format(parser)


def _row(census: Census, wanted: str) -> Ranked:
    for rank, group in enumerate(census.groups, 1):
        if wanted.strip().lower() in (group.id, str(rank)):
            return group
    raise TheseusError(f"no group has the id or rank {wanted}; `theseus census` lists them")


def _listing(census: Census, args: Namespace) -> tuple[dict[str, object], str]:
    if args.detector:
        census = census._replace(groups=[group for group in census.groups if group.decision.detector in args.detector])
    if args.show is not None:
        group = _row(census, args.show)
        return census_json(census._replace(groups=[group]), None), group_text(census, group)
    if args.format == "json":
        return census_json(census, args.top), ""
    if args.detector and not census.groups:
        return {}, f"No group was found by {' or '.join(args.detector)}."
    return {}, census_text(census, args.top or _TOP)


def _run(args: Namespace) -> int:
    if args.field is not None and not args.field.strip("_ "):
        raise TheseusError("--field needs the name of a field or key")
    if args.field is not None and args.detector:
        raise TheseusError("--detector filters the groups, so it does not go with --field")
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        if args.field is None:
            data, text = _listing(take_census(workspace.git, snapshot, workspace.progress), args)
        else:
            uses = field_uses(snapshot, args.field)
            data, text = field_json(uses), field_text(uses)
        if args.format == "json":
            show_json(data | {"inferred": snapshot.area_map.inferred} | unread_json(snapshot))
        else:
            show(text + unread_text(snapshot))
    return CLEAN


COMMANDS = {"census": Command(_add_arguments, _run)}
