"""Picks, among many functions, the few that are worth aligning with a piece of code.

They are those that share most of its phrases, its name, or its words. A phrase is three keywords, callees or members in
a row.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter

from theseus_guard.model import FunctionInFile
from theseus_guard.rules.copies.evidence import WHOLE, Pair, compare
from theseus_guard.rules.copies.nesting import are_nested, outside_others
from theseus_guard.rules.copies.terms import WordRanker
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.words import one_spelling

NEAREST = 3  # functions that are aligned with a window of code, or with a function for its name or its words
_PHRASE = 3  # words
_TELLING_PHRASES = 4  # code that shares fewer is too little for a warning
MOST_HOLDERS = 24  # a phrase or an entry is followed to no more places than this, which keeps a large change linear


def _phrases_in_order(codes: str) -> list[str]:
    words = c.fixed_words(codes)
    return [words[start : start + _PHRASE] for start in range(len(words) - _PHRASE + 1)]


@lru_cache(maxsize=8192)
def phrases_of(codes: str) -> frozenset[str]:
    return frozenset(_phrases_in_order(codes))


def _repeated_phrases(codes: str) -> set[str]:
    return {phrase for phrase, count in Counter(_phrases_in_order(codes)).items() if count > 1}


def _codes_in(one: FunctionInFile, positions: range) -> str:
    return one.body.codes[positions.start : positions.stop]


class Surroundings:
    """Where many functions hold a phrase, those that are given first stand for all. So give the old ones first."""

    def __init__(self, functions: Sequence[FunctionInFile], subjects: Iterable[FunctionInFile] | None = None) -> None:
        """If only a few functions will be asked about, naming them as `subjects` saves time."""
        self.functions = functions
        wanted = None if subjects is None else set().union(*(phrases_of(one.body.codes) for one in subjects))
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._sizes: list[int] = []  # how many phrases each function has
        for number, one in enumerate(functions):
            phrases = phrases_of(one.body.codes)
            self._sizes.append(len(phrases))
            for phrase in phrases if wanted is None else phrases & wanted:
                if len(self._holders[phrase]) < MOST_HOLDERS:
                    self._holders[phrase].append(number)

    def _holding(self, phrases: Collection[str], is_enough: Callable[[int, int], bool]) -> Iterator[FunctionInFile]:
        """Lists the holders for which the count of these phrases, and that of all their own, `is_enough`.

        Those with most come first, and then the smaller.
        """
        votes = Counter(chain.from_iterable(self._holders.get(phrase, ()) for phrase in phrases))
        for count, equals in groupby(votes.most_common(), key=itemgetter(1)):
            enough = [number for number, _ in equals if is_enough(count, self._sizes[number])]
            for number in sorted(enough, key=lambda number: (self.functions[number].body.tokens, number)):
                yield self.functions[number]

    def nearest_by_phrases(
        self, one: FunctionInFile, window: range, at_least: int = _TELLING_PHRASES
    ) -> list[FunctionInFile]:
        """Lists a few functions that share so many of the window's phrases, or half of those of either side."""
        phrases = phrases_of(_codes_in(one, window))

        def is_enough(shared: int, own: int) -> bool:
            return shared >= at_least or 2 * shared >= len(phrases) or 2 * shared > own > 1

        return _first_others(one, self._holding(phrases, is_enough))

    def sharing_code(
        self, one: FunctionInFile, windows: Iterable[range], at_least: int = _TELLING_PHRASES
    ) -> list[Pair]:
        """Aligns each window with the functions that share most of its phrases, and with the rest of its own."""
        found: dict[FunctionInFile, dict[range, Pair]] = defaultdict(dict)
        repeated = _repeated_phrases(one.body.codes)
        for window in windows:
            twins = self.nearest_by_phrases(one, window, at_least)
            if len(repeated) >= at_least and len(repeated & phrases_of(_codes_in(one, window))) >= at_least:
                twins.append(one)
            middle = (window.start + window.stop) // 2
            for twin in twins:
                if not any(middle in stretch for stretch in found[twin]):
                    pair = compare(one, twin, window)
                    found[twin].setdefault(pair.here, pair)
        return [pair for pairs in found.values() for pair in pairs.values() if pair.here]

    def siblings(self, pair: Pair) -> list[FunctionInFile]:
        """Lists the functions, apart from the pair's own, that hold its stretch as well."""
        phrases = phrases_of(_codes_in(pair.new, pair.here))
        holders = self._holding(phrases, lambda shared, _: shared >= WHOLE * len(phrases))
        return outside_others(one for one in holders if _are_apart(one, pair.new) and _are_apart(one, pair.twin))

    def files_with_the_rule(self, one: FunctionInFile) -> int:
        """Counts the files that hold a function's body, whatever its bare names and literals."""
        return len(self._files_by_shape.get(one.body.prints.loose, ()))

    @cached_property
    def _files_by_shape(self) -> dict[int, set[str]]:
        files = defaultdict(set)
        for one in self.functions:
            files[one.body.prints.loose].add(one.path)
        return files

    def namesakes(self, one: FunctionInFile) -> list[FunctionInFile]:
        return _first_others(one, self._by_name.get(one_spelling(one.function.name), []))

    @cached_property
    def _by_name(self) -> dict[str, list[FunctionInFile]]:
        by_name = defaultdict(list)
        for one in self.functions:
            by_name[one_spelling(one.function.name)].append(one)
        return by_name

    def nearest_by_words(self, one: FunctionInFile, count: int = NEAREST) -> list[FunctionInFile]:
        return _first_others(one, self._ranker.nearest(one), count)

    @cached_property
    def _ranker(self) -> WordRanker:
        return WordRanker(self.functions)


def _are_apart(one: FunctionInFile, other: FunctionInFile) -> bool:
    return one != other and not are_nested(one, other)


def _first_others(one: FunctionInFile, ranked: Iterable[FunctionInFile], count: int = NEAREST) -> list[FunctionInFile]:
    return list(islice((other for other in ranked if _are_apart(one, other)), count))
