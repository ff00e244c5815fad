"""Which imports of a change are new, as against old ones that moved with their code."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.knots import Edge
from theseus_guard.source.languages import language_of


def new_imports(change: Change, edges: Sequence[Edge], old_edges: Iterable[Edge]) -> list[Edge]:
    """The edges that no old one accounts for. An import of a whole package is given by its first."""
    renames = change.new_paths
    old = [
        edge._replace(path=renames.get(edge.path, edge.path), target=renames.get(edge.target, edge.target))
        for edge in old_edges
    ]
    gone = _missing_from(_statements(old), edges)
    new = _missing_from(_statements(edges), old)
    return [statement[0] for statement in new if not any(_has_moved(change, was, statement) for was in gone)]


def _statements(edges: Iterable[Edge]) -> list[list[Edge]]:
    """An import of a package links to each of its files, and is not new because the package gained one."""
    statements = defaultdict(list)
    for edge in edges:
        folder, name = posixpath.split(edge.target)
        language = language_of(edge.target)
        is_package = language and re.fullmatch(language.folder_files, name)
        statements[edge.path, edge.line, folder if is_package else edge.target].append(edge)
    return list(statements.values())


def _missing_from(statements: Iterable[list[Edge]], others: Iterable[Edge]) -> list[list[Edge]]:
    """An import of types alone does not account for a real one."""
    known = {(edge.path, edge.target, type_only) for edge in others for type_only in (True, edge.type_only)}
    return [one for one in statements if not any((edge.path, edge.target, edge.type_only) in known for edge in one)]


def _has_moved(change: Change, old: Sequence[Edge], new: Sequence[Edge]) -> bool:
    """The importing code went to another file, or the imported code did."""
    old_targets, new_targets = {edge.target for edge in old}, {edge.target for edge in new}
    followed = old[0].path == new[0].path and not change.paths.isdisjoint(old_targets)
    return (followed or bool(old_targets & new_targets)) and (new[0].type_only or not old[0].type_only)
