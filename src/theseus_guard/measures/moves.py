"""The done-when checklist of a declared move."""

from typing import NamedTuple

from theseus_guard.measures.shape import Shape
from theseus_guard.measures.verbatim import REBUILD_LIMIT, Verbatim


class Item(NamedTuple):
    text: str
    done: bool | None  # None: the report cannot check it


def rebuild_checklist(verbatim: Verbatim, before: Shape, after: Shape, reasons_lost: int) -> list[Item]:
    share = verbatim.total.share
    if share is not None and share > REBUILD_LIMIT:
        question = Item(
            f"{share}% is verbatim, above {REBUILD_LIMIT}%. Was a better structure available, and skipped?", None
        )
    else:
        question = Item(
            f"At most {REBUILD_LIMIT}% is verbatim ({'no lines to count' if share is None else f'{share}%'})", True
        )

    def fell(what: str, old: int, new: int) -> Item:
        return Item(f"{what} {'fell' if new < old else 'did not fall'} ({old} → {new})", new < old)

    return [
        question,
        fell("The complexity of the worst function", before.worst.value, after.worst.value),
        fell("The decision points", before.decision_points, after.decision_points),
        Item(
            f"Reasons lost in the rewrite: {reasons_lost}" if reasons_lost else "No reason was lost in the rewrite",
            not reasons_lost,
        ),
        Item("Behaviour is the same: theseus replay can show that", None),
    ]
