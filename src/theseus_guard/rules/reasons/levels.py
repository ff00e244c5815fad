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
        if loss.fate == "dropped":
            levels.append((loss, _level_of_drop(loss, is_sweep=drops >= SWEEP)))
        else:
            levels.append((loss, "warn" if len(lost) >= SWEEP else "ask"))
    return levels


def _level_of_drop(loss: Loss, is_sweep: bool) -> Level:
    if loss.is_replaced:
        return "ask"
    prose = loss.reason.prose
    sign = "cue" if prose.tickets else prose.sign
    if loss.is_only_edit or (is_sweep and prose.length >= _WORDS_IN_A_SWEEP):
        return "warn" if sign == "length" else "block"
    return "warn" if sign == "cue" else "ask"
