"""Every standing measure of one snapshot, and the trend that led to it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.repo.history import list_commits
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report.shape import FileShape, file_shapes, length
from theseus_guard.rules.areas.knots import ImportMap, import_map
from theseus_guard.rules.copies.blessed import blocking_groups
from theseus_guard.rules.copies.clones import Group
from theseus_guard.tools.census.churn import Churn
from theseus_guard.tools.census.ranking import DAYS, Census, take_census
from theseus_guard.tools.cochange.pairs import CoChange, cochange
from theseus_guard.tools.plan.targets import Target, rank_targets

SAMPLES = 12
_TARGETS = 3


class Sample(NamedTuple):
    commit: str
    time: int
    files: int
    duplicates: int  # groups of the kinds that block
    copies: int  # functions in those groups
    knots: int


class Survey(NamedTuple):
    name: str
    commit: str | None  # None for the index
    areas: list[str]
    inferred: bool
    imports: ImportMap
    duplicates: int
    census: Census
    shapes: list[FileShape]
    cochange: CoChange
    trend: list[Sample]  # oldest first
    unreadable: dict[str, str]
    targets: Sequence[Target]  # the next few
    copies: Sequence[Group]  # the duplicate groups, most repeated lines first


def repeated_lines(group: Group) -> int:
    """Counts the lines that would go if only the longest copy stayed."""
    lengths = [length(member.function) for member in group.members]
    return sum(lengths) - max(lengths)


def take_survey(workspace: Workspace, snapshot: Snapshot, samples: int) -> Survey:
    git, imports = workspace.git, import_map(snapshot)
    linked = {area for link in imports.links for area in link}
    churn, copies = Churn(git, snapshot, DAYS), blocking_groups(snapshot)
    census = take_census(git, snapshot, workspace.progress, churn)
    return Survey(
        name=os.path.basename(git.root),
        commit=snapshot.commit,
        areas=sorted(linked.union(map(snapshot.area_map.area_of, snapshot.sources))),
        inferred=snapshot.area_map.inferred,
        imports=imports,
        duplicates=len(copies),
        census=census,
        shapes=file_shapes(snapshot, snapshot.sources),
        cochange=cochange(git, snapshot),
        trend=_trend(workspace, snapshot, samples),
        unreadable=snapshot.problems,
        targets=rank_targets(snapshot, census, churn)[:_TARGETS],
        copies=sorted(copies, key=lambda group: (-repeated_lines(group), group.members[0].label)),
    )


def _trend(workspace: Workspace, snapshot: Snapshot, samples: int) -> list[Sample]:
    """Evenly spaced first-parent commits. All are read under today's settings, so that only the code moves the line."""
    git = workspace.git
    tip = snapshot.commit or git.find_commit("HEAD")
    history = list_commits(git, "--first-parent", tip) if tip else []
    count = min(samples, len(history))
    trend = []
    for number in range(count):
        commit, time, _ = history[number * (len(history) - 1) // max(1, count - 1)]
        past = Snapshot(workspace.store, commit, git.files(commit), snapshot.settings)
        groups, knots = blocking_groups(past), import_map(past).knots()
        copies = sum(len(group.members) for group in groups)
        trend.append(Sample(commit, time, len(past.sources), len(groups), copies, len(knots)))
        workspace.progress("sampling history", len(trend), count)
    return trend[::-1]
