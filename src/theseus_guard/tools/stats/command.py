"""`theseus stats`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime

from theseus_guard.console.command import CLEAN, Command, add_format, open_workspace, show, show_json
from theseus_guard.model import TheseusError
from theseus_guard.tools.stats.measures import MOST_REPLAYED, take_stats
from theseus_guard.tools.stats.output import stats_json, stats_markdown, stats_text


def _time_of(date: str) -> int:
    """Git would read any text as some date, so a slip of the hand would give wrong figures."""
    try:
        return int(datetime.fromisoformat(date).timestamp())
    except (ValueError, OverflowError, OSError):
        raise ArgumentTypeError(f"'{date}' is not a date such as 2026-03-01") from None


def _add_arguments(parser: ArgumentParser) -> None:
    default = f"since the gate was set up, and at most {MOST_REPLAYED} commits are replayed"
    parser.add_argument("--since", type=_time_of, metavar="DATE", help=f"as YYYY-MM-DD; default: {default}")
    add_format(parser, ["markdown"])


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        if workspace.git.find_commit("HEAD") is None:
            raise TheseusError("there are no commits yet, so there is nothing to count")
        stats = take_stats(workspace, "HEAD", args.since)
    if args.format == "json":
        show_json(stats_json(stats))
    else:
        show(stats_markdown(stats) if args.format == "markdown" else stats_text(stats))
    return CLEAN


COMMANDS = {"stats": Command(_add_arguments, _run)}
