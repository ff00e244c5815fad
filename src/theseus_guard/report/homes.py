"""For a decision that gained a site: the site from which the others should import it."""

from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.changes import DecisionChange
from theseus_guard.rules.decisions.decision import Site

_WHOLE_FUNCTIONS = ("clone", "near-clone", "tiny-rule", "port")


class Home(NamedTuple):
    site: Site
    named: bool  # it can be imported as it stands
    abroad: bool  # in a language that the new sites cannot import


def _is_named(head: Snapshot, detector: str, site: Site) -> bool:
    """A site that has no name of its own carries that of the function around it."""
    around = [one for one in head.functions(site.path) if one.place_in(site.path).holds(site.span)]
    if detector in _WHOLE_FUNCTIONS:
        return len(around) == 1
    return bool(site.name) and not site.subject and not around and detector not in ("comparison", "contract")


def home_of(head: Snapshot, change: DecisionChange) -> Home:
    """Its named owner, if it has one. Else one that the new sites can import, then an old one, then a named one."""
    families = {head.family(site.path) for site in change.gained}
    old = [site for site in change.after if site not in change.gained]
    homes = (
        Home(site, _is_named(head, change.detector, site), head.family(site.path) not in families)
        for site in ([change.owner] if change.owner else old or change.after)
    )
    return min(homes, key=lambda home: (home.abroad, not home.named, home.site))
