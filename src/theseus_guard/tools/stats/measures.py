"""Gathers the figures of `theseus stats`."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.ledger.entries import MARKER_PATH
from theseus_guard.model import Finding
from theseus_guard.repo.git import Git
from theseus_guard.repo.history import Commit, ListedCommit, list_commits, read_history
from theseus_guard.repo.told import Told, read_told
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rule_table import RULES
from theseus_guard.rules.areas.relabels import with_relabels_joined
from theseus_guard.settings import SETTINGS_PATH
from theseus_guard.tools.backtest.history import backtest
from theseus_guard.tools.stats.density import Density, measure_densities
from theseus_guard.tools.stats.quieten import MostlyAccepted, Outcome, mostly_accepted
from theseus_guard.tools.stats.rulings import Ruling, read_rulings

MOST_REPLAYED = 200  # commits, unless a date is given
_LEAST_BEFORE = 100  # commits between the first two measurements
_HOOK_FILES = (
    *(".pre-commit-config.y*ml", "prek.toml", "*.husky/pre-commit", "*lefthook.*"),
    *(".github/workflows/", ".gitlab-ci.yml"),
)


class Landed(NamedTuple):
    commit: Commit
    finding: Finding


class Stats(NamedTuple):
    set_up: ListedCommit | None
    replayed: int  # commits
    not_replayed: int  # older commits that belong to the period
    rulings: list[Ruling]
    landed: list[Landed]
    told: list[Told]
    densities: dict[str, Density]  # by "before", "set_up" and "now"
    mostly_accepted: list[MostlyAccepted]
    problems: list[str]
    is_shallow: bool

    def by_rule(self) -> dict[str, dict[str, int]]:
        counts = {
            "accepted": Counter(ruling.entry.rule for ruling in self.rulings),
            "landed": Counter(one.finding.rule for one in self.landed),
            "landed_blocking": Counter(one.finding.rule for one in self.landed if one.finding.level == "block"),
            "told": Counter(one.rule for one in self.told),
            "mended": Counter(one.rule for one in self.told if one.state == "mended"),
        }
        rows = {rule: {name: counter[rule] for name, counter in counts.items()} for rule in RULES}
        return {rule: row for rule, row in rows.items() if any(row.values())}


def _commits_since_setup(git: Git, history: Sequence[ListedCommit]) -> int | None:
    """The gate was set up by the first commit that has our settings or ledger, or names us in a hook or a CI job."""
    tip = history[0].id
    found = read_history(git, tip, "--first-parent", paths=[MARKER_PATH, SETTINGS_PATH])
    found += read_history(git, tip, "--first-parent", "-Gtheseus", paths=_HOOK_FILES)
    signs = {commit.id for commit in found}
    return max((age for age, commit in enumerate(history) if commit.id in signs), default=None)


def _landed(workspace: Workspace, tip: str, last: int, ruled: set[str]) -> tuple[list[Landed], list[str]]:
    """Gives what got past the gate, and the commits that could not be checked. `ruled` was accepted at some time."""
    landed, problems = [], []
    for trial in backtest(workspace, tip, last) if last else []:
        if trial.problem:
            problems.append(f"{trial.commit.id[:10]}: {trial.problem}")
        for finding in with_relabels_joined(trial.findings):
            # A notice, such as that the settings changed, asks for no ruling.
            if finding.level in ("block", "warn") and RULES[finding.rule].check and finding.id not in ruled:
                landed.append(Landed(trial.commit, finding))
    return landed, problems


def _outcomes(rulings: Sequence[Ruling], landed: Sequence[Landed], told: Sequence[Told]) -> list[Outcome]:
    return [
        *(Outcome(one.entry.rule, posixpath.dirname(one.entry.path), True) for one in rulings),
        *(Outcome(one.finding.rule, posixpath.dirname(one.finding.path), False) for one in landed),
        *(Outcome(one.rule, one.folder, False) for one in told if one.state == "mended"),
    ]


def _moments(history: Sequence[ListedCommit], since_setup: int | None, period: int) -> dict[str, ListedCommit]:
    """Chooses where to measure the code: as long before the setup as it is since, at the setup, and now."""
    ages = {"before": period, "now": 0}
    if since_setup is not None:
        ages = {"before": since_setup + max(since_setup, _LEAST_BEFORE), "set_up": since_setup, "now": 0}
    return {moment: history[min(age, len(history) - 1)] for moment, age in ages.items()}


def _period(history: Sequence[ListedCommit], since: int | None, since_setup: int | None) -> int:
    """Counts the commits to answer for. The first of all only brings what was there before."""
    if since is not None:
        period = max((age + 1 for age, commit in enumerate(history) if commit.time >= since), default=0)
    else:
        period = len(history) if since_setup is None else since_setup
    return min(period, len(history) - 1)


def take_stats(workspace: Workspace, revision: str, since: int | None) -> Stats:
    """`since` is a time in seconds. Without it, the period starts when the gate was set up."""
    git = workspace.git
    snapshot = workspace.snapshot(revision)
    history = list_commits(git, "--first-parent", git.commit(revision))
    tip, since_setup = history[0].id, _commits_since_setup(git, history)
    period = _period(history, since, since_setup)
    replayed = period if since is not None else min(period, MOST_REPLAYED)

    rulings, unread = read_rulings(git, tip)
    landed, unchecked = _landed(workspace, tip, replayed, {ruling.entry.finding for ruling in rulings})
    rulings = [ruling for ruling in rulings if ruling.time >= (since or 0)]
    told = [one for one in read_told(git) if one.time >= (since or 0)]
    # A share must be taken over one period, and older acceptances have no findings to be compared with.
    start = history[replayed].time if replayed < period else 0
    recent = [ruling for ruling in rulings if ruling.time >= start]
    return Stats(
        set_up=None if since_setup is None else history[since_setup],
        replayed=replayed,
        not_replayed=period - replayed,
        rulings=rulings,
        landed=landed,
        told=told,
        densities=measure_densities(workspace, _moments(history, since_setup, replayed), snapshot.settings),
        mostly_accepted=mostly_accepted(_outcomes(recent, landed, told), snapshot.settings),
        problems=unread + unchecked,
        is_shallow=git.is_shallow(),
    )
