"""The fragments that a change pasted."""

from collections.abc import Iterator

from theseus_guard.model import FunctionInFile
from theseus_guard.repo import lineage
from theseus_guard.rules.copies import candidates, clones, novelty, padding
from theseus_guard.rules.copies.comparison import Comparison
from theseus_guard.rules.copies.fragments import Fragment, Locator, by_place, fragment_of
from theseus_guard.rules.copies.repeats import Repeat, repeats

_SHORTEST = 40  # codes
_SURELY_ADDED, _LIKELY_ADDED = 0.7, 0.5


class _Search:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._locator = comparison, Locator(comparison.head)
        self._added = dict(comparison.added)
        self._wanted: dict[FunctionInFile, list[range]] = {}
        for placed, added in comparison.added.items():
            if placed not in comparison.new_copies and self._want(placed, added):
                self._want_unpadded(placed, added)

    def _want(self, placed: FunctionInFile, added: bytes) -> bool:
        self._added[placed] = added
        if stretches := [stretch for stretch in novelty.stretches(added) if len(stretch) >= _SHORTEST]:
            self._wanted[placed] = stretches
        return bool(stretches)

    def _want_unpadded(self, placed: FunctionInFile, added: bytes) -> None:
        """Log lines cut a paste into runs that are each too short."""
        kept = padding.kept_positions(placed.body.codes)
        if len(kept) < len(placed.body.codes):
            flags = bytes(added[min(position, len(added) - 1)] for position in kept[: 1 - novelty.RUN])
            self._want(self._locator.stripped(placed, kept), flags)

    def _added_share(self, placed: FunctionInFile, extent: range) -> float:
        return novelty.added_share(self._added.get(placed, b""), extent)

    def _repeats(self) -> Iterator[Repeat]:
        head = self._comparison.head
        for functions in self._comparison.by_family(self._wanted):
            wanted = {placed: self._wanted[placed] for placed in functions}
            paths = {placed.path for placed in wanted}
            for placed in wanted:
                paths |= candidates.of_fragments(head, placed, wanted[placed])
            sources = self._comparison.sources_among(paths)
            among = clones.outside_others([*head.bodies(sources), *head.callbacks(sources)])
            yield from repeats(wanted, sorted(among, key=wanted.__contains__))  # the old ones first

    def _is_excused(self, repeat: Repeat) -> bool:
        """Two old copies may take the same new lines, in one change or one after the other."""
        here, there, comparison = self._locator.whole(repeat.here), repeat.there, self._comparison
        if clones.are_parallel(here.path, there.path, comparison.settings):
            return True
        if here == there:
            return here != repeat.here  # without its padding, a function is still like itself
        one, other = comparison.past(here), comparison.past(there)
        return one is not None and other is not None and lineage.were_twins(one, other)

    def _blamed(self, fragment: Fragment) -> Fragment | None:
        repeat = fragment.repeat
        own, other = self._added_share(repeat.here, repeat.own), self._added_share(repeat.there, repeat.other)
        if own < _LIKELY_ADDED:
            return None
        if other >= _LIKELY_ADDED and (min(own, other) < _SURELY_ADDED or fragment.place < fragment.twin):
            return None  # two half-new ones were edited alike, and of two new ones the later is the copy
        return fragment._replace(is_sure=fragment.is_sure and own >= _SURELY_ADDED)

    def fragments(self) -> Iterator[Fragment]:
        for repeat in self._repeats():
            is_added = self._added_share(repeat.here, repeat.own) >= _LIKELY_ADDED / 2  # trimming can raise it
            if is_added and not self._is_excused(repeat):
                fragment = fragment_of(repeat, self._locator, self._comparison.settings)
                if fragment and (blamed := self._blamed(fragment)):
                    yield blamed


def pasted(comparison: Comparison) -> list[list[Fragment]]:
    """Each pasted stretch with its twins, the closest first."""
    found = _Search(comparison).fragments()
    return by_place(sorted(found, key=lambda one: (not one.is_sure, -one.tokens, one.place, one.twin)))
