"""The decisions to which a change added sites, or from which it took them.

The sites of both sides are grouped together, so a group that grows or drifts is one group before and after.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from theseus_guard.model import FunctionInFile
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies.listing import twins_elsewhere
from theseus_guard.rules.decisions.decision import Decision, Site, is_scattered, unpaired_sites, without_echoes
from theseus_guard.rules.decisions.detectors.mentions import named_strings, with_strings
from theseus_guard.rules.decisions.detectors.stream import Mention
from theseus_guard.rules.decisions.functions import clone_groups, port_groups, port_words, site_of
from theseus_guard.rules.decisions.marks import ruling_on
from theseus_guard.rules.decisions.neighbours import Query, families_in, files_holding, name_cue, query_for
from theseus_guard.rules.decisions.reading import mentions_in
from theseus_guard.rules.decisions.rulings import rulings_in
from theseus_guard.rules.decisions.spelled import Found, sites_of, spelled_groups
from theseus_guard.shares import covered
from theseus_guard.source.words import ascii_words_in, one_spelling


class DecisionChange(NamedTuple):
    detector: str
    label: str
    before: tuple[Site, ...]
    after: tuple[Site, ...]
    gained: list[Site]  # at head
    lost: list[Site]  # at base
    strayed: list[Site]  # at head: lost sites that are still written out, only no longer alike
    owner: Site | None = None  # at head: the site to import from, if the decision has been named

    @property
    def growth(self) -> int:
        return len(self.after) - len(self.before)


class _Grouped(NamedTuple):
    """Groups over both sides, and which sites each side has."""

    groups: list[Decision]
    before: set[Site]
    after: set[Site]
    edited: set[Site]  # at head: what is as large as its namesake at base, and says something else


def decision_changes(change: Change) -> list[DecisionChange]:
    """The greatest growth first."""
    pairs: dict[Decision, DecisionChange] = {}
    for grouped in (_functions(change), _spelled(change)):
        for group in _rejoined(grouped, change.new_paths):
            old, new = group.among(grouped.before), group.among(grouped.after)
            if is_scattered(old, change.settings) or is_scattered(new, change.settings):
                pairs[group] = _compared(old, new, grouped.edited, change.new_paths)
    rulings = rulings_in(change.head).values() if pairs else ()
    found = []
    for group in (group for group in without_echoes(pairs) if pairs[group].growth):
        ruling = ruling_on(group, rulings)
        if not (ruling and ruling.dismissed):
            owner = next((site for site in pairs[group].after if ruling and site.path == ruling.owner), None)
            found.append(pairs[group]._replace(owner=owner))
    return sorted(found, key=lambda one: (-one.growth, one[:4]))


def _functions(change: Change) -> _Grouped:
    old, new = list(change.base.bodies(change.old_sources)), list(change.head.bodies(change.new_sources))
    counts = Counter((placed.family, placed.body.prints.exact) for placed in new)
    counts.subtract((placed.family, placed.body.prints.exact) for placed in old)
    touched = [placed for placed in (*old, *new) if counts[placed.family, placed.body.prints.exact]]
    if not touched:
        return _Grouped([], set(), set(), set())
    # An edit seldom makes or ends a port, and looking for one in every other language is slow.
    heirs = change.origins.heirs
    lasting = {*heirs, *(heir.label for heir in heirs.values())}
    come_or_gone = [one for one in touched if one.label not in lasting]
    alike, abroad = _twins_outside(change, touched), _possible_ports(change, come_or_gone)
    functions = {*old, *new, *alike, *abroad}
    is_multilingual = len({placed.family for placed in functions}) > 1
    groups = [
        *clone_groups(sorted({*old, *new, *alike}, key=site_of), change.settings),
        *(port_groups(functions) if is_multilingual else ()),
    ]
    rest = set(map(site_of, (*alike, *abroad)))
    edited = {site_of(now) for now, was in change.origins.of.items() if 2 * now.body.tokens >= was.body.tokens > 0}
    return _Grouped(groups, rest.union(map(site_of, old)), rest.union(map(site_of, new)), edited)


def _twins_outside(change: Change, touched: Sequence[FunctionInFile]) -> list[FunctionInFile]:
    """The search reads the file of each function, so one whose file is gone is looked up at base."""
    kept = [one for one in touched if one.path in change.head.files]
    gone = [one for one in touched if one.path not in change.head.files]
    return twins_elsewhere(kept, change.head, change.paths) + twins_elsewhere(gone, change.base, change.paths)


def _unchanged(change: Change, paths: Iterable[str]) -> list[FunctionInFile]:
    head, others = change.head, sorted(set(paths) - change.paths)
    head.prepare(others)
    return list(head.bodies(filter(head.is_source, others)))


def _possible_ports(change: Change, written: Iterable[FunctionInFile]) -> list[FunctionInFile]:
    """Finds the functions of other languages that have half the words of one of these."""
    wordy = [(placed, words) for placed in written if (words := port_words(placed))]
    if not wordy:
        return []
    found = []
    for family in families_in(change.head):
        ported = {words: placed for placed, words in wordy if placed.family != family}
        queries = {_port_query(placed, words) for words, placed in ported.items()}
        for other in _unchanged(change, files_holding(change.head, [family], queries)):
            own = port_words(other)
            if own and any(min(covered(own, words), covered(words, own)) >= 0.5 for words in ported):
                found.append(other)
    return found


def _port_query(placed: FunctionInFile, words: frozenset[str]) -> Query:
    written = (word.removeprefix('"') for word in placed.body.vocabulary.split("\n"))
    names = [name for name in written if one_spelling(name) in words]
    cues = {name_cue(name if name.isidentifier() else max(ascii_words_in(name), key=len, default="")) for name in names}
    seen = frozenset(filter(None, cues))
    return seen, max(1, len(seen) - len(words) // 2)


def _mentions_around(change: Change, changed: Sequence[Mention]) -> dict[str, list[Mention]]:
    """Those of the unchanged files that could say the same. A second look follows the constants found."""
    head, families = change.head, families_in(change.head)
    found: dict[str, list[Mention]] = {}
    asked: set[Query] = set()
    for _ in range(2):
        strings = named_strings(one for mentions in (changed, *found.values()) for one in mentions)
        aliases = defaultdict(list)
        for name, string in strings.items():
            aliases[string].append(name)
        queries = {query_for(one, aliases) for mention in changed for one in (mention, with_strings(mention, strings))}
        paths = sorted(files_holding(head, families, queries - asked) - change.paths - set(found))
        asked |= queries
        found |= mentions_in(head, paths)
    terms = {term for mention in changed for term in (*mention.terms, *with_strings(mention, strings).terms)}
    terms.update(name for term in list(terms) for name in aliases.get(term, ()))
    return _bearing_on(terms, found, head)


def _bearing_on(terms: set[str], found: Mapping[str, list[Mention]], head: Snapshot) -> dict[str, list[Mention]]:
    bearing = {
        path: kept
        for path, mentions in found.items()
        if (kept := [one for one in mentions if one.name in terms or not terms.isdisjoint(one.terms)])
    }
    head.prepare(bearing)
    return {path: mentions for path, mentions in bearing.items() if head.is_source(path)}


def _spelled(change: Change) -> _Grouped:
    old, new = mentions_in(change.base, change.old_sources), mentions_in(change.head, change.new_sources)
    counts = Counter(mention[:2] for mentions in new.values() for mention in mentions)
    counts.subtract(mention[:2] for mentions in old.values() for mention in mentions)
    changed = [mention for mentions in (*old.values(), *new.values()) for mention in mentions if counts[mention[:2]]]
    if not changed:
        return _Grouped([], set(), set(), set())
    rest = _mentions_around(change, changed)
    before, after = sites_of(rest | old), sites_of(rest | new)
    terms = {term for _, site in before ^ after for term in site.terms}
    groups = spelled_groups(found for found in before | after if not terms.isdisjoint(found[1].terms))
    edited = _respelled(before - after, after - before, change.new_paths)
    return _Grouped(groups, {site for _, site in before}, {site for _, site in after}, edited)


def _respelled(gone: Collection[Found], come: Collection[Found], new_paths: Mapping[str, str]) -> set[Site]:
    was = {(detector, new_paths.get(site.path), site.name, site.terms) for detector, site in gone}
    shared = {(*place, term) for *place, terms in was for term in terms}
    return {
        site
        for detector, site in come
        if (detector, site.path, site.name, site.terms) not in was
        and any((detector, site.path, site.name, term) in shared for term in site.terms)
    }


def _labels(sites: Iterable[Site], new_paths: Mapping[str, str]) -> set[tuple[str, str]]:
    return {(new_paths.get(site.path, site.path), site.name) for site in sites}


def _rejoined(grouped: _Grouped, new_paths: Mapping[str, str]) -> Iterator[Decision]:
    """A rule that was edited everywhere at once shares no words with what it was, but stands in the same places."""
    gone = {group: _labels(group.sites, new_paths) for group in grouped.groups if grouped.after.isdisjoint(group.sites)}
    for group in [group for group in grouped.groups if group not in gone]:
        labels = _labels(group.sites, {}) if grouped.before.isdisjoint(group.sites) else set()
        former = (old for old, held in gone.items() if old.detector == group.detector and len(held & labels) > 1)
        if labels and (was := next(former, None)):
            del gone[was]
            yield group._replace(sites=tuple(sorted(group.sites + was.sites)))
        else:
            yield group
    yield from gone


def _compared(old: Decision, new: Decision, edited: Collection[Site], new_paths: Mapping[str, str]) -> DecisionChange:
    lost, gained = unpaired_sites(old.sites, new.sites, new_paths)
    labels = _labels(lost, new_paths)
    strayed = sorted(site for site in edited if (site.path, site.name) in labels and site not in new.sites)
    return DecisionChange(old.detector, old.label, old.sites, new.sites, gained, lost, strayed)
