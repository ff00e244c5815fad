"""How much there is of each thing that the gate guards, in one commit."""

from typing import NamedTuple

from theseus_guard.repo.history import ListedCommit
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.knots import import_map
from theseus_guard.rules.copies.blessed import blocking_groups
from theseus_guard.rules.copies.listing import standing_fragments
from theseus_guard.rules.reasons.listing import reasons_in
from theseus_guard.settings import Settings


class Density(NamedTuple):
    commit: ListedCommit
    lines: int
    counts: dict[str, int]

    def per_thousand_lines(self, name: str) -> float | None:
        return round(1000 * self.counts[name] / self.lines, 2) if self.lines else None


def _reasons(workspace: Workspace, snapshot: Snapshot, known: dict[str, int]) -> int:
    total = 0
    for done, path in enumerate(snapshot.sources, 1):
        blob = snapshot.files[path]
        if blob not in known:
            has_comments = snapshot.is_readable(path) and snapshot.facts(path).remarks
            known[blob] = len(reasons_in(snapshot, path)) if has_comments else 0
        total += known[blob]
        workspace.progress("counting reasons", done, len(snapshot.sources))
    return total


def measure_densities(workspace: Workspace, commits: dict[str, ListedCommit], settings: Settings) -> dict[str, Density]:
    """Reads every commit under the same settings, so that only the code moves a figure.

    The first of a set of copies is the original, and is not counted.
    """
    densities: dict[str, Density] = {}
    reasons_by_blob: dict[str, int] = {}
    for moment, commit in commits.items():
        workspace.progress("measuring commits", len(densities), len(commits))
        snapshot = Snapshot(workspace.store, commit.id, workspace.git.files(commit.id), settings)
        counts = {
            "copies": sum(len(group.members) - 1 for group in blocking_groups(snapshot)),
            "parts": sum(len(places) - 1 for places in standing_fragments(snapshot)),
            "knots": len(import_map(snapshot).knots()),
            "reasons": _reasons(workspace, snapshot, reasons_by_blob),
        }
        lines = sum(snapshot.facts(path).lines for path in snapshot.sources)
        densities[moment] = Density(commit, lines, counts)
    workspace.progress("measuring commits", len(commits), len(commits))
    return densities
