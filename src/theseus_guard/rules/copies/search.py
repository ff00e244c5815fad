"""Answers "does this exist already?": by purpose, by name, or by a draft."""

import textwrap
from collections.abc import Iterable, Sequence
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
_KINDS = ("exact", "renamed", "similar", "tiny", "related")  # the closest first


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


def by_words(snapshot: Snapshot, words: str, most: int) -> list[Match]:
    if not stems_of(words):
        raise TheseusError("give a few words for what the function does, such as: jwt payload")
    found = purpose.by_purpose(words, functions_in(snapshot, snapshot.sources))
    return [_match(placed, "related") for placed in found[:most]]


def by_name(snapshot: Snapshot, name: str) -> list[Match]:
    """Whatever its case and underscores. If nothing has the name, those whose names share two words with it."""
    functions, wanted = functions_in(snapshot, snapshot.sources), "." + one_spelling(name.replace("::", "."))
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


def _copies_of(query: FunctionInFile, others: Iterable[FunctionInFile], settings: Settings) -> list[Match]:
    """Lists what a draft repeats, the closest kind first."""
    keys, shapes = set(clones.twin_keys(query.body, settings)), set(copy_keys(query.body))
    found = []
    for other in others:
        if query.body.tokens >= TELLING_RUN and clones.kind_of([query, other]) == "exact":
            found.append(_match(other, "exact", query.function.name))
        elif keys.intersection(clones.twin_keys(other.body, settings)):
            found.append(_match(other, "renamed", query.function.name))
        elif clones.is_tiny_rule(query.body) and shapes.intersection(copy_keys(other.body)):
            found.append(_match(other, "tiny", query.function.name))
    return found


def _like_one(
    query: FunctionInFile, above: Sequence[FunctionInFile], surroundings: Surroundings, settings: Settings
) -> list[Match]:
    """Gives the copies of a draft, and then its nearest by words. Without a copy, those are given however far."""
    others = [one for one in (*surroundings.functions, *above) if one.label != query.label]
    found = _copies_of(query, others, settings)
    told = {(match.path, match.line) for match in found}
    near = [
        *surroundings.nearest_by_words(query, _COMPARED + len(found)),
        *surroundings.nearest_by_phrases(query, range(len(query.body.codes))),
        *above[-_COMPARED:],
    ]
    near = [one for one in dict.fromkeys(near) if one.label != query.label and one.place[:2] not in told]
    similar = [one for one in near if listing.is_similar(query, one, settings)]
    related = [one for one in near if one not in similar and one not in above]
    found += [_match(one, "similar", query.function.name) for one in similar]
    if found:
        related = [one for one in related if cosine(terms_of(query), terms_of(one)) >= SAME_WORDS]
    found += [_match(one, "related", query.function.name) for one in related[:_RELATED]]
    return sorted(found, key=lambda match: _KINDS.index(match.kind))


def like(snapshot: Snapshot, drafts: Sequence[Draft]) -> list[Match]:
    """Lists copies first. A file's own functions count too, since a copy may sit below its original."""
    found: list[Match] = []
    for family in sorted({draft.family for draft in drafts}):
        queries = [draft.function for draft in drafts if draft.family == family]
        known = functions_in(snapshot, [path for path in snapshot.candidates if snapshot.family(path) == family])
        labels = {one.label for one in known}
        surroundings, outermost = Surroundings(known, queries), outside_others(queries)
        for query in queries:
            above = [one for one in queries if one.place < query.place and one.label not in labels]
            above = [one for one in above if not are_nested(one, query)]
            matches = _like_one(query, above, surroundings, snapshot.settings)
            # A closure is about the same things as half the repository.
            found += (match for match in matches if match.kind != "related" or query in outermost)
    return sorted(found, key=lambda match: match.kind == "related")
