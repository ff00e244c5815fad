"""`theseus targets`: what to clear next."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    add_revision,
    open_workspace,
    positive,
    program,
    show,
    show_json,
    unread_json,
    unread_text,
)
from theseus_guard.tools.census.churn import Churn
from theseus_guard.tools.census.ranking import DAYS, Census, take_census
from theseus_guard.tools.plan.output.targets import targets_json, targets_text
from theseus_guard.tools.plan.subjects import KINDS
from theseus_guard.tools.plan.targets import TOP, rank_targets


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    parser.add_argument("--top", type=positive, default=TOP, metavar="N", help=f"default: {TOP}")
    parser.add_argument("--kind", action="append", choices=KINDS, help="list only this kind; may be repeated")
    add_format(parser)


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot, kinds = workspace.snapshot(args.revision), args.kind or KINDS
        churn = Churn(workspace.git, snapshot, DAYS)
        is_needed = "decision" in kinds
        census = take_census(workspace.git, snapshot, workspace.progress, churn) if is_needed else Census([], 0, False)
        targets = rank_targets(snapshot, census, churn, args.top, kinds)
        if args.format == "json":
            about = {"days": DAYS, "shallow": churn.is_cut_short, "inferred": snapshot.area_map.inferred}
            show_json({"targets": targets_json(targets), **about, **unread_json(snapshot)})
        else:
            show(targets_text(targets, program(), churn.is_cut_short) + unread_text(snapshot))
    return CLEAN


COMMANDS = {"targets": Command(_add_arguments, _run)}
