"""What a target is about, and how its id leads back to it."""

from typing import NamedTuple

from theseus_guard.area_map import UNMAPPED
from theseus_guard.model import Function, Place, TheseusError, digest
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.shape import COMPLEX
from theseus_guard.rules.areas.knots import Edge, Knot, import_map
from theseus_guard.rules.decisions.decision import OF_CODE, Decision
from theseus_guard.rules.decisions.following import follow
from theseus_guard.rules.decisions.marks import ruling_on
from theseus_guard.rules.decisions.rulings import Ruling, rulings_in
from theseus_guard.tools.census.ranking import decisions_in

KINDS = ("knot", "decision", "function")


class Scattered(NamedTuple):
    decision: Decision
    ruling: Ruling | None

    @property
    def id(self) -> str:
        return self.ruling.id if self.ruling else self.decision.id

    @property
    def label(self) -> str:
        return self.ruling.name if self.ruling and self.ruling.name else self.decision.label

    @property
    def sites(self) -> list[Place]:
        return [Place(site.path, site.line, site.name, site.end_line) for site in self.decision.sites]


class Tangle(NamedTuple):
    knot: Knot

    @property
    def id(self) -> str:
        return f"tk-{digest(*self.knot.areas)}"

    @property
    def label(self) -> str:
        return " ↔ ".join(self.knot.areas)

    @property
    def sides(self) -> list[list[Edge]]:
        """The thinner first."""
        return sorted((self.knot.forward, self.knot.backward), key=len)

    @property
    def sites(self) -> list[Place]:
        return [Place(edge.path, edge.line, f"imports {edge.target}") for side in self.sides for edge in side]


class ComplexFunction(NamedTuple):
    """A function that is too complex."""

    path: str
    function: Function

    @property
    def id(self) -> str:
        return f"tf-{digest(self.path, self.function.qualified)}"

    @property
    def label(self) -> str:
        return self.function.qualified

    @property
    def sites(self) -> list[Place]:
        return [Place(self.path, self.function.line, self.label, self.function.end_line)]


Subject = Scattered | Tangle | ComplexFunction


def kind_of(subject: Subject) -> str:
    return {Scattered: "decision", Tangle: "knot", ComplexFunction: "function"}[type(subject)]


def moves_for(subject: Subject) -> tuple[str, ...]:
    """The move that clears it, then the one that can prepare for that."""
    return {Scattered: "consolidate", Tangle: "untie", ComplexFunction: "rebuild"}[type(subject)], "free-seam"


def tangles_in(snapshot: Snapshot) -> list[Tangle]:
    """The catch-all owns nothing, so no code can move there."""
    return [Tangle(knot) for knot in import_map(snapshot).knots() if UNMAPPED not in knot.areas]


def complex_functions_in(snapshot: Snapshot) -> list[ComplexFunction]:
    """The most complex first. Of namesakes in one file, only the worst."""
    found = [
        ComplexFunction(path, function)
        for path in snapshot.sources
        for function in snapshot.functions(path)
        if function.complexity > COMPLEX
    ]
    worst: dict[str, ComplexFunction] = {}
    for candidate in sorted(found, key=lambda one: -one.function.complexity):
        worst.setdefault(candidate.id, candidate)
    return list(worst.values())


def _scattered(snapshot: Snapshot, identity: str) -> Scattered | None:
    rulings = rulings_in(snapshot).values()
    if named := next((ruling for ruling in rulings if ruling.id == identity and ruling.name), None):
        mark = named.mark
        sites = tuple(follow(snapshot, mark, [named.owner]))
        usual = mark.versions[0] if mark.detector not in OF_CODE and len({site.terms for site in sites}) > 1 else ()
        return Scattered(Decision(mark.detector, named.label, sites, usual), named) if sites else None
    for decision in decisions_in(snapshot):
        ruling = ruling_on(decision, rulings)
        if identity in (decision.id, ruling and ruling.id):
            return Scattered(decision, ruling)
    return None


def find_subject(snapshot: Snapshot, identity: str) -> Subject | None:
    """A named decision is found even when it is down to one site."""
    if identity.startswith("tk-"):
        return next((tangle for tangle in tangles_in(snapshot) if tangle.id == identity), None)
    if identity.startswith("tf-"):
        return next((candidate for candidate in complex_functions_in(snapshot) if candidate.id == identity), None)
    return _scattered(snapshot, identity) if identity.startswith("td-") else None


def subject_of(snapshot: Snapshot, identity: str) -> Subject:
    subject = find_subject(snapshot, identity.strip().lower())
    if subject is None:
        raise TheseusError(f"no target has the id {identity}; `theseus targets` and `theseus census` list today's ids")
    return subject
