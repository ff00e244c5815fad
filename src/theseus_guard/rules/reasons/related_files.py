"""Which changed files could tell more about a lost reason. Goes by words alone, and errs towards yes."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set

from theseus_guard.repo.change import Change
from theseus_guard.repo.git import FileChange
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.recognition import stems_in
from theseus_guard.rules.reasons.tickets import is_cited
from theseus_guard.shares import covered


def files_with_a_lead(change: Change, losses: Sequence[Loss], read: Set[str]) -> list[FileChange]:
    """Those that may have gained or lost its code, its function, or a comment like it. `read` holds base paths."""
    code = [words for loss in losses for words in _code_words(loss, change)]
    sayings = [loss.reason.prose.content for loss in losses]
    tickets = {ticket for loss in losses for ticket in loss.reason.prose.tickets}

    def has_a_lead(file: FileChange) -> bool:
        remarks = change.head.facts(file.path).remarks if change.head.is_parsed(file.path) else ()
        return (
            _has_half_of_one(_edited_words(change, file), code)
            or any(_has_half_of_one(stems_in(remark), sayings) for remark in remarks)
            or any(is_cited(ticket, " ".join(remarks)) for ticket in tickets)
        )

    sources = {*change.old_sources, *change.new_sources}
    unread = (file for file in change.files if file.old_path not in read)
    return [file for file in unread if sources & {file.old_path, file.path} and has_a_lead(file)]


def _has_half_of_one(words: Set[str], wanted: Iterable[Set[str]]) -> bool:
    return any(covered(one, words) >= 0.5 for one in wanted)


def _code_words(loss: Loss, change: Change) -> list[set[str]]:
    """Of each piece of the governed code; and of the name and body of its function, unless that stayed in its file."""
    reason, document = loss.reason, loss.reason.document
    homes = [reason.home, *filter(None, map(document.defined_by, reason.spans[:1]))]
    heir = change.new_paths.get(document.path)
    strays = homes[1:] if loss.home and loss.home.document.path == heir else homes
    pieces = [*reason.code, *(document.code(home.scope) for home in strays)]
    names = [home.scope.name.rpartition(".")[2] for home in strays if home.scope.name]
    return [stems_in(text) for text in (*names, *(b" ".join(piece).decode(errors="replace") for piece in pieces))]


def _edited_words(change: Change, file: FileChange) -> set[str]:
    sides = ((change.base, file.old_path), (change.head, file.path))
    was, now = (Counter(side.text(path).split("\n") if side.is_parsed(path) else ()) for side, path in sides)
    return stems_in(" ".join((was - now) + (now - was)))
