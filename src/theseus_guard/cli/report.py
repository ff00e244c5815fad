"""`theseus report`."""

from argparse import ArgumentParser, Namespace

from theseus_guard.cli.check import commands_for
from theseus_guard.cli.command import CLEAN, Command, add_format, add_range, open_workspace, show, show_json, use_colour
from theseus_guard.formats.comment import Context, report_markdown
from theseus_guard.formats.report import report_json, report_text
from theseus_guard.formats.sarif import sarif
from theseus_guard.report import build_report
from theseus_guard.rules import MOVES


def _add_arguments(parser: ArgumentParser) -> None:
    add_range(parser)
    parser.add_argument("--move", choices=MOVES, help="what the change sets out to do; adds its checklist")
    add_format(parser, ("markdown", "sarif"))


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        report = build_report(workspace.git, workspace.changes(args.base, args.head), args.move)
    if args.format == "json":
        show_json(report_json(report))
    elif args.format == "markdown":
        show(
            report_markdown(
                report, Context(accept_flags=f"--base {report.base[:12]}" if report.base and args.base else "")
            )
        )
    else:
        show(
            sarif(report.findings) if args.format == "sarif" else report_text(report, commands_for(args), use_colour())
        )
    return CLEAN


COMMANDS = {"report": Command(_add_arguments, _run)}
