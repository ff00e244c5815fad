"""`theseus cochange`."""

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
)
from theseus_guard.output.plain import counted, table
from theseus_guard.tools.cochange.pairs import BULK_FILES, CoChange, cochange


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    parser.add_argument("--days", type=positive, default=60, metavar="N", help="before the commit; default: 60")
    parser.add_argument("--top", type=positive, default=25, metavar="N", help="pairs to show as text; default: 25")
    add_format(parser)


def _text(result: CoChange, top: int) -> str:
    rows = [
        (" + ".join(pair.areas), pair.changes, pair.bulk, f"{pair.share}%", "" if pair.linked else "no import link")
        for pair in result.pairs[:top]
    ]
    window = f"{counted(result.commits, 'first-parent commit')} over {counted(result.days, 'day')}"
    notes = {
        f"{counted(len(result.pairs), 'pair')} in {window}.": True,
        f"Bulk: changes to over {BULK_FILES} source files. Share: of the changes to either area.": rows,
        f"Left out: {counted(len(result.unmapped), 'changed file')} that no area claims.": result.unmapped,
        "History is shallow, so these counts may be too low; `git fetch --unshallow` completes it.": result.shallow,
    }
    lines = [*table([("areas", "changes", "bulk", "share", ""), *rows], indent=""), ""] if rows else []
    return "\n".join([*lines, *(note for note, applies in notes.items() if applies)])


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        result = cochange(workspace.git, workspace.snapshot(args.revision), args.days)
    if args.format == "json":
        show_json(result._asdict() | {"pairs": [pair._asdict() for pair in result.pairs]})
    else:
        show(_text(result, args.top))
    return CLEAN


COMMANDS = {"cochange": Command(_add_arguments, _run)}
