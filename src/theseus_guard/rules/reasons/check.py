"""`reason-dropped` and `reason-rewritten`: turns the losses of a change into findings."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from theseus_guard.messages import Message, joined, say
from theseus_guard.model import Finding, Place, digest
from theseus_guard.repo.change import Change
from theseus_guard.rules import finding_id
from theseus_guard.shares import covered
from theseus_guard.source.words import words_in

if TYPE_CHECKING:
    from theseus_guard.rules.reasons.fates import Loss

_QUOTE_LENGTH = 160
# They only order the questions for an agent.
_LIKELIHOOD_OF_A_DROP, _LIKELIHOOD_OF_THE_REST = 0.5, 0.2


def check(change: Change) -> Iterator[Finding]:
    # Most changes lose no comment, and then the rest of this rule is not even imported.
    if any(change.comment_edits(path)[0] for path in change.old_sources):
        from theseus_guard.rules.reasons.losses import losses_of

        yield from (finding for finding, _ in with_findings(losses_of(change)))


def with_findings(losses: Sequence["Loss"]) -> Iterator[tuple[Finding, "Loss"]]:
    """Takes all the losses of one change. The first related place of each finding is its reason in the base."""
    from theseus_guard.rules.reasons.levels import levels_of

    for loss, level in levels_of(losses):
        reason, comment = loss.reason, loss.reason.comment
        assert loss.container, "only a reason that went with its code has no container"
        rule, words = f"reason-{loss.fate}", " ".join(words_in(comment.text))
        finding = Finding(
            finding_id(rule, reason.document.path, reason.container.scope.name, words),
            rule,
            loss.container.document.path,
            loss.line,
            say("{}, and {}", _what_is_gone(loss), _what_is_left(loss, level)).quoting(quote_of(loss)),
            (Place(reason.document.path, comment.line, "before this change", comment.end_line),),
            level=level,
            subject=f"{digest(words)} {digest(*reason.code)}",
            restorable=_is_restorable(loss),
            likelihood=_LIKELIHOOD_OF_A_DROP if loss.survivor and not loss.is_replaced else _LIKELIHOOD_OF_THE_REST,
            evidence=(_on_one_line(loss),),
        )
        yield finding, loss


def _is_restorable(loss: "Loss") -> bool:
    """A replaced or outdated reason may be untrue, so it is put back only for someone who names its finding."""
    if loss.survivor is None or loss.is_replaced or loss.is_outdated:
        return False
    return loss.survivor.document.language.is_editable and not loss.survivor.is_ambiguous


def _on_one_line(loss: "Loss") -> str:
    return " ".join(loss.lost_text.split())


def quote_of(loss: "Loss") -> str:
    text = _on_one_line(loss)
    return text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 1].rstrip() + "…"


def _what_is_gone(loss: "Loss") -> Message:
    content = loss.reason.prose.content
    is_mostly_left = any(covered(content, remark.prose.content) >= 0.5 for remark in loss.successors)
    if loss.tickets and is_mostly_left:
        return say("the comment no longer cites {}", joined(", ", sorted(loss.tickets)))
    return say("this reason is gone")


def _what_is_left(loss: "Loss", level: str) -> Message:
    """Gives the evidence on which the level rests."""
    if loss.fate == "rewritten":
        return say("its code in {} was rewritten", loss.reason.container.scope.name or say("this file"))
    if loss.is_replaced:
        return say("its code is still here, though other text may stand for it")
    if loss.is_outdated:
        return say("its code is still here, though something that it names is gone")
    if loss.is_only_edit:
        return say("its code is still here, unchanged")
    if level == "block":
        return say("its code is still here, in a change that drops several reasons")
    return say("its code is still here, though code near it has changed")
