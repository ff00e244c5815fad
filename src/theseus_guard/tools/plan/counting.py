"""Follows the subject of a ticket through a change, and counts what is left of it."""

from typing import NamedTuple

from theseus_guard.model import Function, Place
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.report.shape import COMPLEX
from theseus_guard.rules.areas.knots import ImportMap
from theseus_guard.rules.areas.labels import Labels
from theseus_guard.rules.decisions.following import Follower, mark_of
from theseus_guard.rules.decisions.functions import fragment_groups
from theseus_guard.rules.decisions.marks import covers
from theseus_guard.rules.decisions.rulings import Ruling
from theseus_guard.tools.plan.subjects import ComplexFunction, Scattered, Subject, Tangle


class Count(NamedTuple):
    before: int
    left: list[Place]
    functions: tuple[Function, ...] = ()  # for a rebuild: the function, and those that the change adds


def count_sites(subject: Subject, origin: Snapshot, change: Change) -> Count:
    """`origin` is the snapshot in which the subject was found."""
    if isinstance(subject, Scattered):
        return _of_decision(subject, origin, change)
    return _of_knot(subject, change) if isinstance(subject, Tangle) else _of_function(subject, change)


def _of_decision(subject: Scattered, origin: Snapshot, change: Change) -> Count:
    base, head, ruling = change.base, change.head, subject.ruling
    if ruling and ruling.owner:
        owner = change.new_paths.get(ruling.owner, ruling.owner)
        follower = Follower(ruling.mark, [(base, ruling.owner), (head, owner)])
        mark = ruling.mark
    else:
        mark = mark_of(origin, subject.decision)
        follower = Follower(mark, [])
    # The surviving site may be new, and more general than any of the copies that it replaces.
    known = {placed.function.qualified for placed in base.bodies(change.old_sources)}
    heirs = Follower(mark, [(head, path) for path in change.new_sources]).sites(head, change.new_sources)
    left = {*follower.sites(head, set(head.sources)), *(site for site in heirs if site.name not in known)}
    before = len(follower.sites(base, set(base.sources)))
    if mark.detector == "fragment" and len(set(mark.labels)) < len(mark.labels):
        # Its words cannot tell how often one function repeats it.
        groups = (group for group in fragment_groups(head) if covers(Ruling(subject.id, "", mark), group))
        before, left = len(mark.labels), max([left, *(set(group.sites) for group in groups)], key=len)
    return Count(before, [site.place for site in sorted(left)])


def _of_knot(subject: Tangle, change: Change) -> Count:
    """The imports of the thinner side, whichever that is by then. Both sides are labelled by the map of the base."""
    labels, sides = Labels(change), []
    first, second = (labels.renamed.get(area, area) for area in subject.knot.areas)
    for snapshot, area_of in ((change.base, labels.old_area), (change.head, labels.new_area)):
        importers = [path for path in snapshot.candidates if area_of(path) in (first, second)]
        knot = ImportMap(snapshot, importers, area_of).knot((first, second))
        sides.append(Tangle(knot).sides[0] if knot else [])
    return Count(len(sides[0]), [Place(edge.path, edge.line) for edge in sides[1]])


def _of_function(subject: ComplexFunction, change: Change) -> Count:
    base, head, label_now = change.base, change.head, change.origins.label_now
    target = label_now((subject.path, subject.label))
    old = {label_now((path, one.qualified)) for path in change.old_sources for one in base.functions(path)}
    heirs = []
    for path in sorted({*change.new_sources, *filter(head.is_source, [target[0]])}):
        for function in head.functions(path):
            label = path, function.qualified
            if label == target or (path in change.paths and label not in old):
                heirs.append((path, function))
    left = [Place(heir, function.line, function.qualified) for heir, function in heirs if function.complexity > COMPLEX]
    return Count(1, left, tuple(function for _, function in heirs))
