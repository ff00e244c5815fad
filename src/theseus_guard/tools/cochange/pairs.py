"""Areas that land in the same change. Sees only what history shows: a squashed branch is one change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from theseus_guard.area_map import UNMAPPED
from theseus_guard.repo.git import Git
from theseus_guard.repo.history import Commit, read_window
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.knots import import_map
from theseus_guard.shares import percent

BULK_FILES = 50


class Pair(NamedTuple):
    areas: tuple[str, str]
    changes: int
    bulk: int  # of those changes, the sweeps that say little about design
    share: float | None  # of the changes to either area, so that a busy area does not pair with everything
    linked: bool  # by an import, in either direction


class CoChange(NamedTuple):
    pairs: list[Pair]
    commits: int
    days: int
    unmapped: list[str]  # changed files that no area claims
    shallow: bool


def _areas_of_files(commits: Iterable[Commit], snapshot: Snapshot) -> Iterator[dict[str, str]]:
    """For each commit that counts, newest first, the area of each source file that it changed."""
    today: dict[str, str] = {}  # where each older path has moved to since

    def area_of(path: str) -> str:
        """A folder that was renamed is on no map any more, so its history goes with its files."""
        area = snapshot.area_map.area_of(path)
        return snapshot.area_map.area_of(today.get(path, path)) if area == UNMAPPED else area

    for commit in commits:
        today.update((file.old_path, today.get(file.path, file.path)) for file in commit.files if file.path)
        if not commit.counts:
            continue
        paths = (path for file in commit.files for path in (file.old_path, file.path))
        yield {
            path: area_of(path)
            for path in paths
            if snapshot.scope.kind(path) == "source" and not snapshot.is_marked_generated(path)
        }


def cochange(git: Git, snapshot: Snapshot, days: int = 60) -> CoChange:
    shallow = git.is_shallow()
    tip = snapshot.commit or git.find_commit("HEAD")
    window = read_window(git, tip, days, "--first-parent") if tip else []
    # The oldest commit of a shallow clone seems to add every file.
    commits = [commit for commit in window if commit.parents or not shallow]
    together: Counter[tuple[str, str]] = Counter()
    in_bulk: Counter[tuple[str, str]] = Counter()
    touched: Counter[str] = Counter()
    unmapped = set()
    for files in _areas_of_files(commits, snapshot):
        unmapped |= {path for path, area in files.items() if area == UNMAPPED}
        areas = sorted(set(files.values()) - {UNMAPPED})
        touched.update(areas)
        together.update(combinations(areas, 2))
        in_bulk.update(combinations(areas, 2) if len(files) > BULK_FILES else ())
    linked = set(map(frozenset, import_map(snapshot).links)) if together else set()
    pairs = []
    for pair, count in sorted(together.items(), key=lambda row: (-row[1], row[0])):
        either = touched[pair[0]] + touched[pair[1]] - count
        pairs.append(Pair(pair, count, in_bulk[pair], percent(count, either), frozenset(pair) in linked))
    return CoChange(pairs, sum(commit.counts for commit in commits), days, sorted(unmapped), shallow)
