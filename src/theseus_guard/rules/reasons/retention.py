"""What knowledge a change lost: its reasons, tickets and comment lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from theseus_guard.model import DOCSTRING
from theseus_guard.repo.change import Change
from theseus_guard.repo.snapshot import Snapshot
from theseus_guard.rules.reasons.documents import Document, Remark, Side, names_in
from theseus_guard.rules.reasons.fates import Loss, lost_reasons
from theseus_guard.rules.reasons.recognition import may_be_reason, words_of
from theseus_guard.rules.reasons.related_files import files_with_a_lead
from theseus_guard.rules.reasons.tickets import ticket_order, tickets_in
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.editing import source_lines
from theseus_guard.source.syntax.fingerprint import copy_keys
from theseus_guard.source.syntax.outline import read_outline
from theseus_guard.source.words import ascii_words_in

_MOST_CALLEES = 20  # files that are parsed for one reason


class Retention(NamedTuple):
    tickets: tuple[int, int]  # before and after
    comment_lines: tuple[int, int]
    dropped_tickets: dict[str, list[str]]  # each with the files that cited it
    still_cited: dict[str, list[str]]  # the unchanged files whose comments cite a dropped ticket
    losses: list[Loss]


def read_side(snapshot: Snapshot, paths: Iterable[str]) -> Side:
    return Side([_document(snapshot, path) for path in paths])


def _document(snapshot: Snapshot, path: str) -> Document:
    language, settings = snapshot.language(path), snapshot.settings
    broken = snapshot.broken_lines(path)
    if not broken or snapshot.facts(path).refusal:
        return Document(path, language, snapshot.outline(path), not broken, settings.tickets)
    content = snapshot.content(path)
    lines = source_lines(language, content)
    unread = words_of("\n".join(line for first, last in broken for line in lines[first - 1 : last]))
    outline = read_outline(language, content, settings.include_tests, broken)
    return Document(path, language, outline, True, settings.tickets, unread)


def _still_read(change: Change, path: str) -> bool:
    """A file that left the scope, by a move or a generated-code header, has lost nothing that we can see."""
    heir = change.new_paths.get(path)
    return heir is None or change.head.is_source(heir)


def _may_lose_a_reason(change: Change, path: str) -> bool:
    """A quick look at the text alone, which may say yes too often and never says no wrongly."""
    lost, gained = change.comment_edits(path)
    patterns = change.settings.tickets
    cited = tickets_in("\n".join(text for text in lost if text.startswith(DOCSTRING)), patterns)
    if cited and cited - tickets_in("\n".join(gained), patterns):
        return True
    return any(may_be_reason(text, patterns) for text in lost if not text.startswith(DOCSTRING))


def losses_of(change: Change, only: Set[str] | None = None) -> list[Loss]:
    """With `only`, other files of the base are read just for what they tell about these."""
    old_paths = [path for path in change.old_sources if _still_read(change, path)]
    thinned = [path for path in old_paths if (only is None or path in only) and _may_lose_a_reason(change, path)]
    if not thinned or _only_moves_comments(change, old_paths):
        return []
    return _losses_in(change, thinned, old_paths)


def _losses_in(change: Change, thinned: list[str], old_paths: list[str]) -> list[Loss]:
    base, head = change.base, change.head
    # Most edited comments are settled within their own files, which spares reading the others closely.
    heirs = [change.new_paths[path] for path in thinned if path in change.new_paths]
    losses = lost_reasons(read_side(base, thinned), read_side(head, heirs), change)
    if not losses:
        return []
    twins, leads = _unchanged_twins(change, losses), files_with_a_lead(change, losses, set(thinned))
    if not twins and not leads:
        return losses
    old = sorted({*thinned, *{file.old_path for file in leads}.intersection(old_paths)}) + twins
    new = sorted({*heirs, *{file.path for file in leads}.intersection(change.new_sources)}) + twins
    return lost_reasons(read_side(base, old), read_side(head, new), change)


def _unchanged_twins(change: Change, losses: Iterable[Loss]) -> list[str]:
    """A function that was merged into its twin has lost no reason that the twin still gives."""
    rewritten = {
        (loss.reason.document.path, loss.reason.home.scope.name): loss for loss in losses if loss.fate == "rewritten"
    }
    twins: set[str] = set()
    for placed in change.base.bodies({path for path, _ in rewritten}):
        if placed.label in rewritten and placed.body.statements > 1:
            reason = rewritten[placed.label].reason
            holders = change.head.words(reason.document.language.family).with_all(_outside_names(reason))
            twins.update(change.head.holding_among(copy_keys(placed.body), set(holders) - change.paths))
    for loss in rewritten.values():
        twins.update(_callees_that_say_it(change, loss))
    return sorted(twins)


def _callees_that_say_it(change: Change, loss: Loss) -> Iterator[str]:
    """Unchanged files with the same comment, and a function that the rewritten code has come to name."""
    head, reason = change.head, loss.reason
    if loss.home is None or loss.home.scope.kind != "function":
        return
    new_names = names_in([loss.home.document.code(loss.home.scope)]) - set(reason.document.code(reason.home.scope))
    called = set(map(t.spelling, new_names))
    holders = (
        head.words(reason.document.language.family).with_all(ascii_words_in(reason.comment.text)) if called else []
    )
    for path in [path for path in holders if path not in change.paths][:_MOST_CALLEES]:
        says_it = any(reason.prose.words in words_of(remark) for remark in head.facts(path).remarks)
        if says_it and any(function.name in called for function in head.functions(path)):
            yield path


def _outside_names(reason: Remark) -> set[str]:
    """The names in the body of its function that a twin spells alike, so that few files need to be parsed."""
    outline, scope = reason.document.outline, reason.home.scope
    members = (index for index in range(scope.start, scope.end) if outline.tokens[index].startswith(t.MEMBER))
    start = min((span.start for span in reason.document.statements[reason.home.number]), default=scope.end)
    names = (outline.tokens[index] for index in members if index >= start and index not in outline.annotations)
    return set(ascii_words_in(" ".join(map(t.spelling, names))))


def _only_moves_comments(change: Change, old_paths: Iterable[str]) -> bool:
    before = Counter(text for path in old_paths for text in change.base.facts(path).remarks)
    return before <= Counter(text for path in change.new_sources for text in change.head.facts(path).remarks)


def cited_tickets(snapshot: Snapshot, path: str) -> frozenset[str]:
    return tickets_in(_all_comments(snapshot, path)[0], snapshot.settings.tickets)


def _all_comments(snapshot: Snapshot, path: str) -> tuple[str, int]:
    """Their text and their number of lines. Both are cached, since only a close reading gives them."""

    def read(content: bytes) -> tuple[str, int]:
        comments = snapshot.outline(path).comments
        lines = sum(comment.end_line - comment.line + 1 for comment in comments if comment.kind != "docstring")
        return "\n\n".join(comment.text for comment in comments), lines

    topic = f"comments:{snapshot.language(path).name}:{snapshot.settings.include_tests}"
    text, lines = snapshot.remember(topic, path, read)
    return text, lines


def _comments_in(snapshot: Snapshot, paths: Iterable[str]) -> tuple[dict[str, list[str]], int]:
    """The files that cite each ticket, and the number of comment lines."""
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
    old_paths = [path for path in change.old_sources if path not in broken and _still_read(change, path)]
    before, old_lines = _comments_in(change.base, old_paths)
    after, new_lines = _comments_in(change.head, (path for path in change.new_sources if path not in broken))
    dropped = {ticket: before[ticket] for ticket in sorted(before.keys() - after.keys(), key=ticket_order)}
    return Retention(
        (len(before), len(after)), (old_lines, new_lines), dropped, _still_cited(change, dropped.keys()), losses
    )


def _still_cited(change: Change, tickets: Set[str]) -> dict[str, list[str]]:
    """Tests count here: they are often the last place that says what a ticket was about."""
    head, sources = change.head, set(change.new_sources)
    endings = {re.split(r"\W", ticket)[-1] for ticket in tickets}
    cited: dict[str, list[str]] = {}
    for path in sorted(head.files) if tickets else ():
        if path in sources or not head.is_readable(path) or head.scope.kind(path) == "excluded":
            continue
        # Plain text rules most files out, before any is parsed.
        text = head.text(path)
        is_possible = len(endings) > 50 or any(ending in text for ending in endings)
        if is_possible and tickets & tickets_in(text, head.settings.tickets):
            for ticket in tickets & cited_tickets(head, path):
                cited.setdefault(ticket, []).append(path)
    return {ticket: cited[ticket] for ticket in tickets if ticket in cited}
