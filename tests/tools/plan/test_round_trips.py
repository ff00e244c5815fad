"""Seeded properties: what is written into a ticket or a ruling is read back the same."""

import random

import pytest

from theseus_guard.rule_table import MOVES
from theseus_guard.rules.decisions.rulings import Mark, Ruling, parse_ruling, render_ruling
from theseus_guard.tools.plan.prediction import MEASURES, Prediction, front_matter, parse_prediction

SEEDS = range(4)
PIECES = [*"a 7:?#-'\"\\[]{},&*!|>%@`\t\x85\xa0\u2028\ufeffé名😀", "null", "no", "1e3", "---", ": ", " #"]
SAVED_AS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]


def text(rng):
    drawn = "".join(rng.choices(PIECES, k=rng.randint(1, 6)))
    return drawn if drawn.strip() else text(rng)


def commit_id(rng):
    """Some look like numbers to YAML."""
    return "".join(
        rng.choices(rng.choice(["0123456789", "0" * 9 + "1", "123456789" * 4 + "e", "0123456789abcdef"]), k=40)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ticket_gives_back_its_prediction(seed):
    rng = random.Random(seed)
    for _ in range(25):
        names = rng.sample(sorted(MEASURES), rng.randint(1, len(MEASURES)))
        expect = {name: rng.choice([0, 1, rng.randrange(10**6)]) for name in names}
        prediction = Prediction(rng.choice(MOVES), text(rng), commit_id(rng), expect)
        ticket = "\n".join([front_matter(prediction), text(rng), "---", "move: other", "---", text(rng)])
        encoding, newline = rng.choice(SAVED_AS)
        assert parse_prediction(ticket.replace("\n", newline).encode(encoding), "ticket.md") == prediction


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ruling_is_read_back_whole(seed):
    rng = random.Random(seed)
    for _ in range(25):
        versions = tuple((text(rng), text(rng)) for _ in range(rng.randint(1, 3)))
        mark = Mark("string-set", versions, ((text(rng), text(rng)), (text(rng), "")))
        verdict = rng.choice([{"name": text(rng), "owner": text(rng)}, {"dismissed": text(rng)}])
        ruling = Ruling(f"td-{commit_id(rng)[:8]}", text(rng), mark, **verdict)
        assert parse_ruling(*render_ruling(ruling)) == ruling


def test_a_reason_is_quoted_whole(shop):
    reason = "# Voided counts as finished,\x85because the bank never reopens one (PAY-9).\n"
    shop.repo.commit({"api/x.py": reason + 'DONE = ("paid", "shipped", "voided")\n'})
    assert "finished,\\x85because" in shop.run("ticket", shop.target())
