"""`theseus survey`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_revision,
    open_workspace,
    positive,
    show,
    unread_json,
    unread_text,
)
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import inert
from theseus_guard.rules.areas.knots import without_its_map
from theseus_guard.tools.survey.measures import SAMPLES, take_survey
from theseus_guard.tools.survey.output.data import survey_json, survey_text
from theseus_guard.tools.survey.output.page import survey_page

_PAGE = "theseus-survey.html"


def _add_arguments(parser: ArgumentParser) -> None:
    add_revision(parser)
    where = f"default: standard output, or {_PAGE} for a page when that is a terminal"
    parser.add_argument("-o", "--output", metavar="FILE|-", help=where)
    parser.add_argument("--format", choices=("html", "text", "json"), default="html", help="default: html")
    parser.add_argument("--folders", action="store_true", help="infer the areas from folders, in place of the map")
    parser.add_argument(
        "--samples", type=positive, default=SAMPLES, metavar="N", help=f"commits in the trend; default: {SAMPLES}"
    )


def _result(args: Namespace) -> str:
    with open_workspace(args) as workspace:
        snapshot = workspace.snapshot(args.revision)
        if args.folders:
            snapshot = without_its_map(snapshot)
        survey = take_survey(workspace, snapshot, args.samples)
        if args.format == "json":
            return json.dumps({"schema": 1, **survey_json(survey), **unread_json(snapshot)}, indent=2)
        return survey_page(survey) if args.format == "html" else survey_text(survey) + unread_text(snapshot)


def _run(args: Namespace) -> int:
    output = args.output or (_PAGE if args.format == "html" and sys.stdout.isatty() else "-")
    result = _result(args)
    if output == "-":
        show(result)
        return CLEAN
    try:
        Path(output).parent.mkdir(parents=True, exist_ok=True)
        Path(output).write_text(result + "\n", encoding="utf-8", newline="\n")
    except OSError as error:
        raise TheseusError(f"{output}: cannot write the survey: {error.strerror}") from error
    show(inert(f"Wrote {output}."))
    return CLEAN


COMMANDS = {"survey": Command(_add_arguments, _run)}
