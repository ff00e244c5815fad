"""Functions that are not duplicates and still repeat each other: with a few edits, or in other words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from operator import ge
from typing import NamedTuple

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.repo.lineage import likeness
from theseus_guard.repo.words import Words
from theseus_guard.rules.copies import clones, padding
from theseus_guard.rules.copies.terms import Terms, cosine, identifiers_of, terms_of, unit_vector
from theseus_guard.settings import Settings
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.syntax.fingerprint import NEAR_FLOOR, shingles_of
from theseus_guard.source.words import one_spelling, parts_of

_NEIGHBOURS = 5  # functions that are compared closely with each new one
_COMMON_WORD = 40  # functions; more that share a word are no better a lead
_SIBLING_TOKENS, _ONE_SUBJECT = 80, 0.5
_SAME_SHAPE_VOCABULARY = 0.5
_VARIETY, _AMPLE_VARIETY = 0.35, 100  # distinct runs of four tokens: a share, or a count that is enough by itself


class _Bar(NamedTuple):
    likeness: float
    vocabulary: float
    tokens: int
    complexity: int


_NEAR_COPY, _NAMESAKE, _SIMILAR = _Bar(0.85, 0.8, 100, 4), _Bar(0.85, 0.7, 75, 3), _Bar(0.7, 0.6, 40, 3)


class Pair(NamedTuple):
    new: FunctionInFile
    old: FunctionInFile
    likeness: float  # the overlap of their runs of four tokens
    vocabulary: float  # of their callees, members and short strings
    subject: float  # the cosine of their weighted words
    lead: float = 0.0  # how far `subject` is above that of the next function
    rare_words: int = 0  # callees and members that they share, and that few other places have

    @property
    def have_one_name(self) -> bool:
        return one_spelling(self.new.function.name) == one_spelling(self.old.function.name)

    @property
    def tokens(self) -> int:
        return min(self.new.body.tokens, self.old.body.tokens)

    @property
    def complexity(self) -> int:
        return min(self.new.function.complexity, self.old.function.complexity)


def _clues(placed: FunctionInFile) -> set[str]:
    return {
        *placed.body.vocabulary.split("\n"),
        *parts_of(placed.function.name),
        one_spelling(placed.function.name),
    } - {""}


class Neighbours:
    """Of some new functions, among those of the files that could hold one."""

    def __init__(self, new: Collection[FunctionInFile], among: Iterable[FunctionInFile], words: Words) -> None:
        self._words = words
        wanted = set().union(*map(_clues, new))
        self._holders: dict[str, list[FunctionInFile]] = defaultdict(list)
        for placed in among:
            for clue in wanted & _clues(placed):
                self._holders[clue].append(placed)
        self._vector = cache(self._weighted)

    def _weighted(self, placed: FunctionInFile) -> Terms:
        terms = terms_of(placed)
        self._words.load(filter(str.isascii, terms))
        return unit_vector(terms, lambda term: self._words.rarity(term) if term.isascii() else 1.0)

    def _rare_words(self, new: FunctionInFile, old: FunctionInFile) -> int:
        shared = set(identifiers_of(new)).intersection(identifiers_of(old))
        return sum(self._words.is_rare(word.lower()) for word in shared if word.isascii())

    def _closest(self, new: FunctionInFile, count: int) -> list[FunctionInFile]:
        votes: Counter[FunctionInFile] = Counter()
        for clue in sorted(_clues(new)):
            holders = self._holders[clue]
            for placed in holders[:_COMMON_WORD]:
                votes[placed] += 1 + _COMMON_WORD // len(holders) ** 0.5
        others = (one for one in votes if one != new and not (one.encloses(new) or new.encloses(one)))
        # Of those that share as much, the one nearest in size: a long function has every word.
        return sorted(others, key=lambda one: (-votes[one] / max(one.body.tokens, new.body.tokens) ** 0.5, one.place))[
            :count
        ]

    def of(self, new: FunctionInFile, count: int = _NEIGHBOURS, vocabulary: float = 0.0) -> list[Pair]:
        """The closest in subject first. None, unless one shares so much vocabulary: weighing words is the slow part."""
        closest = self._closest(new, count)
        if not any(clones.shared_vocabulary(new.body, old.body) >= vocabulary for old in closest):
            return []
        pairs = [
            Pair(
                new,
                old,
                likeness(new.body, old.body),
                clones.shared_vocabulary(new.body, old.body),
                cosine(self._vector(new), self._vector(old)),
                rare_words=self._rare_words(new, old),
            )
            for old in closest
        ]
        pairs.sort(key=lambda pair: -pair.subject)
        runner_up = [pair.subject for pair in pairs[1:]] + [0.0]
        return [pair._replace(lead=pair.subject - other) for pair, other in zip(pairs, runner_up, strict=False)]


def is_padded_copy(pair: Pair, settings: Settings) -> bool:
    """A duplicate but for statements that do nothing, or only log or print."""
    new, old = pair.new.body.codes, pair.old.body.codes
    one, other = padding.unpadded(new), padding.unpadded(old)
    if (len(new), len(old)) == (len(one), len(other)) or len(one) != len(other) or 3 * len(other) < 2 * len(old):
        return False
    statements = min(other.count(c.END_STATEMENT), pair.old.body.statements)
    rest = pair.old.body._replace(tokens=c.size(other), statements=statements)
    floor = clones.floor_of(rest, settings)
    if floor == "renamed" and pair.new.body.values == pair.old.body.values:
        one, other = c.without_literals(one), c.without_literals(other)
    return bool(floor) and padding.numbered(one) == padding.numbered(other)


def is_near_copy(pair: Pair, settings: Settings) -> bool:
    """A few edits apart, beyond doubt."""
    new, old = pair.new.body, pair.old.body
    if new.values != old.values or any(clones.floor_of(body, settings) != "renamed" for body in (new, old)):
        return False
    return _clears(pair, _NAMESAKE if pair.have_one_name else _NEAR_COPY) and is_varied(new)


def is_similar(pair: Pair) -> bool:
    new, old = pair.new.body, pair.old.body
    is_small = min(new.statements, old.statements) < NEAR_FLOOR or pair.tokens < _SIMILAR.tokens
    if is_small or new.values != old.values or not is_varied(new):
        return False
    if new.prints.loose == old.prints.loose:
        return pair.vocabulary >= _SAME_SHAPE_VOCABULARY
    return _clears(pair, _SIMILAR) and not _are_small_siblings(pair)


def _are_small_siblings(pair: Pair) -> bool:
    """Side by side in one frame, as `archive` and `demote` are. What they do differs, and the rest is too little."""
    if pair.new.path != pair.old.path or pair.tokens >= _SIBLING_TOKENS:
        return False
    one, other = (set(c.callees(placed.body.codes)) for placed in (pair.new, pair.old))
    return bool(one - other and other - one) or pair.subject < _ONE_SUBJECT


def _clears(pair: Pair, bar: _Bar) -> bool:
    return all(map(ge, _Bar(pair.likeness, pair.vocabulary, pair.tokens, pair.complexity), bar))


def is_varied(body: Body) -> bool:
    """A table or a ladder repeats itself, so any two look alike."""
    return len(shingles_of(body)) >= min(_VARIETY * body.tokens, _AMPLE_VARIETY)
