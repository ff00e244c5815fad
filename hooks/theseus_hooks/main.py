"""`theseus-hook`, the entry of every hook in `.pre-commit-hooks.yaml`, which husky and lefthook run too."""

import os
from argparse import Namespace
from collections.abc import Sequence

from theseus_guard import gate
from theseus_guard.cli.check import findings_for, show_findings
from theseus_guard.console.command import CLEAN, guarded, new_parser, open_workspace, program, show
from theseus_guard.ledger.entries import MARKER_PATH
from theseus_guard.model import LEVEL_ORDER, Finding
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import CHECKS
from theseus_hooks.commit import judge_commit
from theseus_hooks.runner import Target, choose_target


def _judge_push(workspace: Workspace, target: Target, args: Namespace) -> list[Finding]:
    """Judges the commits of a push, and leaves in `args` the range that the printed commands need."""
    from theseus_hooks.push import bases_for

    git = workspace.git
    head = git.commit(target.head or "HEAD")
    # A history that shares nothing with the old tip is judged as a first commit is.
    old_tip = target.base if target.base and git.ask("merge-base", git.commit(target.base), head) else None
    bases: Sequence[str | None] = bases_for(git, head, old_tip, target.pushed_to) if old_tip else [None]
    args.base, args.head, args.all = (bases[0], target.head, False) if old_tip else (None, None, True)
    files = git.files(head)
    return gate.judge([workspace.change(base, head, files) for base in bases], args.only)


def _with_staged_change(workspace: Workspace, standing: list[Finding], args: Namespace) -> list[Finding]:
    """Adds what only a change can show, such as a lost reason, to the findings on the whole index."""
    staged = gate.judge(workspace.changes(), args.only)
    if staged:
        args.all = False  # without `--all`, `accept` looks in the staged change and then in the whole index
    told = {(one.rule, one.path, one.line, one.level) for one in staged}
    others = [one for one in standing if (one.rule, one.path, one.line, one.level) not in told]
    return sorted([*staged, *others], key=lambda one: LEVEL_ORDER.index(one.level))


def _show_without_ledger(findings: Sequence[Finding], args: Namespace) -> int:
    """Nobody asked about the old copies, and nothing says which of them are old."""
    old = {finding.id for finding in findings if finding.rule == "duplicate" and finding.level == "block"}
    code = show_findings([one._replace(level="warn") if one.id in old else one for one in findings], args)
    if old:
        show(f"Nothing is staged and there is no ledger, so old copies only warn. To record them: {program()} bless")
    return code


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        git = workspace.git
        target = choose_target(os.environ, lambda: git.ask("diff", "--cached", "--quiet", "--no-ext-diff") is None)
        if target.pushed_to:
            findings = _judge_push(workspace, target, args)
        elif target.base or target.all:
            args.base, args.head, args.all = target.base, target.head, target.all
            findings = findings_for(workspace, args, args.only)
            if target.all and not target.is_unasked:
                findings = _with_staged_change(workspace, findings, args)
        else:
            findings = judge_commit(workspace, args.only)
        if args.head and git.commit(args.head) == git.find_commit("HEAD"):
            args.head = None  # the commands that we print must still work after the next commit
        if findings and target.is_unasked and MARKER_PATH not in git.files(None):
            return _show_without_ledger(findings, args)
    return show_findings(findings, args) if findings else CLEAN


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("theseus-hook", "Judge what the hook manager is about to let through.")
    parser.add_argument("--only", action="append", choices=CHECKS, default=[], help="run this check; may be repeated")
    parser.add_argument("--config", metavar="FILE", help="use these settings on both sides of the change")
    parser.add_argument("filenames", nargs="*", help="ignored: the change is read from git")
    parser.set_defaults(format="text", base=None, head=None, all=False)
    return guarded(lambda: _run(parser.parse_args(argv)))
