"""The findings on new imports: `forbidden`, `layer`, `knot`, `cycle` and `knot-deepened`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from theseus_guard.area_map import UNMAPPED
from theseus_guard.messages import Message, joined, say
from theseus_guard.model import Finding, Place, digest
from theseus_guard.repo.change import Change
from theseus_guard.rules import MAX_RELATED, finding_id
from theseus_guard.rules.areas import tangles
from theseus_guard.rules.areas.boundaries import Boundary
from theseus_guard.rules.areas.detours import Detours
from theseus_guard.rules.areas.knots import Edge, ImportMap, Links, Pair, count_imports, edges_of, has_real_import
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.link_changes import LinkChanges
from theseus_guard.rules.areas.new_imports import new_imports


def findings(change: Change) -> Iterator[Finding]:
    links, is_on = LinkChanges(change, Labels(change)), change.settings.is_on
    found = _broken_boundaries(links)
    if is_on("knot"):
        found += _knots(links)
    if is_on("cycle"):
        found += _cycles(links)
    if is_on("knot-deepened"):
        lines_told = {(finding.path, finding.line) for finding in found}
        found += [one for one in _deepened_knots(links) if (one.path, one.line) not in lines_told]
    yield from found
    yield from _unresolved(links)


def _finding(rule: str, identity: Iterable[str], edge: Edge, fault: Message, related: Iterable[Edge]) -> Finding:
    """The message begins with what the new import imports. Each related line is listed once."""
    places = {(other.path, other.line): Place(other.path, other.line, f"imports {other.target}") for other in related}
    places.pop((edge.path, edge.line), None)
    return Finding(
        finding_id(rule, *identity),
        rule,
        edge.path,
        edge.line,
        say("imports {}, {}", edge.target, fault),
        tuple(places.values())[:MAX_RELATED],
        subject=digest(edge.target),  # over a wider range, its areas may have other names
    )


def _broken_boundaries(links: LinkChanges) -> list[Finding]:
    """Rows of `forbid` may overlap, and then the first gives the reason."""
    found: dict[str, Finding] = {}
    for boundary in links.labels.boundaries:
        if links.change.settings.is_on(boundary.rule):
            for finding in (*_crossings(links, boundary), *_detours(links, boundary)):
                found.setdefault(finding.id, finding)
    return list(found.values())


def _crossings(links: LinkChanges, boundary: Boundary) -> Iterator[Finding]:
    """There is one finding for each importing file, so that accepting it lets no other file through."""

    def breaking(imports: ImportMap) -> dict[Edge, Pair]:
        judged = imports.crossings if boundary.rule == "forbidden" else imports.links
        return {edge: link for link in sorted(judged) if boundary.is_broken_by(*link) for edge in judged[link]}

    link_of = breaking(links.affected_after)
    by_file = defaultdict(list)
    for edge in new_imports(links.change, list(link_of), breaking(links.affected_before)):
        by_file[edge.path, link_of[edge]].append(edge)
    for (path, (source, target)), edges in by_file.items():
        if boundary.rule == "forbidden":
            fault = say("but {} may not import {}", source, target).quoting(boundary.reason)
        else:
            fault = say("but {} is a layer above {}", target, source)
        yield _finding(boundary.rule, (path, target), edges[0], fault, edges)


def _detours(links: LinkChanges, boundary: Boundary) -> Iterator[Finding]:
    """They only warn, since the boundary says nothing of the files in between."""
    change, area_of = links.change, links.labels.new_area
    detours = Detours(change.head, area_of, links.labels.makes_no_link)
    before = Detours(change.base, links.labels.old_area, links.labels.makes_no_link)
    old = [edge for path in change.old_sources for edge in edges_of(change.base, path)[0]]
    now = [edge for path in change.new_sources for edge in edges_of(change.head, path)[0]]
    told: set[Edge] = set()
    for edge in new_imports(change, now, old):
        chain = [] if edge in told else detours.through(edge, boundary, before)
        if not chain:
            continue
        told.update(chain)
        source, target = area_of(chain[0].path), area_of(chain[-1].target)
        if boundary.rule == "forbidden":
            fault = say("by which {} reaches {}, which it may not import", source, target).quoting(boundary.reason)
        else:
            fault = say("by which {} reaches {}, a layer above it, through files of no layer", source, target)
        yield _finding(boundary.rule, (edge.path, source, target), edge, fault, chain)._replace(level="warn")


def _knots(links: LinkChanges) -> Iterator[Finding]:
    for knot, new_sides, _ in tangles.tied_knots(links.before, links.after, links.gained):
        source, target = new_sides[0]
        there, back = links.after.edges((source, target)), links.after.edges((target, source))
        tying = _most_telling(links.change, there)
        if len(new_sides) == 1:
            # Of the old imports, the one from the imported file explains most.
            back = [min(back, key=lambda edge: (edge.path != tying.target, edge.type_only))]
        fault = say("so {} and {} now import each other ({})", source, target, _counts(links.after, (source, target)))
        finding = _finding("knot", knot.areas, tying, fault, [*there, *back])
        yield _with_doubts(finding, links, knot.areas, knot.only_through_types, old_fault=None)


def _cycles(links: LinkChanges) -> Iterator[Finding]:
    for cycle in tangles.closed_cycles(links.before, links.after, links.gained):
        steps = [links.after.edges(link) for link in cycle.links]
        closing, *others = [_most_telling(links.change, edges) for edges in steps]
        fault = say("which closes the cycle {}", joined(" → ", [*cycle.areas, cycle.areas[0]]))
        finding = _finding("cycle", sorted(cycle.areas), closing, fault, [*others, *steps[0]])
        if cycle.is_inside_an_old_one:
            finding = finding._replace(message=say("{}, inside an old one", finding.message), level="warn")
        yield _with_doubts(finding, links, cycle.areas, not all(map(has_real_import, steps)), cycle.old_fault)


def _with_doubts(
    finding: Finding, links: LinkChanges, areas: Collection[str], only_through_types: bool, old_fault: Pair | None
) -> Finding:
    """A knot or a cycle blocks, unless one of these doubts makes it a warning."""
    doubts = []
    if old_fault:
        old = _most_telling(links.change, links.after.edges(old_fault))
        doubts.append(
            say("the fault is older: {}:{} runs the wrong way, from {} to {}", old.path, old.line, *old_fault)
        )
    if links.labels.inferred:
        doubts.append(say("the areas are inferred"))
    if UNMAPPED in areas:
        doubts.append(say("through unmapped files"))
    if only_through_types:
        doubts.append(say("through type-only imports"))
    return finding._replace(message=joined("; ", [finding.message, *doubts]), level="warn") if doubts else finding


def _deepened_knots(links: LinkChanges) -> Iterator[Finding]:
    for link, edges in sorted(links.affected_after.links.items()):
        old = links.affected_before.edges(link)
        if len(edges) <= len(old):
            continue
        new = [edge for edge in new_imports(links.change, edges, old) if edge.path in links.change.paths]
        if not new or links.unaffected.is_plainly_over(link, tangles.MOST_IMPORTS_TO_CUT):
            continue
        if tangles.is_thin_side(links.before, link) and (knot := links.after.knot(link)):
            fault = say("which deepens an old knot on its thinner side ({})", _counts(links.after, link))
            yield _finding("knot-deepened", knot.areas, new[0], fault, new)


def _unresolved(links: LinkChanges) -> Iterator[Finding]:
    """Tells of imports written in this change that look internal and name no file. A computed one names nothing."""
    old_targets = {place.name for place in links.affected_before.unresolved}
    for path, line, target, _ in links.affected_after.unresolved:
        if path in links.change.paths and target and target not in old_targets:
            message = say(
                "imports {}, which looks internal and names no file, so the rules on areas cannot see it", target
            )
            yield Finding(finding_id("unreadable", path, target), "unreadable", path, line, message)


def _most_telling(change: Change, edges: Sequence[Edge]) -> Edge:
    """Prefers an import in a changed file, and then a real one."""
    return min(edges, key=lambda edge: (edge.path not in change.paths, edge.type_only))


def _counts(links: Links, link: Pair) -> Message:
    source, target = link
    there, back = count_imports(links.edges(link)), count_imports(links.edges((target, source)))
    return say("{} → {}: {}, {} → {}: {}", source, target, there, target, source, back)
