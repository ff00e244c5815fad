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
    return frozenset(sorted(ascii_words_in(text), key=len)[-1:])


def query_for(mention: Mention, aliases: Mapping[str, Collection[str]]) -> Query:
    """`aliases` are the constants that stand for each string."""
    detector, terms = mention[:2]
    if detector in ("constant", "comparison"):
        cues = {name_cue(terms[0]), _text_cue(terms[1] if terms[1].startswith('"') else "")}
    elif detector == "contract":
        cues = {frozenset([word]) for word in ascii_words_in(terms[0])}
    else:
        written = (term.partition(": ")[0] if detector == "record" else term for term in terms)
        rows = [(_text_cue(term), aliases.get(term, ())) for term in written]
        cues = {cue.union(*map(_text_cue, names)) if cue else cue for cue, names in rows}
    may_lack = len(terms) - ceil(NEAR[detector] * len(terms)) if detector in NEAR and len(terms) >= NEAR_TERMS else 0
    seen = frozenset(filter(None, cues))
    return seen, len(seen) - may_lack


def _holding(holders: Sequence[set[str]], needed: int) -> set[str]:
    """A file that lacks few enough of the cues must hold one of the rarest."""
    rarest = sorted(holders, key=len)[: len(holders) - needed + 1]
    return {path for path in set().union(*rarest) if sum(path in paths for paths in holders) >= needed}


def families_in(snapshot: Snapshot) -> set[str]:
    return set(map(snapshot.family, snapshot.candidates))


def files_holding(snapshot: Snapshot, families: Iterable[str], queries: Collection[Query]) -> set[str]:
    found: set[str] = set()
    for family in families if queries else ():
        words = snapshot.words(family)
        if any(needed < 1 for _, needed in queries):
            found.update(words.with_all([]))
            continue
        words.load({word for cues, _ in queries for cue in cues for word in cue})
        holders = {cue: set(words.with_any(cue)) for cue in {cue for cues, _ in queries for cue in cues}}
        found.update(*(_holding([holders[cue] for cue in cues], needed) for cues, needed in queries))
    return found
