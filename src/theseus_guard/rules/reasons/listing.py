"""Lists the reasons of one file, for whoever is about to edit it."""

from typing import NamedTuple

from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.sides import read_document
from theseus_guard.rules.reasons.tickets import ticket_order


class Reason(NamedTuple):
    line: int
    end_line: int
    text: str  # without comment markers
    tickets: tuple[str, ...]
    scope: str  # the qualified name of its function or class; empty in the module
    governs: tuple[int, int] | None  # the first and last line of its code


def reasons_in(snapshot: Snapshot, path: str) -> list[Reason]:
    """Lists them from the top down. `snapshot.is_readable(path)` must hold."""
    return [
        Reason(
            remark.comment.line,
            remark.comment.end_line,
            remark.comment.text,
            tuple(sorted(remark.prose.tickets, key=ticket_order)),
            remark.container.scope.name,
            (remark.spans[0].line, remark.spans[-1].end_line) if remark.spans else None,
        )
        for remark in read_document(snapshot, path).remarks
        if remark.prose.is_reason
    ]
