"""`knot`, `cycle`, `knot-deepened` and `layer`: a new import runs against the grain of the areas."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from theseus_guard.area_map import UNMAPPED
from theseus_guard.messages import Message, joined, say
from theseus_guard.model import Finding, Place, digest
from theseus_guard.repo.change import Change
from theseus_guard.rules import MAX_RELATED, finding_id
from theseus_guard.rules.areas import knot_changes
from theseus_guard.rules.areas.detours import new_detours
from theseus_guard.rules.areas.knots import Edge, Knot
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.link_changes import LinkChanges


def _place(edge: Edge) -> Place:
    return Place(edge.path, edge.line, f"imports {edge.target}")


def _finding(rule: str, identity: Iterable[str], edge: Edge, told: Message, related: Iterable[Edge]) -> Finding:
    """It begins with the new import and what it imports."""
    places = {(other.path, other.line): _place(other) for other in related if other[:2] != edge[:2]}
    return Finding(
        finding_id(rule, *identity),
        rule,
        edge.path,
        edge.line,
        say("imports {}, {}", edge.target, told),
        tuple(places.values())[:MAX_RELATED],
        subject=digest(edge.target),  # over a wider range, its areas may have other names
    )


def _doubted(finding: Finding, labels: Labels, areas: Collection[str], only_through_types: bool) -> Finding:
    doubts = {
        "the areas are inferred": labels.inferred,
        "through unmapped files": UNMAPPED in areas,
        "through type-only imports": only_through_types,
    }
    notes = "; ".join(doubt for doubt, holds in doubts.items() if holds)
    return finding._replace(message=say("{}; {}", finding.message, say(notes)), level="warn") if notes else finding


def _culprit(change: Change, edges: Sequence[Edge]) -> Edge:
    return min(edges, key=lambda edge: (edge.path not in change.paths, edge.type_only))


def _sides(knot: Knot, edge: Edge) -> tuple[list[Edge], list[Edge], Message]:
    """The side of `edge`, the other side, and their sizes in words."""
    is_forward = edge in knot.forward
    source, target = knot.areas if is_forward else knot.areas[::-1]
    there, back = (knot.forward, knot.backward) if is_forward else (knot.backward, knot.forward)
    return there, back, say("{} → {}: {}, {} → {}: {}", source, target, len(there), target, source, len(back))


def _knots(links: LinkChanges) -> Iterator[Finding]:
    for knot, new_edges in knot_changes.tied_knots(links):
        tying = _culprit(links.change, new_edges)
        there, back, counts = _sides(knot, tying)
        source, target = map(links.labels.new_area, (tying.path, tying.target))
        # Of the old imports, the one from the imported file explains most.
        way_back = sorted(back, key=lambda edge: (edge not in new_edges, edge.path != tying.target, edge.type_only))
        related = [*there, *(edge for edge in back if edge in new_edges), way_back[0]]
        found = _finding(
            "knot", knot.areas, tying, say("so {} and {} now import each other ({})", source, target, counts), related
        )
        yield _doubted(found, links.labels, knot.areas, knot.only_through_types)


def _cycles(links: LinkChanges) -> Iterator[Finding]:
    for cycle in knot_changes.closed_cycles(links):
        closing, *others = (_culprit(links.change, edges) for edges in cycle.links)
        told = say("which closes the cycle {}", joined(" → ", [*cycle.areas, cycle.areas[0]]))
        found = _finding("cycle", sorted(cycle.areas), closing, told, [*others, *cycle.links[0]])
        yield _doubted(found, links.labels, cycle.areas, cycle.only_through_types)


def _deepened(links: LinkChanges) -> Iterator[Finding]:
    for knot, new_edges in knot_changes.deepened_knots(links):
        told = say("which deepens an old knot on its thinner side ({})", _sides(knot, new_edges[0])[2])
        yield _finding("knot-deepened", knot.areas, new_edges[0], told, new_edges)


def _layers(links: LinkChanges) -> Iterator[Finding]:
    """One for each importing file, so that accepting it lets no other file through."""
    for (source, target), edges in knot_changes.upward_imports(links):
        for path in dict.fromkeys(edge.path for edge in edges):
            own = [edge for edge in edges if edge.path == path]
            yield _finding("layer", (path, target), own[0], say("but {} is a layer above {}", target, source), own)


def _detours(links: LinkChanges) -> Iterator[Finding]:
    """They only warn, since the layers say nothing of the files in between."""
    for (low, high), new, chain in new_detours(links.change, links.labels):
        told = say("by which {} reaches {}, a layer above it, through files of no layer", low, high)
        found = _finding("layer", (new.path, low, high), new, told, chain)
        yield found._replace(level="warn")


def _unresolved(links: LinkChanges) -> Iterator[Finding]:
    for path, line, target, _ in knot_changes.newly_unresolved(links):
        message = say("imports {}, which looks internal and names no file, so the rules on areas cannot see it", target)
        yield Finding(finding_id("unreadable", path, target), "unreadable", path, line, message)


def check(change: Change) -> Iterator[Finding]:
    links, is_on = LinkChanges(change, Labels(change)), change.settings.is_on
    if links.is_empty:
        return
    rules = {"layer": _layers, "knot": _knots, "cycle": _cycles, "knot-deepened": _deepened}
    found = [finding for rule, find in rules.items() if is_on(rule) for finding in find(links)]
    if change.settings.layers and is_on("layer"):
        found += _detours(links)
    graver = {(finding.path, finding.line) for finding in found if finding.rule != "knot-deepened"}
    yield from (one for one in found if one.rule != "knot-deepened" or (one.path, one.line) not in graver)
    yield from _unresolved(links)
