"""Ranks functions by the words that they use, so that two can be compared though they are written differently."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from math import sqrt

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.source.words import parts_of, rarity, stem

Terms = frozenset[str]

_MOST_HOLDERS = 300  # a word is looked up in no more functions than this, which keeps a large change linear


def identifiers_of(body: Body) -> list[str]:
    """Lists the callees, members and globals of a body."""
    return [word for word in body.vocabulary.split("\n") if word and not word.startswith('"')]


@lru_cache(maxsize=65_536)
def _stems(word: str) -> Terms:
    return frozenset(map(stem, parts_of(word)))


def terms_of(one: FunctionInFile) -> Terms:
    """Gives the stems in a function's name, callees, members, globals and short strings."""
    return _stems(one.function.name).union(*map(_stems, one.body.vocabulary.split("\n")))


def cosine(one: Terms, other: Terms) -> float:
    """Gives 1 for the same words, and 0 for no word in common."""
    return len(one & other) / sqrt(len(one) * len(other) or 1)


class WordRanker:
    """Finds the functions that are nearest to another by their words. A word that few of them use counts for more."""

    def __init__(
        self, functions: Iterable[FunctionInFile], words: Callable[[FunctionInFile], Terms] = terms_of
    ) -> None:
        """`words` gives the words by which a function is ranked."""
        self._functions, self._words = list(functions), words
        terms = [sorted(words(one)) for one in self._functions]  # a sum of floats depends on its order
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, own in enumerate(terms):
            for term in own:
                self._holders[term].append(number)
        self._weights = {term: rarity(len(holders), len(terms)) ** 2 for term, holders in self._holders.items()}
        self._lengths = [sqrt(sum(map(self._weights.__getitem__, own))) for own in terms]

    def nearest(self, query: FunctionInFile) -> list[FunctionInFile]:
        """Lists the functions that share a word with the query, the nearest first."""
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(self._words(query) & self._holders.keys()):
            for number in self._holders[term][:_MOST_HOLDERS]:
                scores[number] += self._weights[term] / self._lengths[number]
        return [self._functions[number] for number in sorted(scores, key=scores.__getitem__, reverse=True)]
