"""`theseus backtest`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence

from theseus_guard import gate
from theseus_guard.console.command import (
    CLEAN,
    Command,
    add_format,
    open_workspace,
    positive,
    show,
    show_json,
    use_colour,
)
from theseus_guard.model import LEVEL_ORDER
from theseus_guard.output.findings import findings_json, headline
from theseus_guard.output.plain import counted, inert, table
from theseus_guard.rule_table import CHECKS, RULES
from theseus_guard.rules.unread import unread_line
from theseus_guard.shares import percent
from theseus_guard.tools.backtest.history import Trial, backtest

_SHOWN_PER_COMMIT = 8


def _add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("revision", nargs="?", default="HEAD", metavar="REV", help="the newest commit; default: HEAD")
    parser.add_argument("--last", type=positive, default=100, metavar="N", help="how many commits; default: 100")
    parser.add_argument("--only", action="append", choices=CHECKS, default=[], help="run this check; may be repeated")
    add_format(parser)


def _rates(trials: Sequence[Trial]) -> list[dict[str, object]]:
    """Counts the commits that each rule would have met at each level."""
    hits: Counter[tuple[str, str]] = Counter(
        pair for trial in trials for pair in {(finding.rule, finding.level) for finding in trial.findings}
    )
    pairs = [(rule, level) for level in LEVEL_ORDER for rule in RULES if hits[rule, level]]
    return [
        {"rule": rule, "level": level, "commits": hits[rule, level], "share": percent(hits[rule, level], len(trials))}
        for rule, level in pairs
    ]


def _trial_text(trial: Trial) -> str:
    lines = [f"  {headline(finding, use_colour())}" for finding in trial.findings[:_SHOWN_PER_COMMIT]]
    if len(trial.findings) > _SHOWN_PER_COMMIT:
        lines.append(f"  and {len(trial.findings) - _SHOWN_PER_COMMIT:,} more")
    if trial.problem:
        lines.append(inert(f"  could not check: {trial.problem}"))
    return "\n".join([inert(f"{trial.commit.id[:10]} {trial.commit.subject}"), *lines, ""])


def _not_read(trials: Sequence[Trial]) -> list[str]:
    return sorted({path for trial in trials for path in trial.not_read})


def _trial_json(trial: Trial) -> dict[str, object]:
    row = {"commit": trial.commit.id, "subject": trial.commit.subject, "findings": findings_json(trial.findings)}
    return {**row, "error": trial.problem} if trial.problem else {**row}


def _text(trials: Sequence[Trial], blocked: int, cut_short: bool) -> str:
    rows = [(rate["rule"], rate["level"], rate["commits"], f"{rate['share']}%") for rate in _rates(trials)]
    lines = [_trial_text(trial) for trial in trials if trial.findings or trial.problem]
    lines += table([("rule", "level", "commits", "share"), *rows], indent="") if rows else []
    share = percent(blocked, len(trials)) or 0
    lines.append(f"{blocked:,} of {counted(len(trials), 'commit')} would have been blocked ({share}%).")
    if unchecked := sum(bool(trial.problem) for trial in trials):
        lines.append(f"{unchecked:,} of them could not be checked, so the true share may be higher.")
    if cut_short:
        lines.append("This clone is shallow, so older commits are missing.")
    if not_read := _not_read(trials):
        lines.append(unread_line(not_read))
    return "\n".join(lines)


def _run(args: Namespace) -> int:
    with open_workspace(args) as workspace:
        trials = backtest(workspace, args.revision, args.last, args.only)
        cut_short = len(trials) < args.last and workspace.git.is_shallow()
    blocked = sum(gate.blocks(trial.findings) for trial in trials)
    if args.format == "json":
        totals = {"blocked": blocked, "rates": _rates(trials), "shallow": cut_short, "not_read": _not_read(trials)}
        show_json({"commits": list(map(_trial_json, trials)), **totals})
    else:
        show(_text(trials, blocked, cut_short))
    return CLEAN


COMMANDS = {"backtest": Command(_add_arguments, _run)}
