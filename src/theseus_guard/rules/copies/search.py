"""Answers "does this exist already?": by purpose, by name, or by a draft."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from theseus_guard.model import Facts, FunctionInFile, TheseusError
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, purpose
from theseus_guard.rules.copies.near import Neighbours, Pair
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.words import one_spelling, stems_of

_COMPARED, _RELATED = 60, 5  # functions that are scored for each draft, and the most that are shown
_LEAST_SUBJECT, _HELD_NAME = 0.25, 0.25


class Match(NamedTuple):
    """An existing function."""

    path: str
    line: int
    name: str
    end_line: int
    signature: str
    doc: str  # the first sentence
    kind: str  # a kind of duplicate; "name"; or "related" for one that is only about the same things
    query: str = ""  # the function of the draft that it matches


class Draft(NamedTuple):
    family: str
    function: FunctionInFile


def _match(placed: FunctionInFile, kind: str, query: str = "") -> Match:
    one = placed.function
    return Match(placed.path, one.line, one.name, one.end_line, one.signature, purpose.summary(one.doc), kind, query)


def _functions(snapshot: Snapshot, paths: Sequence[str]) -> list[FunctionInFile]:
    return [*snapshot.bodies(paths), *snapshot.callbacks(paths)]


def by_words(snapshot: Snapshot, words: str, most: int) -> list[Match]:
    if not stems_of(words):
        raise TheseusError("give a few words for what the function does, such as: jwt payload")
    found = purpose.by_purpose(words, _functions(snapshot, snapshot.sources))
    return [_match(placed, "related") for placed in found[:most]]


def by_name(snapshot: Snapshot, name: str) -> list[Match]:
    """Whatever its case and underscores. If nothing has the name, those whose names share two words with it."""
    functions, wanted = _functions(snapshot, snapshot.sources), "." + one_spelling(name.replace("::", "."))
    found = [placed for placed in functions if f".{one_spelling(placed.function.qualified)}".endswith(wanted)]
    if found:
        return [_match(placed, "name") for placed in sorted(found, key=lambda placed: placed.function.name != name)]
    words = stems_of(name)
    ranked = purpose.by_purpose(name, functions) if len(words) > 1 else []
    related = [placed for placed in ranked if len(words & stems_of(placed.function.name)) > 1]
    return [_match(placed, "related") for placed in related[:_RELATED]]


def _reading(content: bytes, language: Language) -> Facts:
    """A pasted method is indented, and in some languages parses only inside a class."""
    text = textwrap.dedent(content.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n"))
    dedented = text.encode(errors="surrogateescape")
    alone = read_facts(language, dedented)
    if alone.functions and not alone.error_line:
        return alone
    for wrapped in (b"class Pasted { " + dedented + b"\n}", b"<?php class Pasted { " + dedented + b"\n}"):
        inside = read_facts(language, wrapped)
        if inside.functions and not inside.error_line:
            return inside
    return alone


def drafts_in(content: bytes, language: Language | None, source: str, snapshot: Snapshot) -> list[Draft]:
    """Without a language, each of the repository's that parses it has a say: a snippet is often valid in two."""
    families = set(map(snapshot.family, snapshot.candidates))
    languages = (
        [language] if language else [one for one in LANGUAGES.values() if one.family in families or not families]
    )
    readings = [(one.family, _reading(content, one)) for one in languages]
    sound = [(family, facts) for family, facts in readings if facts.functions and not facts.error_line]
    drafts = {
        (family, function.line, function.name): Draft(family, FunctionInFile(source, function, function.body, family))
        for family, facts in reversed(sound or readings)
        for function in (*facts.functions, *facts.callbacks)
        if function.body
    }
    if not drafts:
        raise TheseusError(f"{source}: {readings[0][1].refusal or 'it holds no function that parses'}")
    return sorted(drafts.values())


def _closeness(pair: Pair) -> float:
    """A name that holds the other, as `load_user_cached` holds `load_user`, says more than shared words."""
    shorter, longer = sorted((purpose.meanings_of(one.function.name) for one in (pair.new, pair.old)), key=len)
    return pair.subject + (_HELD_NAME if len(shorter) > 1 and shorter <= longer else 0.0)


def _like_one(
    query: FunctionInFile, others: Sequence[FunctionInFile], neighbours: Neighbours, snapshot: Snapshot
) -> Iterator[Match]:
    copies = clones.matches(query, [one for one in others if one.label != query.label], snapshot.settings)
    yield from (_match(placed, kind, query.function.name) for kind, placed in copies)
    told = {query.label, *(placed.label for _, placed in copies)}
    pairs = sorted(
        (pair for pair in neighbours.of(query, _COMPARED) if pair.old.label not in told), key=_closeness, reverse=True
    )
    related = [pair.old for pair in pairs if _closeness(pair) >= _LEAST_SUBJECT]
    yield from (_match(placed, "related", query.function.name) for placed in related[:_RELATED])


def like(snapshot: Snapshot, drafts: Sequence[Draft]) -> list[Match]:
    """Copies first. A file's own functions count too, since a copy may sit below its original."""
    found: list[Match] = []
    for family in sorted({draft.family for draft in drafts}):
        queries = [draft.function for draft in drafts if draft.family == family]
        paths = [path for path in snapshot.candidates if snapshot.family(path) == family]
        snapshot.prepare(paths)
        known = _functions(snapshot, sorted(filter(snapshot.is_source, paths)))
        labels = {placed.label for placed in known}
        neighbours = Neighbours(queries, known, snapshot.words(family))
        outermost = clones.outside_others(queries)
        for query in queries:
            above = [one for one in queries if one.place < query.place and one.label not in labels]
            matches = _like_one(query, known + above, neighbours, snapshot)
            # A closure is about the same things as half the repository.
            found += (match for match in matches if match.kind != "related" or query in outermost)
    return sorted(found, key=lambda match: match.kind == "related")
