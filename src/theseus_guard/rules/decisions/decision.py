"""What a decision is, and which groups of sites count as one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.model import Place, digest
from theseus_guard.rules.copies.parallel import parallel_row
from theseus_guard.settings import Settings


class Spread(NamedTuple):
    """How far a rule must have spread to be a decision."""

    files: int
    sites_in_one_file: int | None = None  # or else this often, wherever


# Where two detectors find the same sites, the earlier one names the group.
DETECTORS = {
    "clone": Spread(2, 2),
    "near-clone": Spread(2, 2),
    "tiny-rule": Spread(3),
    "port": Spread(2),
    "fragment": Spread(2, 2),
    "string-set": Spread(2),
    "constant": Spread(2),
    "record": Spread(2),
    "contract": Spread(2),
    "comparison": Spread(2),
}
_COPIES = ("clone", "near-clone", "tiny-rule")
OF_CODE = (*_COPIES, "port", "fragment")  # the sites of the others are literals


class Site(NamedTuple):
    path: str
    line: int
    end_line: int
    name: str
    terms: tuple[str, ...]  # what it says; for a function, the hash of its body
    subject: str = ""
    sign: str = ""  # the operator of a comparison

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, self.name)

    @property
    def span(self) -> Place:
        return Place(self.path, self.line, self.name, self.end_line)

    def holds(self, other: "Site") -> bool:
        return self.span.holds(other.span)


class Decision(NamedTuple):
    detector: str
    label: str
    sites: tuple[Site, ...]  # sorted
    usual: tuple[str, ...] = ()  # the most widespread terms, where sites can differ in them
    cohesion: float = 1.0  # for code: the share of their words that its sites have in common

    @property
    def id(self) -> str:
        """The id holds no line number, so it survives line shifts."""
        if self.detector in OF_CODE:
            first = self.sites[0]
            content = first.terms if self.detector == "fragment" else ()  # a function can hold several
            return f"td-{digest(self.detector, first.path, first.name, *content)}"
        return f"td-{digest(self.detector, *(self.usual or min(site.terms for site in self.sites)))}"

    @property
    def paths(self) -> list[str]:
        return sorted({site.path for site in self.sites})

    def among(self, sites: Collection[Site]) -> "Decision":
        """Gives the decision as it stands on one side of a change, which has these sites."""
        own = [site for site in self.sites if site in sites]
        return self._replace(sites=tuple(outermost_sites(own)))


def outermost_sites(sites: Iterable[Site]) -> list[Site]:
    """A site inside another, such as a list in a chain over the same strings, is not one more."""
    kept: list[Site] = []
    for site in sorted(sites, key=lambda site: (site.path, site.line, -site.end_line, site)):
        if not (kept and kept[-1].holds(site)):
            kept.append(site)
    return kept


_PAIRING_KEYS: tuple[Callable[[str, Site], object], ...] = (
    lambda path, site: (path, site.name, site.line),
    lambda path, site: (path, site.name),
    lambda path, site: path,
    lambda path, site: site.name,
)


def unpaired_sites(
    old: Sequence[Site], new: Sequence[Site], new_paths: Mapping[str, str]
) -> tuple[list[Site], list[Site]]:
    """Gives the sites that were lost and those that were gained. One that only shifted or moved is neither."""
    lost, gained = list(old), list(new)
    for key in _PAIRING_KEYS:
        old_keys = [key(new_paths.get(site.path, site.path), site) for site in lost]
        new_keys = [key(site.path, site) for site in gained]
        lost, gained = _unpaired(lost, old_keys, new_keys), _unpaired(gained, new_keys, old_keys)
    return lost, gained


def _unpaired(sites: Sequence[Site], keys: Sequence[object], others: Sequence[object]) -> list[Site]:
    waiting = Counter(others)
    left = []
    for site, key in zip(sites, keys, strict=True):
        waiting[key] -= 1
        if waiting[key] < 0:
            left.append(site)
    return left


def is_scattered(decision: Decision, settings: Settings) -> bool:
    """Tells whether a group has spread far enough to count. The files of a `parallel` row count as one."""
    spread = DETECTORS[decision.detector]
    rows = {path: parallel_row(path, settings) for path in decision.paths}
    places = {path if row is None else row for path, row in rows.items()}
    if len(places) >= spread.files:
        return True
    outside_rows = [site for site in decision.sites if rows[site.path] is None]
    return spread.sites_in_one_file is not None and len(outside_rows) >= spread.sites_in_one_file


def without_echoes(decisions: Iterable[Decision]) -> list[Decision]:
    """Drops each group that lies wholly inside another, as the strings in a copied function do."""
    order = list(DETECTORS)

    def widest_first(decision: Decision) -> tuple[int, int, int, Decision]:
        lines = sum(site.end_line - site.line for site in decision.sites)
        return -len(decision.sites), -lines, order.index(decision.detector), decision

    kept: list[Decision] = []
    by_path: dict[str, list[tuple[Site, Decision]]] = defaultdict(list)
    for decision in sorted(decisions, key=widest_first):
        first = decision.sites[0]
        around = (other for site, other in by_path[first.path] if site.holds(first))
        if not any(_adds_nothing_to(decision, other) for other in around):
            kept.append(decision)
            for site in decision.sites:
                by_path[site.path].append((site, decision))
    return kept


def _adds_nothing_to(decision: Decision, other: Decision) -> bool:
    """Copies within one language are news beside their port, and two markers on one line are two contracts."""
    if decision.detector in _COPIES and other.detector not in (*_COPIES, "fragment"):
        return False
    are_peers = decision.detector == other.detector and decision.detector in ("contract", "comparison")
    return not are_peers and _lie_within(decision.sites, other.sites)


def _lie_within(inner: Sequence[Site], outer: Sequence[Site]) -> bool:
    by_path = defaultdict(list)
    for site in outer:
        by_path[site.path].append(site)
    return all(any(holder.holds(site) for holder in by_path[site.path]) for site in inner)
