"""`theseus rank`."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import CLEAN, Command, add_format, show, show_json
from theseus_guard.repo.workspace import Workspace
from theseus_guard.tools.judge.commands.ticker import Ticker
from theseus_guard.tools.judge.output import rank as output
from theseus_guard.tools.judge.rank import rank


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("branches", nargs="+", metavar="BRANCH", help="an attempt; any revision will do")
    parser.add_argument("--base", metavar="REV", help="where the attempts started, if they share later commits too")
    parser.add_argument("--halfway", action="store_true", help="drop attempts that pass under half the leader's tests")
    add_format(parser, ["markdown"])


def _run(args: Namespace) -> int:
    with Workspace(config=args.config) as workspace, Ticker() as ticker:
        ranking = rank(workspace, args.branches, args.base, args.halfway, ticker.tell)
    if args.format == "json":
        show_json(output.as_json(ranking))
    else:
        show(output.as_markdown(ranking) if args.format == "markdown" else output.as_text(ranking))
    return CLEAN


COMMANDS = {"rank": Command(_add_arguments, _run)}
