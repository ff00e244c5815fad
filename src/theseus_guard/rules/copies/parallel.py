"""The setting `duplicates.parallel`: families of files that are alike by design."""

from collections.abc import Iterable

from theseus_guard import patterns
from theseus_guard.model import FunctionInFile
from theseus_guard.settings import Settings


def parallel_row(path: str, settings: Settings) -> int | None:
    """Gives the number of the first row that holds this file."""
    return next((row for row, paths in enumerate(settings.parallel) if patterns.last_match(paths, path)), None)


def are_parallel(path: str, other: str, settings: Settings) -> bool:
    row = parallel_row(path, settings)
    return row is not None and row == parallel_row(other, settings)


def without_parallels(members: Iterable[FunctionInFile], settings: Settings) -> list[FunctionInFile]:
    """Keeps only the first member from each row, and all that are in no row."""
    firsts: dict[object, FunctionInFile] = {}
    for member in members:
        row = parallel_row(member.path, settings)
        firsts.setdefault(member if row is None else row, member)
    return list(firsts.values())
