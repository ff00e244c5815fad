"""Whether the code that a change moved between files arrived as it left. Layout, comments and imports may differ."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from theseus_guard.model import Outline, Span
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.detectors.stream import ENDS, EQUALS, SQUARE, Stream, fixed
from theseus_guard.source import tokens as t

_ATTRIBUTE = [t.FIXED + b"#", SQUARE]


def _decorations(stream: Stream) -> dict[int, range]:
    """Lists each decorator or attribute by the token after it. Most grammars keep them outside the definition."""
    # Inner nodes come later and win, so what is decorated is not taken for its first decorator.
    ends = {
        span.start: span.end
        for span in stream.outline.spans
        if span.end > span.start + 1
        and (stream.tokens[span.start] in fixed("@") or stream.tokens[span.start : span.start + 2] == _ATTRIBUTE)
    }
    return {end: range(start, end) for start, end in ends.items()}


def _decorations_before(stream: Stream, decorations: Mapping[int, range], start: int) -> range:
    while stream.tokens[start - 1] in fixed("export default"):
        start -= 1
    first = start
    while first in decorations:
        first = decorations[first].start
    return range(first, start)


def _definitions_in(outline: Outline) -> Iterator[tuple[str, range]]:
    """Gives the parts of each function, class, and name that a top-level statement assigns."""
    stream = Stream(outline)
    decorations = _decorations(stream)
    for scope in outline.scopes[1:]:
        yield scope.name, _decorations_before(stream, decorations, scope.start)
        yield scope.name, range(scope.start, scope.end)
    for span in outline.spans:
        if span.statement and span.parent == 0:
            name, extent = _assignment_in(stream, span)
            if name:
                yield name, _decorations_before(stream, decorations, span.start)
                yield name, extent


def _assignment_in(stream: Stream, span: Span) -> tuple[str, range]:
    """Gives the name that a top-level statement assigns, if any, and its tokens from that name to its last."""
    signs = [index for index in stream.top_level(span.start, span.end) if stream.tokens[index] == EQUALS]
    if not signs or stream.scope(signs[0]).kind != "module":
        return "", range(0)
    equals, name = signs[0], stream.assigned_name(signs[0] + 1)
    # Starting at the name takes in its annotation, and leaves out an `export`, which adds no meaning.
    names = (index for index in range(span.start, equals) if t.spelling(stream.tokens[index]) == name)
    end = max(index for index in range(equals, span.end) if stream.tokens[index] not in ENDS)
    return name, range(next(names, equals), end + 1)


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
    """Says of each definition that left one file and arrived in another whether it is identical."""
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
    for (old_path, old_name), heir in change.origins.heirs.items():
        if heir.path != old_path and heir.function.name != old_name.rpartition(".")[2]:
            moved[f"{heir.function.qualified} in {heir.path}"] = False  # renamed on the way
    return moved
