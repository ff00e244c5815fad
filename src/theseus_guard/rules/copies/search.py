"""Answers "does this exist already?": by purpose, by name, or by a draft."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from theseus_guard.model import Facts, FunctionInFile, TheseusError
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.copies import clones, listing, purpose
from theseus_guard.rules.copies.alignment import TELLING_RUN
from theseus_guard.rules.copies.candidates import functions_in
from theseus_guard.rules.copies.nesting import are_nested, outside_others
from theseus_guard.rules.copies.surroundings import Surroundings
from theseus_guard.rules.copies.terms import cosine, terms_of
from theseus_guard.rules.copies.verdict import SAME_WORDS
from theseus_guard.settings import Settings
from theseus_guard.source.languages import LANGUAGES
from theseus_guard.source.syntax.facts import read_facts
from theseus_guard.source.syntax.fingerprint import copy_keys
from theseus_guard.source.syntax.table import Language
from theseus_guard.source.words import one_spelling, stems_of

_COMPARED, _RELATED = 20, 5  # functions that are aligned with each draft, and the most that are shown as related
_KINDS = {"exact": 0, "renamed": 1, "similar": 2, "tiny": 3, "related": 4}  # in the order in which they are shown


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


def _match(found: FunctionInFile, kind: str, query: str = "") -> Match:
    one = found.function
    return Match(found.path, one.line, one.name, one.end_line, one.signature, purpose.summary(one.doc), kind, query)


def by_words(snapshot: Snapshot, words: str, most: int) -> list[Match]:
    if not stems_of(words):
        raise TheseusError("give a few words for what the function does, such as: jwt payload")
    found = purpose.by_purpose(words, functions_in(snapshot, snapshot.sources))
    return [_match(one, "related") for one in found[:most]]


def by_name(snapshot: Snapshot, name: str) -> list[Match]:
    """Finds a name whatever its case and underscores, or else the names that share two words with it."""
    functions, wanted = functions_in(snapshot, snapshot.sources), "." + one_spelling(name.replace("::", "."))
    found = [one for one in functions if f".{one_spelling(one.function.qualified)}".endswith(wanted)]
    if found:
        return [_match(one, "name") for one in sorted(found, key=lambda one: one.function.name != name)]
    words = stems_of(name)
    ranked = purpose.by_purpose(name, functions) if len(words) > 1 else []
    related = [one for one in ranked if len(words & stems_of(one.function.name)) > 1]
    return [_match(one, "related") for one in related[:_RELATED]]


def _reading(content: bytes, language: Language) -> Facts:
    """Parses a draft. A pasted method is indented, and in some languages parses only inside a class."""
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


def _languages_of(snapshot: Snapshot) -> list[Language]:
    families = set(map(snapshot.family, snapshot.candidates))
    return [one for one in LANGUAGES.values() if one.family in families or not families]


def drafts_in(content: bytes, language: Language | None, source: str, snapshot: Snapshot) -> list[FunctionInFile]:
    """Reads the functions of a draft. Without a language, it counts in each of the repository's that parses it."""
    readings = [(one.family, _reading(content, one)) for one in ([language] if language else _languages_of(snapshot))]
    sound = [(family, facts) for family, facts in readings if facts.functions and not facts.error_line]
    drafts: dict[tuple[str, int, str], FunctionInFile] = {}
    for family, facts in sound or readings:
        for function in (*facts.functions, *facts.callbacks):
            if function.body:
                draft = FunctionInFile(source, function, function.body, family)
                drafts.setdefault((family, function.line, function.name), draft)
    if not drafts:
        raise TheseusError(f"{source}: {readings[0][1].refusal or 'it holds no function that parses'}")
    return sorted(drafts.values())


def _kind_by_hash(query: FunctionInFile, other: FunctionInFile, settings: Settings) -> str:
    if set(copy_keys(query.body)).isdisjoint(copy_keys(other.body)):
        return ""
    if query.body.tokens >= TELLING_RUN and clones.kind_of([query, other]) == "exact":
        return "exact"
    if clones.are_duplicates(query.body, other.body, settings):
        return "renamed"
    return "tiny" if clones.is_tiny_rule(query.body) else ""


def _like_one(
    query: FunctionInFile, above: Sequence[FunctionInFile], surroundings: Surroundings, settings: Settings
) -> list[Match]:
    """Gives the copies of a draft, and then its nearest by words. Without a copy, those are given however far."""
    others = [one for one in (*surroundings.functions, *above) if one.label != query.label]
    kinds = {one: kind for one in others if (kind := _kind_by_hash(query, one, settings))}
    by_words = surroundings.nearest_by_words(query, _COMPARED + len(kinds))
    by_phrases = surroundings.nearest_by_phrases(query, range(len(query.body.codes)))
    for one in [*by_words, *by_phrases, *above[-_COMPARED:]]:
        if one not in kinds and one.label != query.label and listing.is_similar(query, one, settings):
            kinds[one] = "similar"
    related = [one for one in by_words if one not in kinds and one.label != query.label]
    kinds |= dict.fromkeys(_close_in_words(query, related) if kinds else related[:_RELATED], "related")
    return [_match(one, kinds[one], query.function.name) for one in sorted(kinds, key=lambda one: _KINDS[kinds[one]])]


def _close_in_words(query: FunctionInFile, others: Iterable[FunctionInFile]) -> list[FunctionInFile]:
    return [one for one in others if cosine(terms_of(query), terms_of(one)) >= SAME_WORDS][:_RELATED]


def _like_in_one_family(snapshot: Snapshot, queries: Sequence[FunctionInFile]) -> Iterator[Match]:
    family = queries[0].family
    known = functions_in(snapshot, [path for path in snapshot.candidates if snapshot.family(path) == family])
    labels = {one.label for one in known}
    unsaved = [one for one in queries if one.label not in labels]
    surroundings, outermost = Surroundings(known, queries), outside_others(queries)
    for query in queries:
        above = [one for one in unsaved if one.place < query.place and not are_nested(one, query)]
        for match in _like_one(query, above, surroundings, snapshot.settings):
            # A closure is about the same things as half the repository.
            if match.kind != "related" or query in outermost:
                yield match


def like(snapshot: Snapshot, drafts: Sequence[FunctionInFile]) -> list[Match]:
    """Lists copies first. A file's own functions count too, since a copy may sit below its original."""
    found: list[Match] = []
    for family in sorted({draft.family for draft in drafts}):
        found += _like_in_one_family(snapshot, [draft for draft in drafts if draft.family == family])
    return sorted(found, key=lambda match: match.kind == "related")
