"""Measures for the report what knowledge a change lost: its reasons, tickets and comment lines."""

import re
from collections.abc import Iterable, Set
from typing import NamedTuple

from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.losses import paths_still_read
from theseus_guard.rules.reasons.tickets import ticket_order, tickets_in


class Retention(NamedTuple):
    tickets: tuple[int, int]  # before and after
    comment_lines: tuple[int, int]
    dropped_tickets: dict[str, list[str]]  # each with the files that cited it
    still_cited: dict[str, list[str]]  # the unchanged files whose comments cite a dropped ticket
    losses: list[Loss]


def cited_tickets(snapshot: Snapshot, path: str) -> frozenset[str]:
    return tickets_in(_all_comments(snapshot, path)[0], snapshot.settings.tickets)


def _all_comments(snapshot: Snapshot, path: str) -> tuple[str, int]:
    """Gives the text of all comments and their number of lines.

    A file with an error or with inline tests takes a close reading, whose result is cached.
    """
    facts, marker = snapshot.facts(path), snapshot.language(path).line_comment
    if facts.not_code is not None:
        return "\n\n".join(remark.removeprefix(marker) for remark in facts.remarks), facts.comment_lines

    def read(content: bytes) -> tuple[str, int]:
        comments = snapshot.outline(path).comments
        lines = sum(comment.end_line - comment.line + 1 for comment in comments if comment.kind != "docstring")
        return "\n\n".join(comment.text for comment in comments), lines

    topic = f"comments:{snapshot.language(path).name}:{snapshot.settings.include_tests}"
    text, lines = snapshot.remember(topic, path, read)
    return text, lines


def _comments_in(snapshot: Snapshot, paths: Iterable[str]) -> tuple[dict[str, list[str]], int]:
    """Gives the files that cite each ticket, and the number of comment lines."""
    cited: dict[str, list[str]] = {}
    lines = 0
    for path in paths:
        lines += _all_comments(snapshot, path)[1]
        for ticket in cited_tickets(snapshot, path):
            cited.setdefault(ticket, []).append(path)
    return cited, lines


def measure_retention(change: Change, losses: list[Loss]) -> Retention:
    """A file that is broken on either side counts on neither."""
    broken = {*filter(change.base.problem, change.old_sources), *filter(change.head.problem, change.new_sources)}
    broken |= {path for pair in change.new_paths.items() if broken.intersection(pair) for path in pair}
    old_paths = [path for path in paths_still_read(change) if path not in broken]
    before, old_lines = _comments_in(change.base, old_paths)
    after, new_lines = _comments_in(change.head, (path for path in change.new_sources if path not in broken))
    dropped = {ticket: before[ticket] for ticket in sorted(before.keys() - after.keys(), key=ticket_order)}
    return Retention(
        (len(before), len(after)), (old_lines, new_lines), dropped, _still_cited(change, dropped.keys()), losses
    )


def _still_cited(change: Change, tickets: Set[str]) -> dict[str, list[str]]:
    """Tests count here: they are often the last place that says what a ticket was about."""
    if not tickets:
        return {}
    head, sources = change.head, set(change.new_sources)
    endings = {re.split(r"\W", ticket)[-1] for ticket in tickets}
    cited: dict[str, list[str]] = {}
    for path in sorted(head.files):
        if path in sources or not head.is_readable(path) or head.scope.kind(path) == "excluded":
            continue
        # Plain text rules most files out, before any is parsed.
        text = head.text(path)
        is_possible = len(endings) > 50 or any(ending in text for ending in endings)
        if is_possible and tickets & tickets_in(text, head.settings.tickets):
            for ticket in tickets & cited_tickets(head, path):
                cited.setdefault(ticket, []).append(path)
    return {ticket: cited[ticket] for ticket in tickets if ticket in cited}
