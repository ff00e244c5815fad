"""Tells the new imports of a change from old ones that moved with their code."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.knots import Edge
from theseus_guard.source.languages import language_of

_Statement = list[Edge]  # one import as written


def new_imports(change: Change, edges: Sequence[Edge], old_edges: Iterable[Edge]) -> list[Edge]:
    """Gives the edges that no old one accounts for. An import of a whole package is given by its first edge."""
    new_paths = change.new_paths
    old = [
        edge._replace(path=new_paths.get(edge.path, edge.path), target=new_paths.get(edge.target, edge.target))
        for edge in old_edges
    ]
    gone = _missing_from(_statements(old), edges)
    added = _missing_from(_statements(edges), old)
    return [statement[0] for statement in added if not any(_has_moved(change, was, statement) for was in gone)]


def _statements(edges: Iterable[Edge]) -> list[_Statement]:
    """An import of a package links to each of its files, and is not new because the package gained one."""
    statements = defaultdict(list)
    for edge in edges:
        language = language_of(edge.target)
        imports_a_package = language is not None and language.folder_files == ".*"
        statements[edge.path, edge.line, "" if imports_a_package else edge.target].append(edge)
    return list(statements.values())


def _missing_from(statements: Iterable[_Statement], others: Iterable[Edge]) -> list[_Statement]:
    """An import of types alone does not account for a real one."""
    known = set()
    for edge in others:
        known |= {(edge.path, edge.target, True), (edge.path, edge.target, edge.type_only)}
    return [one for one in statements if not any((edge.path, edge.target, edge.type_only) in known for edge in one)]


def _has_moved(change: Change, old: _Statement, new: _Statement) -> bool:
    if old[0].type_only and not new[0].type_only:
        return False
    old_targets = {edge.target for edge in old}
    importing_code_moved = any(edge.target in old_targets for edge in new)
    imported_code_moved = old[0].path == new[0].path and not change.paths.isdisjoint(old_targets)
    return importing_code_moved or imported_code_moved
