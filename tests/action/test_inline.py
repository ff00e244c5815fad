"""Comments on the offending lines, and their suggestions."""

import os

import pytest

from action.job import pull_request
from action.reader import fenced, with_suggestion_applied
from action.samples import REASON, WITH_REASON, WITHOUT_REASON, steps, weigh
from action.standin import INLINE, REVIEWS, Fault
from scratch import CONFIG, areas
from theseus_action.inline import inline_comments
from theseus_guard.messages import say
from theseus_guard.model import Finding, Place
from theseus_guard.output.comment import Context
from theseus_guard.repo.workspace import Workspace
from theseus_guard.report import build_report

TWO_LINES = "# The hatch must be shut first,\n# because the hold floods otherwise (SHIP-7).\nshut()\n"
TRAILING = "speed = knots(9)  # NOTE: the mast cracks at ten\nsail(speed)\n"
FENCES = "/* WHY: see SHIP-9, or else\n```\n@crew <b>\n````\n*/\nmoor(rope);\n"
ACCENTED = "# Prime it first because the café pump stalls (SHIP-3).\nprime()\n"


def test_each_finding_is_told_once_even_after_its_line_moves_or_its_comment_is_deleted(hub, repo, run, faulty):
    run(faulty)
    spans = [(comment["path"], comment.get("start_line"), comment["line"]) for comment in hub.inline]
    assert spans == [("deck.py", 1, 6), ("pump.py", None, 3)]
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


def test_span_is_cut_to_what_the_diff_shows(hub, repo, run):
    copy = weigh("heft").replace("crates, limit", "\n    crates,\n    limit,\n")  # its `def` is far above its body
    stub = copy.partition("    load = 0")[0] + "    pass\n"
    base = repo.commit({"cargo.py": weigh("weigh"), "deck.py": stub, "pump.py": WITH_REASON})
    head = repo.commit({"deck.py": copy, "pump.py": WITHOUT_REASON})
    assert run(pull_request(base, head)).outputs["blocking"] == "2"
    assert [(one["path"], one.get("start_line"), one["line"]) for one in hub.inline] == [
        ("deck.py", 2, 9),
        ("pump.py", None, 3),
    ]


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


def test_comment_that_github_refuses_costs_no_other_and_is_tried_again(hub, repo, run):
    base = repo.commit({f"{name}.py": steps([n], reasons=True) for n, name in enumerate("abcde", 100)})
    head = repo.commit({f"{name}.py": steps([n], reasons=False) for n, name in enumerate("abcde", 100)})

    def hide_one_file():
        hub.shown_lines = lambda path: [] if path == "b.py" else [range(1, 2)]

    assert "refused 1 inline comment" in run(pull_request(base, head), hide_one_file).log
    assert [comment["path"] for comment in hub.inline] == ["a.py", "c.py", "d.py", "e.py"]
    run(pull_request(base, head))
    assert [comment["path"] for comment in hub.inline[4:]] == ["b.py"]


def test_inline_comments_of_two_runs_at_once_are_not_kept_twice(hub, run, faulty):
    run(faulty, INPUT_COMMENT="never")
    first = list(hub.inline)
    hub.faults = [Fault("GET", INLINE, 200, body=[])]  # the list as it was before the other run posted
    run(faulty, INPUT_COMMENT="never")
    assert (hub.writes().count(("POST", REVIEWS)), hub.inline) == (2, first)


def test_big_edit_of_the_map_is_one_comment_on_the_map_and_one_annotation(hub, repo, run):
    files = {f"hold/crate_{n}.py": f"N = {n}\n" for n in range(200)}
    base = repo.commit(files | {CONFIG: "exclude: [x/]\n" + areas(deck="deck/", hold="hold/")})
    edited = {path: f"{text}M = 1\n" for path, text in list(files.items())[:20]}
    result = run(pull_request(base, repo.commit(edited | {CONFIG: "exclude: [x/]\n" + areas(deck="deck/ hold/")})))
    (comment,) = hub.inline
    assert (comment["path"], comment["line"], "200 files" in comment["body"]) == (CONFIG, 2, True)
    assert result.log.count("::error ") == 1
    repo.theseus(*comment["body"].split("`")[-2].replace('"…"', "deliberate").split()[1:])
    repo.commit()
    assert repo.verdict("--base", base) == ["accepted relabel"] * 200


def test_every_rule_about_lines_gets_its_span_and_none_crowds_out_another(repo, monkeypatch):
    lines = [f"step_{n}()\n" for n in range(1, 41)]
    base = repo.commit({"a.py": "".join(lines)})
    repo.commit({"a.py": "".join([*lines[:19], "other()\n", *lines[20:]])})  # the diff shows 17 to 23
    rules = ["near-copy", "same-job", "cycle", "layer", "knot-deepened", "decision", "out-of-scope"]
    twin = (Place("b.py", 5, "twin", 9),)
    findings = [Finding(f"f-{n}", "fragment", "a.py", 10, say("found"), twin, end_line=21) for n in range(12)]
    findings += [Finding(f"x-{rule}", rule, "a.py", 20, say("found"), end_line=30) for rule in [*rules, "unreadable"]]
    monkeypatch.setattr(os, "environ", repo.env)
    with Workspace(str(repo.path)) as workspace:
        changes = workspace.changes(base)
        report = build_report(workspace.git, changes)._replace(findings=findings)
        comments = inline_comments(workspace.git, changes[0], report, Context("https://host/blob"))
    spans = [(comment.finding, comment.first_line, comment.last_line) for comment in comments]
    assert spans == [("f-0", 17, 21), *((f"x-{rule}", 20, 23) for rule in rules), ("f-1", 17, 21), ("f-2", 17, 21)]
    assert f"(https://host/blob/{report.head}/b.py#L5-L9)" in comments[0].text
