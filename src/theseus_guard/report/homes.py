"""For a decision that gained a site: what the new sites should use instead, where that advice holds."""

from typing import NamedTuple

from theseus_guard.model import Mend
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.changes import DecisionChange
from theseus_guard.rules.decisions.decision import OF_CODE, Site
from theseus_guard.rules.mends.advice import Adviser
from theseus_guard.rules.mends.homes import Homes

_SITES_TRIED = 5


class Reuse(NamedTuple):
    site: Site  # the one to keep
    home: str = ""  # the file in which to keep it; empty if it is in a language that the new sites cannot import
    is_named: bool = False  # it is a value with a name of its own
    mend: Mend | None = None  # if it is code


def _is_named(head: Snapshot, detector: str, site: Site) -> bool:
    """A site that has no name of its own carries that of the function around it."""
    is_in_function = any(one.place_in(site.path).holds(site.span) for one in head.functions(site.path))
    return bool(site.name) and not site.subject and not is_in_function and detector != "contract"


def _is_declared(homes: Homes, site: Site) -> bool:
    """A value may be named after a keyword argument or a key, and no other code can use that name."""
    return homes.reading.can_read(site.path) and site.name in homes.reading.module(site.path).bindings


def reuse_of(adviser: Adviser, change: DecisionChange) -> Reuse | None:
    """Gives None for a single comparison, for values that differ, and where the sites can share no file."""
    head = adviser.homes.snapshot
    if change.detector == "comparison" or not change.gained:
        return None
    kept, new = _kept_and_new(head, change)
    near = [site for site in kept if head.family(site.path) == head.family(new[0].path)]
    if not near:
        return Reuse(kept[0])
    owner = change.owner.path if change.owner else ""
    if change.detector in OF_CODE:
        return _reuse_of_code(adviser, near, new, owner)
    return _reuse_of_value(adviser.homes, change.detector, near, new, owner)


def _kept_and_new(head: Snapshot, change: DecisionChange) -> tuple[list[Site], list[Site]]:
    """Gives the sites that could stay, the named ones first, and the sites that should use one of them."""
    old = [site for site in change.after if site not in change.gained]
    kept = sorted(old or change.after, key=lambda site: not _is_named(head, change.detector, site))
    if change.owner or not old:
        kept = [change.owner or kept[0]]
    new = [site for site in change.gained if site not in kept]
    return kept, new or old


def _reuse_of_code(adviser: Adviser, kept: list[Site], new: list[Site], owner: str) -> Reuse | None:
    mend = adviser.mend(new[0].span, [site.span for site in kept], owner)
    if not mend.home or any(adviser.homes.obstacle(site.path, mend.home) for site in new):
        return None
    return Reuse(next(site for site in kept if site.span[:2] == mend.twin[:2]), mend.home, mend=mend)


def _reuse_of_value(homes: Homes, detector: str, kept: list[Site], new: list[Site], owner: str) -> Reuse | None:
    for site in kept[:_SITES_TRIED]:
        if all(set(other.terms) == set(site.terms) for other in new):
            home = homes.home([one.span for one in (site, *new)], owner)
            if home:
                is_named = home == site.path and _is_named(homes.snapshot, detector, site) and _is_declared(homes, site)
                return Reuse(site, home, is_named)
    return None
