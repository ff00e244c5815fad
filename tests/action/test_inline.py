"""Comments on the offending lines, and their suggestions."""

import pytest

from action.job import pull_request
from action.reader import fenced, with_suggestion_applied
from action.samples import REASON, WITH_REASON, WITHOUT_REASON, steps, weigh

TWO_LINES = "# The hatch must be shut first,\n# because the hold floods otherwise (SHIP-7).\nshut()\n"
TRAILING = "speed = knots(9)  # NOTE: the mast cracks at ten\nsail(speed)\n"
FENCES = "/* WHY: see SHIP-9, or else\n```\n@crew <b>\n````\n*/\nmoor(rope);\n"
ACCENTED = "# Prime it first because the café pump stalls (SHIP-3).\nprime()\n"


def test_each_finding_is_told_once_even_after_its_line_moves_or_its_comment_is_deleted(hub, repo, run, faulty):
    run(faulty)
    assert [(comment["path"], comment["line"]) for comment in hub.inline] == [("deck.py", 1), ("pump.py", 3)]
    assert "cargo.py:1" in hub.inline[0]["body"]
    del hub.inline[0]
    head = repo.commit({"pump.py": "import os\n\n" + WITHOUT_REASON, "mast.py": "def broken(:\n", "z.py": weigh("z")})
    run(pull_request(faulty.base, head))
    assert [comment["path"] for comment in hub.inline] == ["pump.py", "z.py"]


def test_inline_comments_are_not_repeated_without_the_main_comment(hub, run, faulty):
    for _ in range(2):
        run(faulty, INPUT_COMMENT="never")
    assert (len(hub.inline), hub.comments) == (2, [])


def test_the_cap_does_not_let_more_through_on_a_second_run(hub, repo, run):
    base = repo.commit({"steps.py": steps(range(100, 115), reasons=True)})
    event = pull_request(base, repo.commit({"steps.py": steps(range(100, 115), reasons=False)}))
    run(event)
    run(event)
    assert len(hub.inline) == 10


def test_line_outside_the_diff_gets_no_comment_and_does_not_sink_the_others(hub, repo, run):
    copy = weigh("heft").replace("crates, limit", "\n    crates,\n    limit,\n")  # its `def` is far above its body
    stub = copy.partition("    load = 0")[0] + "    pass\n"
    base = repo.commit({"cargo.py": weigh("weigh"), "deck.py": stub, "pump.py": WITH_REASON})
    head = repo.commit({"deck.py": copy, "pump.py": WITHOUT_REASON})
    assert run(pull_request(base, head)).outputs["blocking"] == "2"
    assert [comment["path"] for comment in hub.inline] == ["pump.py"]


def test_suggestions_give_back_the_original_lines(hub, repo, run):
    edits = {
        "above.py": (WITH_REASON, REASON),
        "ticket.py": (TWO_LINES, " (SHIP-7)"),
        "trailing.py": (TRAILING, "  # NOTE: the mast cracks at ten"),
        "fences.js": (FENCES, FENCES.removesuffix("moor(rope);\n")),
        "accented.py": (ACCENTED, ACCENTED.removesuffix("prime()\n")),
    }
    base = repo.commit({path: original for path, (original, _) in edits.items()})
    run(pull_request(base, repo.commit({path: original.replace(cut, "") for path, (original, cut) in edits.items()})))
    restored = {one["path"]: with_suggestion_applied(repo.read(one["path"]), one) for one in hub.inline}
    assert restored == {path: original for path, (original, _) in edits.items()}


@pytest.mark.parametrize(
    ("start", "encoding"), [("# coding: latin-1\n\n", "latin-1"), ("a = 1\rb = 2\n\n", "utf-8")], ids=["latin", "cr"]
)
def test_no_suggestion_that_would_damage_the_file(hub, repo, run, start, encoding):
    base = repo.commit({"pump.py": f"{start}{ACCENTED}\nrest()\n".encode(encoding)})
    run(pull_request(base, repo.commit({"pump.py": f"{start}prime()\n\nrest()\n".encode(encoding)})))
    (comment,) = hub.inline
    assert fenced(comment["body"], "suggestion") == []
    assert "theseus restore" in comment["body"]
