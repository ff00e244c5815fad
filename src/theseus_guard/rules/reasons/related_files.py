"""Names the other files that could tell more about a lost reason. It goes by words alone, and errs towards yes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set

from theseus_guard.repo.change import Change
from theseus_guard.repo.git import FileChange
from theseus_guard.rules.reasons.documents import Remark, names_in
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.text import content_of, words_of
from theseus_guard.rules.reasons.tickets import is_cited
from theseus_guard.shares import covered
from theseus_guard.source import tokens as t
from theseus_guard.source.syntax.fingerprint import copy_keys
from theseus_guard.source.words import ascii_words_in, words_in

_MOST_CALLEES = 20  # files that are parsed for one reason


def changed_files_with_a_lead(change: Change, losses: Sequence[Loss], read: Set[str]) -> list[FileChange]:
    """Lists those that may have gained or lost its code, its function or a comment like it. `read` has base paths."""
    code = [words for loss in losses for words in _words_of_its_code(loss, change)]
    gists = [loss.reason.prose.gist for loss in losses]
    tickets = {ticket for loss in losses for ticket in loss.reason.prose.tickets}

    def has_a_lead(file: FileChange) -> bool:
        if _has_half_of_one(_words_of_edited_lines(change, file), code):
            return True
        remarks = change.head.facts(file.path).remarks if change.head.is_parsed(file.path) else ()
        if any(_has_half_of_one(content_of(remark), gists) for remark in remarks):
            return True
        return any(is_cited(ticket, " ".join(remarks)) for ticket in tickets)

    sources = {*change.old_sources, *change.new_sources}
    others = [file for file in change.files if file.old_path not in read and sources & {file.old_path, file.path}]
    return list(filter(has_a_lead, others))


def _has_half_of_one(words: Set[str], wanted: Iterable[Set[str]]) -> bool:
    return any(covered(one, words) >= 0.5 for one in wanted)


def _words_of_its_code(loss: Loss, change: Change) -> list[set[str]]:
    """Gives the words of each governed piece, and of the name and body of each function that has to be looked for."""
    reason, document = loss.reason, loss.reason.document
    sought = list(filter(None, map(document.defined_by, reason.spans[:1])))
    if not loss.container or loss.container.document.path != change.new_paths.get(document.path):
        sought.append(reason.container)
    texts = [container.short_name for container in sought if container.scope.name]
    for piece in (*reason.code, *(container.code for container in sought)):
        texts.append(b" ".join(piece).decode(errors="replace"))
    return [set(words_in(text)) for text in texts]


def _words_of_edited_lines(change: Change, file: FileChange) -> set[str]:
    sides = ((change.base, file.old_path), (change.head, file.path))
    was, now = (Counter(side.text(path).split("\n") if side.is_parsed(path) else ()) for side, path in sides)
    return set(words_in(" ".join((was - now) + (now - was))))


def unchanged_files_with_a_lead(change: Change, losses: Iterable[Loss]) -> list[str]:
    """A function that was merged into a twin, or now calls one, has lost no reason that the twin still gives."""
    rewritten = {}
    for loss in losses:
        if loss.fate == "rewritten":
            rewritten[loss.reason.document.path, loss.reason.container.scope.name] = loss
    found: set[str] = set()
    for function in change.base.bodies({path for path, _ in rewritten}):
        if function.label in rewritten and function.body.statements > 1:
            reason = rewritten[function.label].reason
            candidates = change.head.words(function.family).with_all(_member_names(reason))
            found.update(change.head.holding_among(copy_keys(function.body), set(candidates) - change.paths))
    for loss in rewritten.values():
        found.update(_callees_that_say_it(change, loss))
    return sorted(found)


def _member_names(reason: Remark) -> set[str]:
    """Gives names from the body of its function that a twin must spell alike, so that few files need parsing."""
    outline, scope = reason.document.outline, reason.container.scope
    start = min((span.start for span in reason.document.statements[reason.container.number]), default=scope.end)
    tokens = [outline.tokens[index] for index in range(start, scope.end) if index not in outline.annotations]
    return set(ascii_words_in(" ".join(t.spelling(token) for token in tokens if token.startswith(t.MEMBER))))


def _callees_that_say_it(change: Change, loss: Loss) -> Iterator[str]:
    """Lists the unchanged files that have the same comment, and a function that the new code has come to name."""
    head, reason = change.head, loss.reason
    if loss.container is None or loss.container.scope.kind != "function":
        return
    new_names = set(map(t.spelling, names_in([loss.container.code]) - set(reason.container.code)))
    if not new_names:
        return
    candidates = head.words(reason.document.language.family).with_all(ascii_words_in(reason.comment.text))
    for path in [path for path in candidates if path not in change.paths][:_MOST_CALLEES]:
        says_it = any(reason.words in words_of(remark) for remark in head.facts(path).remarks)
        if says_it and any(function.name in new_names for function in head.functions(path)):
            yield path
