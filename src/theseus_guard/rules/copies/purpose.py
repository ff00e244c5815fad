"""Ranks functions by how well their name, documentation and body answer some plain words."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from theseus_guard.model import FunctionInFile
from theseus_guard.source.words import rarity, stems_of

# Words by which programmers mean one thing.
_SYNONYMS = (
    "get fetch retrieve lookup",
    "find search locate",
    "create make build new construct",
    "delete remove drop",
    "check validate verify",
    "parse decode",
    "free available unused",
    "save store persist write",
    "load read",
    "directory dir folder",
    "config configuration settings",
    "error err exception",
    "string str text",
    "message msg",
    "argument arg param parameter",
    "environment env",
    "database db",
    "repository repo",
    "temporary temp tmp",
    "url uri",
    "truncate shorten",
    "duration elapsed",
    "start launch spawn",
    "stop kill terminate",
)
_IN_NAME, _IN_SUMMARY, _IN_HEADING, _IN_BODY, _SYNONYM = 3.0, 1.8, 1.2, 0.8, 0.75
_WORDS_ANSWERED = 1.4  # a long question need not be answered by half
_USUAL_WORDS = 25  # in a body; a longer one holds any word by chance


def summary(doc: str) -> str:
    """Gives the first sentence."""
    return re.split(r"(?<=[.!?])\s|\s(?:Args:|Returns:|@\w)", doc)[0]


@cache
def _meanings(word: str) -> dict[str, float]:
    rows = (stems for stems in map(stems_of, _SYNONYMS) if word in stems)
    return {other: _SYNONYM for stems in rows for other in stems} | {word: 1.0}


def _fields(one: FunctionInFile) -> list[tuple[float, set[str]]]:
    function, body = one.function, stems_of(f"{one.body.vocabulary} {one.body.local_names}")
    return [
        (_IN_NAME, stems_of(function.name)),
        (_IN_SUMMARY, stems_of(summary(function.doc))),
        (_IN_HEADING, stems_of(f"{function.qualified} {function.signature} {function.doc}")),
        (_IN_BODY * min(1.0, (_USUAL_WORDS / max(1, len(body))) ** 0.5), body | stems_of(one.path)),
    ]


def _text(one: FunctionInFile) -> str:
    function, body = one.function, one.body
    return f"{function.qualified} {function.signature} {function.doc} {body.vocabulary} {body.local_names}".lower()


def by_purpose(words: str, functions: Sequence[FunctionInFile]) -> list[FunctionInFile]:
    """Lists the functions that answer a fair part of the words, counted by their rarity. The best comes first."""
    asked = {word: _meanings(word) for word in sorted(stems_of(words))}
    spellings = {spelling for meanings in asked.values() for spelling in meanings}
    may_answer = re.compile("|".join(map(re.escape, spellings)) or "(?!)").search
    answers = {one: _answers(asked.values(), _fields(one)) for one in functions if may_answer(_text(one))}
    holders = [sum(map(bool, column)) for column in zip(*answers.values(), strict=True)]
    # A word that no function has says nothing about which of them is meant.
    rarities = [rarity(count, len(functions)) if count else 0.0 for count in holders]
    scored = ((_score(one, weights, rarities, spellings), one) for one, weights in answers.items())
    return [one for score, one in sorted(scored, key=lambda row: (-row[0], row[1].place)) if score]


def _score(one: FunctionInFile, weights: Sequence[float], rarities: Sequence[float], spellings: set[str]) -> float:
    answered = [bits for bits, weight in zip(rarities, weights, strict=True) if weight]
    if (
        not answered
        or 3 * len(answered) < len(weights)
        or sum(answered) < min(0.5, _WORDS_ANSWERED / len(weights)) * sum(rarities)
    ):
        return 0.0
    name = stems_of(one.function.name)
    only_that = len(name & spellings) / max(1, len(name))  # `retry` before `retry_upload_in_background`
    return sum(map(float.__mul__, rarities, weights)) * sum(answered) / sum(rarities) * (1 + only_that / 2)


def _answers(asked: Iterable[dict[str, float]], fields: list[tuple[float, set[str]]]) -> list[float]:
    """Gives for each word the weight of the best place that has it."""
    return [
        max(
            (weight * trust for weight, held in fields for word, trust in meanings.items() if word in held), default=0.0
        )
        for meanings in asked
    ]
