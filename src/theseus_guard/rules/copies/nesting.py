"""Functions inside functions. They share their code with those around them, and that is no copy."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from theseus_guard.model import FunctionInFile


def are_nested(one: FunctionInFile, other: FunctionInFile) -> bool:
    return one.path == other.path and (_holds(one, other) or _holds(other, one))


def _holds(outer: FunctionInFile, inner: FunctionInFile) -> bool:
    """An anonymous function is no part of the names of those inside it, so only their lines can tell."""
    if outer.function.anonymous and not inner.function.anonymous:
        return outer.place.holds(inner.place)
    return outer.encloses(inner)


def enclosed_by(outers: Iterable[FunctionInFile]) -> Callable[[FunctionInFile], bool]:
    """Gives a test of whether a function lies inside one of these."""
    by_path = defaultdict(list)
    for outer in outers:
        by_path[outer.path].append(outer)
    return lambda inner: "." in inner.function.qualified and any(outer.encloses(inner) for outer in by_path[inner.path])


def outside_others(functions: Iterable[FunctionInFile]) -> list[FunctionInFile]:
    """Keeps the functions that no other of them holds, going by their lines."""
    kept: list[FunctionInFile] = []
    for one in sorted(functions, key=lambda one: (one.path, one.function.line, -one.body.tokens)):
        # One that starts on the last line of the function before may just as well follow it.
        is_inside = bool(kept) and kept[-1].place.holds(one.place) and one.function.line != kept[-1].function.end_line
        if not is_inside:
            kept.append(one)
    return kept
