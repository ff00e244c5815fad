"""The check `knots`. Most changes touch no import, and those load none of its rules."""

from collections.abc import Iterable, Iterator

from theseus_guard.model import Finding, Import
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.areas.importers import importers_affected


def _written(snapshot: Snapshot, paths: Iterable[str]) -> set[tuple[str, Import]]:
    return {(path, imported._replace(line=0)) for path in paths for imported in snapshot.imports(path)}


def check(change: Change) -> Iterator[Finding]:
    edits_an_import = _written(change.base, change.old_sources) != _written(change.head, change.new_sources)
    if edits_an_import or importers_affected(change):
        from theseus_guard.rules.areas.import_findings import findings

        yield from findings(change)
