"""`theseus lsp`."""

from argparse import ArgumentParser, Namespace

from theseus_guard.console.command import CLEAN, Command
from theseus_guard.model import TheseusError


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="has no effect; some editors always pass it")


def _run(args: Namespace) -> int:
    try:
        from theseus_guard.editor.server import Editor
    except ImportError as error:
        raise TheseusError(f"{error}; the language server needs the extra `lsp`: install theseus-guard[lsp]") from error
    Editor(args.config).server.start_io()
    return CLEAN


COMMANDS = {"lsp": Command(_add_arguments, _run)}
