"""`theseus probe`."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import CLEAN, Command, add_format, positive, show, show_json
from theseus_guard.repo.git import Git
from theseus_guard.tools.judge import rewrites
from theseus_guard.tools.judge.commands.ticker import Ticker
from theseus_guard.tools.judge.output import probe as output
from theseus_guard.tools.judge.probe import Request, probe
from theseus_guard.tools.judge.scratch import DEFAULT_SECONDS


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the Python, JavaScript or TypeScript file to rewrite")
    add("--test", required=True, metavar="CMD", help="a shell command that writes JUnit XML to {junit}")
    add("--rev", default="HEAD", metavar="REV", help="the commit to probe; default: HEAD")
    add("--rewrite", action="append", choices=rewrites.NAMES, help="try only this one; may be repeated")
    add("--timeout", type=positive, default=DEFAULT_SECONDS, metavar="SECONDS", help="a run; default: %(default)s")
    add_format(parser)


def _run(args: Namespace) -> int:
    request = Request(args.file, args.test, args.rev, args.rewrite or (), args.timeout)
    with Ticker() as ticker:
        result = probe(Git(), request, ticker.tell)
    if args.format == "json":
        show_json(output.as_json(result))
    else:
        show(output.as_text(result))
    return CLEAN


COMMANDS = {"probe": Command(_add_arguments, _run)}
