"""What a function is about, as weighted words, so that two can be compared though they are written differently."""

from collections.abc import Callable, Mapping
from math import sqrt

from theseus_guard.model import FunctionInFile
from theseus_guard.source.words import parts_of

Terms = Mapping[str, float]

_NAME, _LOCAL = 2.0, 0.6  # against 1 for each word of a callee, a member or a string


def identifiers_of(placed: FunctionInFile) -> list[str]:
    return [word for word in placed.body.vocabulary.split("\n") if word and not word.startswith('"')]


def terms_of(placed: FunctionInFile) -> Terms:
    """Whole identifiers, their parts, and the words of the function's name."""
    terms = dict.fromkeys(parts_of(placed.body.local_names), _LOCAL)
    for word in placed.body.vocabulary.split("\n"):
        terms |= dict.fromkeys(parts_of(word), 1.0)
    terms |= dict.fromkeys(map(str.lower, identifiers_of(placed)), 1.0)
    return terms | dict.fromkeys(parts_of(placed.function.name), _NAME)


def unit_vector(terms: Terms, rarity: Callable[[str], float]) -> Terms:
    weights = {term: weight * rarity(term) for term, weight in terms.items()}
    length = sqrt(sum(weight * weight for weight in weights.values())) or 1.0
    return {term: weight / length for term, weight in weights.items()}


def cosine(one: Terms, other: Terms) -> float:
    """Of two unit vectors. The sum runs in a fixed order, so that it is rounded the same in every run."""
    return sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))
