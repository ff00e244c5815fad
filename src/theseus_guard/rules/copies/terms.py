"""Ranks functions by the words that they use, so that two can be compared though they are written differently."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import log, sqrt

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.words import parts_of, rarity, stem

Terms = Mapping[str, float]

_MOST_HOLDERS = 300  # a word is looked up in no more functions than this, which keeps a large change linear


def identifiers_of(body: Body) -> list[str]:
    """Lists the callees, members and globals of a body."""
    return [word for word in body.vocabulary.split("\n") if word and not word.startswith('"')]


@lru_cache(maxsize=1024)
def spellings_of(body: Body) -> Mapping[str, str]:
    """Gives the text of each identifier, local and short string of a body, by its code."""
    spellings = c.words_by_code(body.vocabulary)
    for word in body.vocabulary.split("\n"):
        if word.startswith('"'):
            spellings[c.code_of(word.encode())] = word[1:]
    for name in body.local_names.split():
        spellings[c.local_code(name.encode())] = name
    return spellings


@lru_cache(maxsize=1024)
def terms_of(one: FunctionInFile) -> Terms:
    """Weighs each word of a function by how often it is used. Its name counts as one use, and its locals as none."""
    uses = Counter(map(stem, parts_of(one.function.name)))
    spellings = spellings_of(one.body)
    for code, count in Counter(one.body.codes).items():
        if code in spellings and not c.is_local(code):
            for part in parts_of(spellings[code]):
                uses[stem(part)] += count
    return {term: 1 + log(count) for term, count in uses.items()}


def _length(terms: Terms) -> float:
    return sqrt(sum(weight * weight for weight in terms.values())) or 1.0


def cosine(one: Terms, other: Terms) -> float:
    """Gives 1 for the same words in the same proportions, and 0 for no word in common."""
    return sum(weight * other.get(term, 0.0) for term, weight in one.items()) / _length(one) / _length(other)


class WordRanker:
    """Finds the functions that are nearest to another by their words. A word that few of them use counts for more."""

    def __init__(
        self, functions: Iterable[FunctionInFile], words: Callable[[FunctionInFile], Terms] = terms_of
    ) -> None:
        """`words` gives the words by which a function is ranked, each with its weight."""
        self._functions, self._words = list(functions), words
        terms = [words(one) for one in self._functions]
        self._counts = Counter(term for own in terms for term in own)
        self._holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, own in enumerate(terms):
            for term, weight in self._weighted(own).items():
                self._holders[term].append((number, weight))

    def _weighted(self, terms: Terms) -> Terms:
        weights = {term: weight * rarity(self._counts[term], len(self._functions)) for term, weight in terms.items()}
        length = _length(weights)
        return {term: weight / length for term, weight in weights.items()}

    def nearest(self, query: FunctionInFile) -> list[FunctionInFile]:
        """Lists the functions that share a word with the query, the nearest first."""
        scores: dict[int, float] = defaultdict(float)
        for term, weight in self._weighted(self._words(query)).items():
            for number, other_weight in self._holders.get(term, [])[:_MOST_HOLDERS]:
                scores[number] += weight * other_weight
        return [self._functions[number] for number in sorted(scores, key=scores.__getitem__, reverse=True)]
