"""Says how sure it is that a loss is a fault, by what the change does. The gate then applies the settings."""

from collections.abc import Sequence
from typing import Literal

from theseus_guard.rules.reasons.fates import Loss

SWEEP = 3  # reasons that one change loses
_WORDS_IN_A_SWEEP = 15  # a shorter reason does not block just because others went too

Level = Literal["block", "warn", "ask"]


def levels_of(losses: Sequence[Loss]) -> list[tuple[Loss, Level]]:
    """Takes all the losses of one change. A reason that went with its code has no level, and is left out."""
    lost = [loss for loss in losses if loss.fate != "with-code"]
    drops = sum(loss.fate == "dropped" for loss in lost)
    levels: list[tuple[Loss, Level]] = []
    for loss in lost:
        if loss.is_replaced or loss.is_outdated:
            levels.append((loss, "ask"))
        elif loss.fate == "dropped":
            levels.append((loss, _level_of_drop(loss, is_sweep=drops >= SWEEP)))
        elif len(lost) >= SWEEP and _is_surely_a_reason(loss):
            levels.append((loss, "warn"))
        else:
            levels.append((loss, "ask"))
    return levels


def _level_of_drop(loss: Loss, is_sweep: bool) -> Level:
    prose = loss.reason.prose
    if loss.is_only_edit or (is_sweep and prose.length >= _WORDS_IN_A_SWEEP):
        return "warn" if prose.sign == "length" and not prose.tickets else "block"
    return "warn" if _is_surely_a_reason(loss) else "ask"


def _is_surely_a_reason(loss: Loss) -> bool:
    """Hint words and length also occur in narration. A cue or a ticket seldom does."""
    return loss.reason.prose.sign == "cue" or bool(loss.reason.prose.tickets)
