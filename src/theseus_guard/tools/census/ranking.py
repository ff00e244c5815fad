"""The census of one snapshot, ranked by the evidence for each group and by places times change."""

from collections import Counter
from collections.abc import Mapping
from math import log2
from textwrap import dedent
from typing import NamedTuple

from theseus_guard.repo.git import Git
from theseus_guard.repo.index import Progress
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.decision import Decision, Site, is_scattered, without_echoes
from theseus_guard.rules.decisions.functions import clone_groups, fragment_groups, port_groups
from theseus_guard.rules.decisions.marks import ruling_on
from theseus_guard.rules.decisions.reading import mentions_in
from theseus_guard.rules.decisions.rulings import Ruling, rulings_in
from theseus_guard.rules.decisions.spelled import sites_of, spelled_groups
from theseus_guard.tools.census.churn import Churn, Lines
from theseus_guard.tools.census.evidence import Evidence, evidence_for

DAYS = 90


class Ranked(NamedTuple):
    decision: Decision
    areas: dict[str, str]  # of each of its files
    churn: int  # commits that touched any of its files
    line_churn: int  # of those, the ones that touched its own lines
    evidence: Evidence = Evidence()
    ruling: Ruling | None = None  # that named it

    @property
    def id(self) -> str:
        return self.ruling.id if self.ruling else self.decision.id

    @property
    def priority(self) -> float:
        """The score counts by its logarithm, or any word that is common in busy files would outrank a real copy."""
        return self.evidence.weight * log2(2 + self.score)

    @property
    def files(self) -> int:
        return len(self.areas)

    @property
    def score(self) -> int:
        return self.files * self.churn


class Census(NamedTuple):
    groups: list[Ranked]
    files: int
    shallow: bool  # history ends inside the window, so churn is too low
    dismissed: int = 0  # groups that a ruling took off the list
    snapshot: Snapshot | None = None  # to quote from

    def source(self, site: Site) -> list[str]:
        return source_of(self.snapshot, site) if self.snapshot else []


def source_of(snapshot: Snapshot, site: Site) -> list[str]:
    """The lines of a site, less their common indent."""
    lines = snapshot.text(site.path).split("\n")[site.line - 1 : site.end_line]
    return dedent("\n".join(line.rstrip().expandtabs(4) for line in lines)).split("\n")


def decisions_in(snapshot: Snapshot) -> list[Decision]:
    functions, settings = list(snapshot.bodies(snapshot.sources)), snapshot.settings
    spelled = spelled_groups(sites_of(mentions_in(snapshot, snapshot.sources)))
    groups = (*clone_groups(functions, settings), *port_groups(functions), *fragment_groups(snapshot), *spelled)
    distinct = (group.among(set(group.sites)) for group in groups)
    return without_echoes(group for group in distinct if is_scattered(group, settings))


def _ranked(
    snapshot: Snapshot, decision: Decision, ruling: Ruling | None, churn: Churn, by_site: Mapping[Lines, set[str]]
) -> Ranked:
    edits = {(commit, site.path) for site in decision.sites for commit in by_site[site[:3]]}
    files_edited = Counter(commit for commit, _ in edits)
    evidence = evidence_for(decision, sum(count > 1 for count in files_edited.values()))
    if ruling:
        evidence = Evidence(max(1.0, evidence.weight), ("it has been named", *evidence.reasons))
    areas = {path: snapshot.area_map.area_of(path) for path in decision.paths}
    commits = set().union(*map(churn.of_file, decision.paths))
    return Ranked(decision, areas, len(commits), len(files_edited), evidence, ruling)


def take_census(git: Git, snapshot: Snapshot, progress: Progress, churn: Churn | None = None) -> Census:
    rulings = rulings_in(snapshot).values()
    ruled = {decision: ruling_on(decision, rulings) for decision in decisions_in(snapshot)}
    listed = {decision: ruling for decision, ruling in ruled.items() if not (ruling and ruling.dismissed)}
    churn = churn or Churn(git, snapshot, DAYS)
    by_site = churn.of_lines({site[:3] for decision in listed for site in decision.sites}, progress)
    groups = [_ranked(snapshot, decision, ruling, churn, by_site) for decision, ruling in listed.items()]
    groups.sort(key=lambda group: (-group.priority, -group.line_churn, -group.files, group.decision))
    return Census(groups, len(snapshot.sources), churn.is_cut_short, len(ruled) - len(listed), snapshot)
