"""`theseus schema`."""

from argparse import Namespace
from importlib.resources import files

from theseus_guard.console.command import CLEAN, Command, show


def _run(args: Namespace) -> int:
    show(files("theseus_guard").joinpath("config.schema.json").read_text(encoding="utf-8").rstrip())
    return CLEAN


COMMANDS = {"schema": Command(lambda parser: None, _run)}
