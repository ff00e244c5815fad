"""Existing functions that answer a question, as text and as JSON."""

from collections.abc import Sequence

from theseus_guard.output.plain import inert
from theseus_guard.rules.copies.search import Match


def matches_json(matches: Sequence[Match]) -> dict[str, object]:
    return {"matches": [{field: value for field, value in match._asdict().items() if value} for match in matches]}


def _lines(match: Match) -> list[str]:
    how = f" ({match.kind}: {match.query})" if match.query else ""
    about = [f"  {text}" for text in (match.signature, match.doc) if text]
    return [f"{match.path}:{match.line} {match.name}{how}", *about]


def matches_text(matches: Sequence[Match]) -> str:
    return "\n".join(inert(line) for match in matches for line in _lines(match)) or "No match."
