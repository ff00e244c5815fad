"""What all commands share: their shape, common flags, and how they print and end."""

import atexit
import gc
import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from theseus_guard.model import TheseusError
from theseus_guard.output.plain import command_line, counted, inert, json_text

if TYPE_CHECKING:
    from theseus_guard.repo.change import Change
    from theseus_guard.repo.snapshot import Snapshot
    from theseus_guard.repo.workspace import Workspace

CLEAN, BLOCKED, COULD_NOT_CHECK, INTERRUPTED = 0, 1, 2, 130


class Command(NamedTuple):
    add_arguments: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], int]


def new_parser(name: str, description: str) -> ArgumentParser:
    """Its help has a fixed width. To ask for the terminal's, argparse would import shutil on every run."""
    return ArgumentParser(name, description=description, formatter_class=lambda prog: HelpFormatter(prog, width=78))


def add_format(parser: ArgumentParser, extra: Sequence[str] = ()) -> None:
    parser.add_argument(
        "--format", choices=dict.fromkeys(("text", "json", *extra)), default="text", help="default: text"
    )


def add_revision(parser: ArgumentParser) -> None:
    parser.add_argument("revision", nargs="?", metavar="REV", help="the commit to read; default: the index")


def add_range(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REV", help="take merge-base(REV, head)..head instead of the staged change")
    parser.add_argument("--head", metavar="REV", help="with --base; default: HEAD")
    parser.add_argument(
        "--worktree", action="store_true", help="take the files on disk, untracked ones too; writes nothing to git"
    )


def changes_for(workspace: "Workspace", args: Namespace) -> "list[Change]":
    """The change that the flags of `add_range` name, against each of its parents."""
    return workspace.changes(args.base, args.head, getattr(args, "worktree", False))


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number, 1 or more")
    return int(text)


def reason_text(text: str) -> str:
    """The `…` that we print is a blank to fill in, not a reason."""
    if sum(map(str.isalpha, text)) < 2:
        raise ArgumentTypeError("say why in words, for the reviewer")
    return text.strip()


def show(text: str) -> None:
    """Prints a result. A reader that went away does not change the verdict."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_json(data: dict[str, object]) -> None:
    show(json_text(data))


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def progress(task: str, done: int, total: int) -> None:
    """One line on a terminal, which clears itself at the end."""
    if sys.stderr.isatty():
        line = f"theseus: {task} {done}/{total}"
        print(f"\r{line}" if done < total else f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)


def open_workspace(args: Namespace) -> "Workspace":
    from theseus_guard.repo.workspace import Workspace

    return Workspace(config=args.config, progress=progress)


def unread_json(snapshot: "Snapshot") -> dict[str, object]:
    """The source files that a standing measure could not fully read."""
    return {"unreadable": [{"path": path, "cause": cause} for path, cause in snapshot.problems.items()]}


def unread_text(snapshot: "Snapshot") -> str:
    """The same as lines to append to a result."""
    from theseus_guard.rules.notices import is_misread

    misread = {path for path in snapshot.problems if is_misread(snapshot, path)}
    causes = [f"{path}: {cause}" for path, cause in snapshot.problems.items() if path not in misread]
    if misread:  # in C, that can be most files
        causes.append(
            f"parts of {counted(len(misread), 'file')} that the grammar cannot follow; --format json lists them."
        )
    return "".join("\n" + inert(f"Not fully read: {cause}") for cause in causes)


def program() -> str:
    """How to type `theseus` so that it works: a hook's environment is not on the PATH of its user."""
    import shutil

    beside_python = shutil.which("theseus", path=os.path.dirname(sys.executable))
    on_path = shutil.which("theseus")
    ours = {os.path.realpath(sys.argv[0]), os.path.realpath(beside_python or sys.argv[0])}
    if on_path and not os.environ.get("PRE_COMMIT") and os.path.realpath(on_path) in ours:
        return "theseus"
    return command_line([beside_python] if beside_python else [sys.executable, "-P", "-m", "theseus_guard"])


def guarded(work: Callable[[], int]) -> int:
    """Runs a command so that every way of failing gives one message and its own exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(200_000, 20, 20)  # parsing makes millions of objects and hardly any cycles
    atexit.register(gc.freeze)  # or the interpreter would search them all as it ends
    try:
        return work()
    except KeyboardInterrupt:
        return INTERRUPTED
    except (TheseusError, OSError) as error:
        problem = str(error)
    except Exception as error:
        # Python would exit with 1, which means "blocked".
        if os.environ.get("THESEUS_DEBUG"):
            raise
        problem = f"internal error: {error!r}; set THESEUS_DEBUG=1 to see where"
    print(f"theseus: {inert(problem)}", file=sys.stderr)
    return COULD_NOT_CHECK
