"""`reason-dropped` and `reason-rewritten`: a rewrite loses the comments that said why."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from theseus_guard.messages import Message, joined, say
from theseus_guard.model import Finding, Place, digest
from theseus_guard.repo.change import Change
from theseus_guard.rules import finding_id
from theseus_guard.shares import covered

if TYPE_CHECKING:
    from theseus_guard.rules.reasons.fates import Loss

_QUOTE_LENGTH = 160


def quote_of(loss: "Loss") -> str:
    """The comment on one line; of a docstring, only the lines that cite a lost ticket."""
    comment = loss.reason.comment
    text = " ".join((" ".join(loss.citing_lines) if comment.kind == "docstring" else comment.text).split())
    return text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 1].rstrip() + "…"


def _what_is_gone(loss: "Loss") -> Message:
    content = loss.reason.prose.content
    is_left = any(covered(content, one.prose.content) >= 0.5 for one in loss.remnants)
    if loss.tickets and is_left:
        return say("the comment no longer cites {}", joined(", ", sorted(loss.tickets)))
    return say("this reason is gone")


def _finding(loss: "Loss") -> Finding | None:
    if loss.home is None or loss.fate == "with-code":
        return None
    reason, scope, comment = loss.reason, loss.home.scope, loss.reason.comment
    if not loss.survivor:
        outcome = say("its code in {} was rewritten", scope.name or say("this file"))
    elif loss.doubt:
        outcome = say("its code is still here, though {}", say(loss.doubt))
    else:
        outcome = say("its code is still here")
    quote, rule = quote_of(loss), f"reason-{loss.fate}"
    return Finding(
        finding_id(rule, reason.document.path, reason.home.scope.name, reason.prose.words),
        rule,
        loss.home.document.path,
        loss.line or scope.line,
        say("{}, and {}", _what_is_gone(loss), outcome).quoting(quote),
        (Place(reason.document.path, comment.line, "before this change", comment.end_line),),
        level="warn" if loss.doubt else "block",
        subject=f"{digest(reason.prose.words)} {digest(*reason.code)}",
        restorable=loss.survivor is not None and not loss.survivor.is_ambiguous,
        evidence=(quote if comment.kind == "docstring" else " ".join(comment.text.split()),),
    )


def identified(losses: Iterable["Loss"]) -> Iterator[tuple[Finding, "Loss"]]:
    """The losses that are findings. The first related place of each finding names its reason in the base."""
    return ((finding, loss) for loss in losses if (finding := _finding(loss)))


def check(change: Change) -> Iterator[Finding]:
    # Most changes lose none, and then the rest of this check is not even imported.
    if any(change.comment_edits(path)[0] for path in change.old_sources):
        from theseus_guard.rules.reasons.retention import losses_of

        yield from (finding for finding, _ in identified(losses_of(change)))
