"""`theseus report`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from theseus_guard.cli.check import reader_of
from theseus_guard.console.command import CLEAN, Command, add_format, add_range, changes_for, open_workspace, show
from theseus_guard.console.worktree import path_in
from theseus_guard.model import TheseusError
from theseus_guard.output.outputs import FORMATS
from theseus_guard.repo.change import Change
from theseus_guard.repo.git import Git
from theseus_guard.report import Report, build_report
from theseus_guard.rule_table import MOVES


def _add_arguments(parser: ArgumentParser) -> None:
    add_range(parser)
    add = parser.add_argument
    add("--move", choices=MOVES, help="what the change sets out to do; adds its checklist")
    add("--ticket", metavar="FILE", help="score the prediction of this ticket, which also declares the move")
    add("--replay", metavar="FILE", help="the JSON of `theseus replay` for the same commits")
    add(
        "--probe",
        metavar="FILE",
        action="append",
        default=[],
        help="the JSON of `theseus probe` at the head; may be repeated",
    )
    add_format(parser, list(FORMATS))


def _read(file: str) -> bytes:
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise TheseusError(f"{file}: cannot be read: {error.strerror}") from error


def _scored_report(git: Git, changes: Sequence[Change], args: Namespace) -> Report:
    from theseus_guard.tools.plan import scoring
    from theseus_guard.tools.plan.held import prediction_edits
    from theseus_guard.tools.plan.prediction import parse_prediction
    from theseus_guard.tools.plan.results import read_probes, read_replay

    change, results = changes[0], {}
    if args.replay:
        results["replay_differences"] = read_replay(_read(args.replay), args.replay, change)
    if args.probe:
        results["pins"] = read_probes([(_read(file), file) for file in args.probe], change)
    if args.ticket is None:
        if not args.move:
            raise TheseusError("--replay and --probe fill a checklist, so they need --ticket or --move")
        return scoring.with_judges(build_report(git, changes, args.move), results)
    prediction = parse_prediction(_read(args.ticket), args.ticket)
    if args.move not in (None, prediction.move):
        raise TheseusError(f"{args.ticket}: its move is {prediction.move}, but --move says {args.move}")
    report = scoring.scored(git, change, build_report(git, changes, prediction.move), args.ticket, prediction, results)
    path = path_in(git.root, args.ticket)
    is_tracked = path in change.base.files or path in change.head.files
    return scoring.with_edits(report, prediction_edits(git, change, path, prediction) if is_tracked else [])


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        changes = changes_for(workspace, args)
        if args.ticket is not None or args.replay or args.probe:
            report = _scored_report(workspace.git, changes, args)
        else:
            report = build_report(workspace.git, changes, args.move)
    show(FORMATS[args.format].of_report(report, reader_of(args)))
    return CLEAN


COMMANDS = {"report": Command(_add_arguments, _run)}
