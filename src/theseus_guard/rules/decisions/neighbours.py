"""The files that could hold another site of a decision, by their words, so that a report need not read them all."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from math import ceil

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.decisions.detectors.stream import Mention
from theseus_guard.rules.decisions.spelled import NEAR, NEAR_TERMS
from theseus_guard.source.words import ascii_words_in

Cue = frozenset[str]  # words, any one of which may stand for a term; empty if the index cannot see it
Query = tuple[frozenset[Cue], int]  # cues, and how many of them a file must hold


@cache
def name_cue(name: str) -> Cue:
    """`maxSize` may be written `MAX_SIZE` or `_max_size` elsewhere."""
    snake = "_".join(ascii_words_in(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name))).strip("_")
    spellings = (snake, snake.replace("_", "")) if snake and name.isascii() else ()
    return frozenset(prefix + spelling for spelling in spellings for prefix in ("", "_"))


def _text_cue(text: str) -> Cue:
    """The longest word of a text stands for it."""
    return frozenset(sorted(ascii_words_in(text), key=len)[-1:])


def query_for(mention: Mention, aliases: Mapping[str, Collection[str]]) -> Query:
    """Says which words a file must hold to have a site like this. `aliases` are the constants for each string."""
    detector, terms = mention.detector, mention.terms
    cues = frozenset(cue for cue in _cues_of(detector, terms, aliases) if cue)
    may_lack = 0
    if detector in NEAR and len(terms) >= NEAR_TERMS:
        may_lack = len(terms) - ceil(NEAR[detector] * len(terms))
    return cues, len(cues) - may_lack


def _cues_of(detector: str, terms: Sequence[str], aliases: Mapping[str, Collection[str]]) -> list[Cue]:
    if detector in ("constant", "comparison"):
        name, value = terms
        return [name_cue(name), _text_cue(value)] if value.startswith('"') else [name_cue(name)]
    if detector == "contract":
        return [frozenset([word]) for word in ascii_words_in(terms[0])]
    cues = []
    for term in terms:
        written = term.partition(": ")[0] if detector == "record" else term
        cue = _text_cue(written)
        if cue:
            cues.append(cue.union(*map(_text_cue, aliases.get(written, ()))))
    return cues


def _holding(holders: Sequence[set[str]], needed: int) -> set[str]:
    """A file that lacks few enough of the cues must hold one of the rarest."""
    rarest = sorted(holders, key=len)[: len(holders) - needed + 1]
    return {path for path in set().union(*rarest) if sum(path in paths for paths in holders) >= needed}


def families_in(snapshot: Snapshot) -> set[str]:
    return set(map(snapshot.family, snapshot.candidates))


def files_holding(snapshot: Snapshot, families: Iterable[str], queries: Collection[Query]) -> set[str]:
    """Lists the files that answer any of the queries."""
    if not queries:
        return set()
    all_cues = {cue for cues, _ in queries for cue in cues}
    found: set[str] = set()
    for family in families:
        words = snapshot.words(family)
        if any(needed < 1 for _, needed in queries):
            found.update(words.with_all([]))
            continue
        words.load(set().union(*all_cues))
        holders = {cue: set(words.with_any(cue)) for cue in all_cues}
        for cues, needed in queries:
            found |= _holding([holders[cue] for cue in cues], needed)
    return found
