"""The evidence on who could own a decision. Only a person knows which area must change if its rule does."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.knots import edges_of, import_map
from theseus_guard.rules.decisions.decision import OF_CODE, Site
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


def _imported_by(snapshot: Snapshot, path: str) -> set[str]:
    return {edge.target for edge in edges_of(snapshot, path)[0]}


def _shared_bases(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    """A file of their own areas that most of these import already could take the rule in."""
    area_of = snapshot.area_map.area_of
    areas = set(map(area_of, paths))
    shared = Counter(target for path in paths for target in _imported_by(snapshot, path) if area_of(target) in areas)
    ordered = sorted(shared, key=lambda path: (-shared[path], path))
    return [path for path in ordered if shared[path] > max(1, len(paths) / 2)][:_BASES]


def _below(snapshot: Snapshot, area: str) -> set[str]:
    rows = snapshot.settings.layers
    own = next((number for number, row in enumerate(rows) if area in row), len(rows))
    return {other for row in rows[own + 1 :] for other in row}


def candidates(snapshot: Snapshot, subject: Scattered) -> list[Candidate]:
    """The likeliest first."""
    decision, area_of, links = subject.decision, snapshot.area_map.area_of, import_map(snapshot).links
    named = subject.ruling.owner if subject.ruling and snapshot.is_source(subject.ruling.owner) else ""
    paths = sorted({*decision.paths, *_shared_bases(snapshot, decision.paths), *filter(None, [named])})
    imported = {path: _imported_by(snapshot, path) for path in paths}

    def candidate(path: str) -> Candidate:
        area, users = area_of(path), set(decision.paths) - {path}
        others = set(map(area_of, users)) - {area}
        names = (_defined(snapshot, site, decision.detector) for site in decision.sites if site.path == path)
        return Candidate(
            path,
            area,
            is_named=path == named,
            defines=next(filter(None, names), ""),
            importers=sum(path in imported[user] for user in users),
            imports_back=sorted(users & imported[path]),
            ties=sorted(other for other in others if (area, other) in links and (other, area) not in links),
            upward=sorted(others & _below(snapshot, area)),
            has_site=path in decision.paths,
        )

    def doubts(one: Candidate) -> tuple[bool, int, int, bool, int]:
        return not one.is_named, len(one.ties + one.upward), len(one.imports_back), not one.defines, -one.importers

    return sorted(map(candidate, paths), key=doubts)


def pulls(snapshot: Snapshot, tangle: Tangle) -> list[Pull]:
    """For both sides, since the thinner one is not always the wrong one."""
    area_of = snapshot.area_map.area_of
    wanted: dict[str, Counter[str]] = {edge.target: Counter() for side in tangle.sides for edge in side}
    for path in snapshot.sources:
        for edge in (edge for edge in edges_of(snapshot, path)[0] if edge.target in wanted):
            wanted[edge.target][area_of(path)] += 1
    return [Pull(path, area_of(path), counts.most_common()) for path, counts in wanted.items()]
