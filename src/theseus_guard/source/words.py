"""Splits, stems and respells the words of code and comments, so that every rule means the same by "a word"."""

import re
from functools import lru_cache
from math import log2

_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|[^\W\d_A-Za-z]+")
_FILLER = frozenset("an and are as at be by for from how in into it its of on or that the this to with".split())
_UNSEEN_TEXTS = 20  # added to every count of texts, which keeps rarity meaningful in a small repository


def words_in(text: str) -> list[str]:
    """Splits text into lower-case words, in any script. A name such as `max_size` stays whole."""
    return re.findall(r"\w+", text.lower())


def ascii_words_in(text: str) -> list[str]:
    """Splits text as the word index does: into lower-case runs of ASCII letters, digits and underscores."""
    return re.findall(r"[a-z0-9_]+", text.encode(errors="replace").lower().decode("latin-1"))


@lru_cache(maxsize=65_536)
def parts_of(text: str) -> tuple[str, ...]:
    """Gives `decode`, `jwt` and `payload` for `decodeJWTPayload`, `decode_jwt_payload` and "decode JWT payload"."""
    return tuple(part.lower() for part in _PART.findall(text) if len(part) > 1)


def one_spelling(name: str) -> str:
    """Spells `max_size`, `maxSize` and `MAX_SIZE` alike. Stored decisions hold words in this spelling."""
    return name.replace("_", "").lstrip("$").lower()


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """Spells `parse`, `parses`, `parsed` and `parsing` alike."""
    bare = re.sub(r"(?<=\w{3})(ies|ied|ing|ers?|e[sd]?|(?<!s)s|y)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", bare)


def stems_of(text: str) -> set[str]:
    """Gives the stem of each part of each word, leaving out words such as "the" and "of"."""
    return {stem(part) for part in parts_of(text) if part not in _FILLER}


def rarity(holders: int, texts: int) -> float:
    """Measures in bits how much a word tells, given that `holders` of all `texts` have it."""
    return log2((texts + _UNSEEN_TEXTS) / (holders + 1))
