"""The knots that a change ties and unties, for its report."""

from typing import NamedTuple

from theseus_guard.model import Place
from theseus_guard.repo.change import Change
from theseus_guard.rules.areas.knots import Edge, Knot
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.areas.link_changes import LinkChanges
from theseus_guard.rules.areas.tangles import tied_knots


class KnotChanges(NamedTuple):
    tied: list[tuple[Knot, list[Edge]]]  # each with the imports that tied it
    untied: list[Knot]
    unresolved: list[Place]  # in the changed files


def knot_changes(change: Change, labels: Labels) -> KnotChanges:
    links = LinkChanges(change, labels)
    tied = [(one.knot, one.new_edges) for one in tied_knots(links.before, links.after, links.gained)]
    untied = []
    for pair in sorted({(min(link), max(link)) for link in links.lost}):
        knot = links.before.knot(pair)
        if knot and not links.after.knot(pair):
            untied.append(knot)
    unresolved = [place for place in links.affected_after.unresolved if place.path in change.paths]
    return KnotChanges(tied, untied, unresolved)
