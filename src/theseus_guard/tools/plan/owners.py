"""The evidence on who could own a decision. Only a person knows which area must change if its rule does."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.knots import edges_of
from theseus_guard.rules.decisions.decision import OF_CODE, Decision, Site
from theseus_guard.rules.mends.homes import Homes
from theseus_guard.tools.plan.subjects import Scattered, Tangle
from theseus_guard.tools.plan.surroundings import functions_around

_BASES = 2


class Candidate(NamedTuple):
    path: str
    area: str
    is_named: bool  # by `theseus decide`
    defines: str  # the name that it gives the rule, if it does more than use it
    importers: int  # files with a site that import it already
    imports_back: list[str]  # files with a site that it imports, and that would then import it
    ties: list[str]  # areas that would come to be knotted with its own
    upward: list[str]  # areas that `layers` forbids to import it
    has_site: bool
    obstacles: dict[str, str]  # for each file with a site that may not import it: why not


class Pull(NamedTuple):
    """A file that one side of a knot imports, and how many files of each area want it."""

    path: str
    area: str
    importers: list[tuple[str, int]]


def _defined(snapshot: Snapshot, site: Site, detector: str) -> str:
    """A function that is little but the rule counts as its definition."""
    around = functions_around(snapshot, site.place)
    is_whole = detector in OF_CODE and detector != "fragment"
    if is_whole or not around:
        return site.name
    return around[-1].qualified if around[-1].body and around[-1].body.statements <= 2 else ""


def _shared_bases(homes: Homes, paths: Sequence[str]) -> list[str]:
    """Gives the files of the sites' own areas that most of them import already. These could take the rule in."""
    area_of = homes.snapshot.area_map.area_of
    areas = set(map(area_of, paths))
    importers: Counter[str] = Counter()
    for path in paths:
        importers.update(target for target in homes.reading.imported_by(path) if area_of(target) in areas)
    ordered = sorted(importers, key=lambda path: (-importers[path], path))
    return [path for path in ordered if importers[path] > max(1, len(paths) / 2)][:_BASES]


def _candidate(homes: Homes, decision: Decision, path: str, is_named: bool) -> Candidate:
    snapshot, users = homes.snapshot, sorted(set(decision.paths) - {path})
    area_of = snapshot.area_map.area_of
    obstacles = {user: homes.obstacle(user, path) for user in users}
    names = [_defined(snapshot, site, decision.detector) for site in decision.sites if site.path == path]

    def areas_facing(*causes: str) -> list[str]:
        return sorted({area_of(user) for user in users if obstacles[user] in causes})

    return Candidate(
        path,
        area_of(path),
        is_named=is_named,
        defines=next(filter(None, names), ""),
        importers=sum(path in homes.reading.imported_by(user) for user in users),
        imports_back=[user for user in users if user in homes.reading.imported_by(path)],
        ties=areas_facing("knot"),
        upward=areas_facing("layer"),
        has_site=path in decision.paths,
        obstacles={user: obstacle for user, obstacle in obstacles.items() if obstacle},
    )


def candidates(snapshot: Snapshot, subject: Scattered) -> list[Candidate]:
    """The named owner comes first, then the home that all sites may import, and then the others by their evidence."""
    decision, homes = subject.decision, Homes(snapshot)
    named = subject.ruling.owner if subject.ruling and snapshot.is_source(subject.ruling.owner) else ""
    paths = sorted({*decision.paths, *_shared_bases(homes, decision.paths), named} - {""})
    found = {path: _candidate(homes, decision, path, path == named) for path in paths}

    def doubts(one: Candidate) -> tuple[int, bool, int]:
        return len(one.obstacles), not one.defines, -one.importers

    sites = sorted(decision.sites, key=lambda site: doubts(found[site.path]))
    home = homes.home([site.span for site in sites], named)
    if home and home not in found:
        found[home] = _candidate(homes, decision, home, is_named=False)
    return sorted(found.values(), key=lambda one: (not one.is_named, one.path != home, doubts(one)))


def pulls(snapshot: Snapshot, tangle: Tangle) -> list[Pull]:
    """Lists the files that cross a knot in either direction, since the thinner side is not always the wrong one."""
    area_of = snapshot.area_map.area_of
    wanted: dict[str, Counter[str]] = {edge.target: Counter() for side in tangle.sides for edge in side}
    for path in snapshot.sources:
        for edge in (edge for edge in edges_of(snapshot, path)[0] if edge.target in wanted):
            wanted[edge.target][area_of(path)] += 1
    return [Pull(path, area_of(path), counts.most_common()) for path, counts in wanted.items()]
