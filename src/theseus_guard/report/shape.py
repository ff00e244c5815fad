"""Complexity of functions and files. It rewards splitting and penalises a flat switch, so it never gates."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from theseus_guard.model import Function, Place
from theseus_guard.repo.snapshot import Snapshot

COMPLEX = 10
MODULE = "<module>"


class FileShape(NamedTuple):
    path: str
    units: list[Function]  # module-level code comes last

    @property
    def decision_points(self) -> int:
        return sum(unit.complexity - 1 for unit in self.units)


class Extreme(NamedTuple):
    value: int
    place: Place | None


class Shape(NamedTuple):
    functions: int
    decision_points: int
    over_ten: int
    worst: Extreme  # by complexity
    longest: Extreme  # in lines, nested functions included


def file_shapes(snapshot: Snapshot, paths: Iterable[str]) -> list[FileShape]:
    shapes = []
    for path in paths:
        facts = snapshot.facts(path)
        module = Function(MODULE, MODULE, 1, facts.lines, facts.module_complexity, False, None)
        shapes += [] if facts.refusal else [FileShape(path, [*snapshot.functions(path), module])]
    return shapes


def length(unit: Function) -> int:
    return unit.end_line - unit.line + 1


def summarise(files: Sequence[FileShape]) -> Shape:
    units = [(unit, Place(file.path, unit.line, unit.qualified)) for file in files for unit in file.units]
    functions = [(unit, place) for unit, place in units if unit.name != MODULE]
    nothing = Extreme(0, None)
    return Shape(
        functions=len(functions),
        decision_points=sum(file.decision_points for file in files),
        over_ten=sum(unit.complexity > COMPLEX for unit, _ in units),
        worst=max(
            (Extreme(unit.complexity, place) for unit, place in units), key=lambda one: one.value, default=nothing
        ),
        longest=max(
            (Extreme(length(unit), place) for unit, place in functions), key=lambda one: one.value, default=nothing
        ),
    )
