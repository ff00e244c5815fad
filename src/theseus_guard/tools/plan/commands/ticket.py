"""`theseus ticket`: the brief for clearing one target."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import CLEAN, Command, add_format, add_revision, open_workspace, show, show_json
from theseus_guard.console.worktree import read_file, write_and_stage
from theseus_guard.model import TheseusError
from theseus_guard.rule_table import MOVES
from theseus_guard.tools.plan.brief import write_brief
from theseus_guard.tools.plan.output.ticket import ticket_json, ticket_markdown
from theseus_guard.tools.plan.output.ticket.work import ticket_path
from theseus_guard.tools.plan.prediction import TICKETS_FOLDER
from theseus_guard.tools.plan.subjects import subject_of


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="as printed by `theseus targets` or `theseus census`")
    add_revision(parser)
    parser.add_argument("--move", choices=MOVES, help="default: the move that clears the target; free-seam prepares it")
    parser.add_argument("--save", action="store_true", help=f"write and stage it in {TICKETS_FOLDER}")
    add_format(parser)


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        brief = write_brief(snapshot, subject_of(snapshot, args.id), args.move)
        text, path = ticket_markdown(brief), ticket_path(brief)
        if args.save:
            if read_file(workspace.git, path) is not None:
                raise TheseusError(f"{path} is there already, and may hold your answers; delete it to start again")
            write_and_stage(workspace.git, {path: f"{text}\n".encode()})
    if args.format == "json":
        show_json(ticket_json(brief) | {"files": [path] if args.save else []})
    else:
        show(f"Staged {path}. Answer its questions, and commit it before the work." if args.save else text)
    return CLEAN


COMMANDS = {"ticket": Command(_add_arguments, _run)}
