"""Whether the code that a change moved between files arrived as it left. Layout, comments and imports may differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from theseus_guard.languages.census_stream import ENDS, EQUALS, Stream
from theseus_guard.measures import lineage
from theseus_guard.model import Outline
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot


def _definitions_in(outline: Outline) -> Iterator[tuple[str, range]]:
    """Functions, classes, and the names that top-level statements assign."""
    yield from ((scope.name, range(scope.start, scope.end)) for scope in outline.scopes[1:])
    stream, taken = Stream(outline), {scope.name for scope in outline.scopes}
    for span in outline.spans:
        if span.statement and span.parent == 0:
            signs = (index for index in stream.top_level(span.start, span.end) if stream.tokens[index] == EQUALS)
            equals = next(signs, 0)
            name = stream.assigned_name(equals + 1) if equals and stream.scope(equals).kind == "module" else ""
            if name not in taken:
                # An `export` around the statement adds a mark, and nothing to the value.
                end = max(index for index in range(equals, span.end) if stream.tokens[index] not in ENDS)
                yield name, range(equals, end + 1)


def _definitions(snapshot: Snapshot, paths: Iterable[str]) -> dict[tuple[str, str], list[bytes]]:
    found: dict[tuple[str, str], list[bytes]] = defaultdict(list)
    for path in paths:
        outline = snapshot.outline(path)
        imports = {written.line for written in snapshot.imports(path)} - {line for line, _ in outline.code_lines}
        statements = (span for span in outline.spans if span.statement and span.line in imports)
        left_out = {index for span in statements for index in range(span.start, span.end)}
        for name, extent in _definitions_in(outline):
            found[path, name] += (outline.tokens[index] for index in extent if index not in left_out)
    return found


def moved_code(change: Change) -> dict[str, bool]:
    """Each definition that left one file and arrived in another, and whether it is identical."""
    old, new = _definitions(change.base, change.old_sources), _definitions(change.head, change.new_sources)
    left = defaultdict(list)
    for (path, name), tokens in old.items():
        if (path, name) not in new:
            left[name].append(tokens)
    moved = {
        f"{name} in {path}": tokens in left[name]
        for (path, name), tokens in new.items()
        if (path, name) not in old and name in left
    }
    before, after = list(change.base.bodies(change.old_sources)), list(change.head.bodies(change.new_sources))
    for heir, origin in lineage.trace(before, after, change.renames).items():
        if heir.path != origin.path and heir.function.name != origin.function.name:
            moved[f"{heir.function.qualified} in {heir.path}"] = False  # renamed on the way
    return moved
