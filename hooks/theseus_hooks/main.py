"""`theseus-hook`, the entry of every hook in `.pre-commit-hooks.yaml`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from theseus_guard import gate
from theseus_guard.cli.check import findings_for, show_findings
from theseus_guard.cli.command import CLEAN, guarded, open_workspace
from theseus_guard.rules import CHECKS
from theseus_hooks.runner import choose_target


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        git = workspace.git
        target = choose_target(os.environ, lambda: git.ask("diff", "--cached", "--quiet", "--no-ext-diff") is None)
        if target.head and not target.base:
            head = git.commit(target.head)
            findings = gate.judge([workspace.change(None, head, git.files(head))], args.only)
            args.base, args.head, args.all = None, None, True
        else:
            args.base, args.head, args.all = target
            findings = findings_for(workspace, args, args.only)
        if args.head and git.commit(args.head) == git.find_commit("HEAD"):
            args.head = None  # the commands that we print must still work after the next commit
    return show_findings(findings, args) if findings else CLEAN


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="theseus-hook", description="Judge what pre-commit or prek is about to let through.")
    parser.add_argument("--only", action="append", choices=CHECKS, default=[], help="run this check; may be repeated")
    parser.add_argument("--config", metavar="FILE", help="use these settings on both sides of the change")
    parser.add_argument("filenames", nargs="*", help="ignored: the change is read from git")
    parser.set_defaults(format="text")
    return guarded(lambda: _run(parser.parse_args(argv)))
