import pytest

from rules.reasons.comments import padded, remark
from theseus_guard.rules.reasons.fates import Loss
from theseus_guard.rules.reasons.levels import levels_of

CAUSE, HINT, WELSH = "Wait because of the", "The printer might miss", "Rhaid aros nes bydd argraffydd barod"


def drop(text=CAUSE, words=15, **facts):
    return Loss(remark(padded(text, words)), "dropped", **facts)


def rewrite(text=CAUSE):
    return Loss(remark(padded(text, 15)), "rewritten")


def deleted():
    return Loss(remark(CAUSE), "with-code")


CASES = {
    "the only edit of its function": ([drop(words=4, is_only_edit=True)], ["block"]),
    "the only edit, known by a hint": ([drop(HINT, is_only_edit=True)], ["block"]),
    "the only edit, known by its length": ([drop(WELSH, is_only_edit=True)], ["warn"]),
    "the only edit, replaced": ([drop(is_only_edit=True, is_replaced=True)], ["ask"]),
    "beside another edit": ([drop()], ["warn"]),
    "beside another edit, with a ticket": ([drop(f"{HINT} LIB-204")], ["warn"]),
    "beside another edit, known by a hint": ([drop(HINT)], ["ask"]),
    "beside another edit, known by its length": ([drop(WELSH)], ["ask"]),
    "two drops": ([drop(), drop()], ["warn", "warn"]),
    "three drops": ([drop(), drop(), drop(HINT)], ["block", "block", "block"]),
    "a sweep spares the short and the replaced": (
        [drop(words=15), drop(words=14), drop(is_replaced=True)],
        ["block", "warn", "ask"],
    ),
    "length alone never blocks": ([drop(WELSH)] * 3, ["warn"] * 3),
    "a rewrite makes no sweep": ([drop(), drop(), rewrite()], ["warn", "warn", "warn"]),
    "two rewrites": ([rewrite(), rewrite()], ["ask", "ask"]),
    "three rewrites": ([rewrite()] * 3, ["warn"] * 3),
    "three rewrites, one known by a hint": ([rewrite(), rewrite(), rewrite(HINT)], ["warn", "warn", "ask"]),
    "three rewrites, one replaced": (
        [rewrite(), rewrite(), rewrite()._replace(is_replaced=True)],
        ["warn", "warn", "ask"],
    ),
    "the only edit, outdated": ([drop(is_only_edit=True, is_outdated=True)], ["ask"]),
    "deleted code does not count": ([rewrite(), rewrite(), deleted()], ["ask", "ask"]),
}


@pytest.mark.parametrize("name", CASES)
def test_level(name):
    losses, expected = CASES[name]
    assert [level for _, level in levels_of(losses)] == expected
