"""The few files in which a twin could be, found in the text index without parsing any.

A rule looks nowhere else, whatever the cache holds, so a cold run and a warm one give one verdict.
"""

import re
from collections.abc import Iterable

from theseus_guard.model import Body, FunctionInFile
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.repo.words import Words, nearest_first
from theseus_guard.rules.copies.terms import identifiers_of
from theseus_guard.source.syntax import codes as c
from theseus_guard.source.words import ascii_words_in, parts_of

_TOKENS_PER_PIECE = 400
_SHARE_OF_WORDS, _LIKELIEST_FILES = 0.5, 5
_NAMESAKE_FILES = 12  # a name in more files than this is called a lot, or is common
_SEED, _SEED_STEP = 48, 6  # codes; every run of 53 holds a seed
_FEW_FILES, _MANY_FILES = 5, 40
_TELLING_WORDS, _NEAREST_FILES = 6, 2


def words_in(snapshot: Snapshot, path: str) -> Words:
    return snapshot.words(snapshot.language(path).family)


def _spelled(identifiers: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(ascii_words_in(" ".join(identifiers))))


def of_twins(snapshot: Snapshot, placed: FunctionInFile, body: Body) -> list[str]:
    """A duplicate has every callee, member and global of the body, so this loses none."""
    own_name = placed.function.name  # a recursive copy calls itself by another
    words = (word for word in body.vocabulary.split("\n") if not word.startswith('"') and word != own_name)
    return words_in(snapshot, placed.path).with_all(_spelled(words))


def of_near_twins(snapshot: Snapshot, placed: FunctionInFile) -> list[str]:
    """Those with most of its rarest words close together, and those that name it."""
    index, name = words_in(snapshot, placed.path), placed.function.name
    words = _spelled([*identifiers_of(placed), *parts_of(name)])
    reach = 1 + placed.body.tokens // _TOKENS_PER_PIECE
    found = index.with_most(words, placed.path, reach, _SHARE_OF_WORDS, _LIKELIEST_FILES)
    namesakes = index.with_any(_spelled([name.strip("_"), "_" + name.strip("_"), "_".join(parts_of(name))]))
    return found + namesakes if len(namesakes) <= _NAMESAKE_FILES else found


def of_tiny_rules(snapshot: Snapshot, placed: FunctionInFile) -> list[str]:
    """Those with its members close together, whatever its bare names."""
    words = c.words_by_code(placed.body.vocabulary)
    members = (words.get(code, "") for code in re.findall(f"[{c.MEMBERS}{c.KEYS}]", placed.body.codes))
    return words_in(snapshot, placed.path).with_together(_spelled(members), _NAMESAKE_FILES)


def of_fragments(snapshot: Snapshot, placed: FunctionInFile, stretches: Iterable[range]) -> set[str]:
    """Those that hold all the words of some short run of these stretches. Where many do, the nearest stand for all."""
    index, codes = words_in(snapshot, placed.path), placed.body.codes
    words = {code: ascii_words_in(word) for code, word in c.words_by_code(placed.body.vocabulary).items()}
    seeds = [
        frozenset(word for code in codes[start : start + _SEED] for word in words.get(code, ()))
        for stretch in stretches
        for start in stretch[: 1 - _SEED : _SEED_STEP] or stretch[:1]
    ]
    index.load(word for seed in seeds for word in seed)
    found: set[str] = set()
    for seed in dict.fromkeys(seeds):
        others = [path for path in index.with_together(seed, _MANY_FILES) if path != placed.path]
        if len(others) <= _FEW_FILES:
            found.update(others)
        elif len(seed) >= _TELLING_WORDS and found.isdisjoint(others):
            found.update(nearest_first(others, placed.path)[:_NEAREST_FILES])
    return found
