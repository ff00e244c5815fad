"""`theseus replay`."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from theseus_guard.console.command import BLOCKED, CLEAN, Command, add_format, positive, show, show_json
from theseus_guard.model import TheseusError
from theseus_guard.output.plain import inert
from theseus_guard.repo.git import Git
from theseus_guard.tools.judge.commands.ticker import Ticker
from theseus_guard.tools.judge.drafts.draft import Draft, Source
from theseus_guard.tools.judge.drafts.javascript import draft_javascript
from theseus_guard.tools.judge.drafts.python import draft_python
from theseus_guard.tools.judge.output import replay as output
from theseus_guard.tools.judge.replay import replay
from theseus_guard.tools.judge.replay_runner import Request
from theseus_guard.tools.judge.runtimes import Node, Python, split_names
from theseus_guard.tools.judge.scratch import DEFAULT_SECONDS, path_in_repository


def _variable(text: str) -> tuple[str, str]:
    name, given, value = text.partition("=")
    if not name or not (given or name in os.environ):
        raise ArgumentTypeError(f"'{name}' is not set; give NAME=VALUE")
    return name, value if given else os.environ[name]


def _program(text: str) -> str:
    return os.path.basename(text).removesuffix(".exe")


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    repeated = partial(add, action="append", default=[])
    number = partial(add, type=positive, metavar="N")
    add(
        "scenarios",
        nargs="?",
        metavar="SCENARIOS",
        help="a Python, JavaScript or TypeScript file with generate and run",
    )
    add("--base", metavar="REV", help="the old code")
    repeated("--scaffold", metavar="PATH[:NAME,…]", help="draft SCENARIOS for these functions, and run nothing")
    add("--head", default="HEAD", metavar="REV", help="the new code; default: HEAD")
    number("--inputs", default=3000, help="generated for each seed; default: %(default)s")
    number("--seeds", default=2, help="how many seeds; default: %(default)s")
    add("--seed", type=int, default=1, metavar="N", help="the first seed; default: %(default)s")
    add("--self-check", action="store_true", help="first prove the scenarios: old against old, mutants, coverage")
    repeated("--cover", metavar="PATH[:NAME,…]", help="the lines that --self-check counts; default: the changed files")
    add("--capture", default="", metavar="CMD", help="a test command whose calls to --function become inputs")
    repeated("--function", metavar="NAME", help="what to capture, as package.module.function or src/a.ts:function")
    add("--python", default=sys.executable, metavar="PATH", help="the interpreter that has your dependencies")
    add("--node", default="node", metavar="PATH", help="the Node.js for JavaScript and TypeScript")
    add("--loader", default="", metavar="MODULE", help="for `node --import`; default: the project's, such as tsx")
    repeated("--env", type=_variable, metavar="NAME[=VALUE]", help="let this variable into the scrubbed environment")
    repeated("--allow-write", type=os.path.abspath, metavar="PATH", help="let the code change this file or folder")
    repeated("--allow-run", type=_program, metavar="PROGRAM", help="let the code run this, which nothing then guards")
    number("--timeout", default=DEFAULT_SECONDS, metavar="SECONDS", help="a process; default: %(default)s")
    number("--input-timeout", default=10, metavar="SECONDS", help="an input; default: %(default)s")
    add_format(parser)


def _source(git: Git, files: Mapping[str, str], typed: str, base: str | None) -> Source:
    """From the commit `base`, since the inputs are made for the old code; without one, from disk."""
    file, names = split_names(typed)
    path = path_in_repository(git, file)
    if path is None or not path.endswith((*Python.suffixes, *Node.suffixes)):
        raise TheseusError(f"--scaffold {typed}: give a Python, JavaScript or TypeScript file of this repository")
    if not (path in files if base else os.path.isfile(file)):
        raise TheseusError(f"--scaffold {file}: there is no such file in {base or 'the working tree'}")
    content = git.blob(files[path]) if base else Path(file).read_bytes()
    return Source(path, content, names)


def _draft(args: Namespace) -> Draft:
    git = Git()
    files = git.files(git.commit(args.base) if args.base else None)
    sources = [_source(git, files, typed, args.base) for typed in args.scaffold]
    paths = [*(source.path for source in sources), *filter(None, [args.scenarios])]
    if all(path.endswith(Node.suffixes) for path in paths):
        # A draft outside the repository is run from its root.
        return draft_javascript(sources, path_in_repository(git, os.path.dirname(args.scenarios or "")) or "")
    if any(path.endswith(Node.suffixes) for path in paths):
        raise TheseusError("one draft has one language: SCENARIOS.py for Python, SCENARIOS.mjs for the others")
    return draft_python(sources, files)


def _scaffold(args: Namespace) -> int:
    draft = _draft(args)
    if args.scenarios:
        if os.path.lexists(args.scenarios):
            raise TheseusError(f"{args.scenarios} is there already; give another name, or none to print the draft")
        Path(args.scenarios).write_text(draft.text, encoding="utf-8", newline="\n")
    if args.format == "json":
        show_json({"scenarios": draft.text, "left_out": draft.left_out})
    else:
        for name, why in draft.left_out.items():
            print(inert(f"theseus: {name} is left out, because it uses {why}"), file=sys.stderr)
        show(inert(f"Wrote {args.scenarios}. Read it before you run it.") if args.scenarios else draft.text.rstrip())
    return CLEAN


def _run(args: Namespace) -> int:
    if args.scaffold:
        return _scaffold(args)
    if not args.scenarios or not args.base:
        raise TheseusError("replay needs SCENARIOS and --base REV; `replay --scaffold PATH` drafts the first")
    if args.function and not args.capture:
        raise TheseusError("--function needs --capture CMD, the tests that call it")
    if args.cover and not args.self_check:
        raise TheseusError("--cover has a meaning only with --self-check")
    request = Request(
        scenarios=args.scenarios,
        base=args.base,
        head=args.head,
        seeds=range(args.seed, args.seed + args.seeds),
        per_seed=args.inputs,
        self_check=args.self_check,
        cover=args.cover,
        capture=args.capture,
        functions=args.function,
        python=args.python,
        node=args.node,
        loader=args.loader,
        variables=dict(args.env),
        writable=args.allow_write,
        programs=args.allow_run,
        seconds=args.timeout,
        input_seconds=args.input_timeout,
    )
    with Ticker() as ticker:
        result = replay(Git(), request, ticker.tell)
    if args.format == "json":
        show_json(output.as_json(result))
    else:
        show(output.as_text(result))
    return CLEAN if result.ok else BLOCKED


COMMANDS = {"replay": Command(_add_arguments, _run)}
