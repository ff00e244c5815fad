"""A mend and a family, as a person reads them."""

import pytest

from scratch import CONFIG
from sources import FEE, FINE
from theseus_guard.messages import say
from theseus_guard.model import Difference, Finding, Mend, Place
from theseus_guard.output.comment import findings_markdown
from theseus_guard.output.mends import advice, parallel_row

TWIN = Place("a.py", 1, "fee")


def finding(mend, rule="duplicate"):
    return Finding("d-1", rule, "b.py", 1, say("repeats"), (TWIN,), mend=mend)


@pytest.mark.parametrize(
    ("mend", "lines"),
    [
        (Mend("call", "a.py", (), TWIN, import_line="from a import fee"), ["Call fee instead: from a import fee"]),
        (
            Mend("export", "a.py", (), TWIN),
            ["fee is the same, but private. Make it public in a.py, and call it instead."],
        ),
        (
            Mend("export", "b.py", (), TWIN, "layer"),
            [
                "a.py cannot be imported here: it is in a higher layer. "
                "Keep this one, and call it in place of fee in a.py."
            ],
        ),
        (
            Mend("export", "", (), TWIN),
            ["Keep one copy in a new file: there is no file for shared code that both places may import."],
        ),
        (
            Mend("parameterise", "a.py", (Difference("4", "2"), Difference("log()", "")), TWIN),
            ["Keep one function in a.py, and pass in what differs.", "Differs: 4 here, 2 there", "Only here: log()"],
        ),
    ],
)
def test_advice(mend, lines):
    assert advice(finding(mend)) == lines


def test_a_late_difference_in_a_long_text_stays_in_view():
    _, line = advice(finding(Mend("extract", "a.py", (Difference("x" * 150 + "LEFT", "x" * 150 + "RIGHT"),), TWIN)))
    assert line == f"Differs: …{'x' * 30}LEFT here, …{'x' * 30}RIGHT there"


def test_a_difference_is_set_as_code_in_the_comment():
    comment = findings_markdown([finding(Mend("extract", "a.py", (Difference("[a](b)", "# c"),), TWIN))])
    assert "  - Differs: `[a](b)` here, `# c` there" in comment


def test_parallel_row():
    assert '["/a.py", "/[id]/"]'.replace("[id]", r"\\[id\\]") in parallel_row(["a.py", "[id]/b.py", "[id]/c.py"])


def test_one_accept_covers_a_family_and_its_row_ends_it(repo):
    repo.commit({"jobs/a.py": FEE})
    family = {f"jobs/b{number}.py": FINE for number in range(3)}
    repo.stage(family)
    text = repo.theseus("check", expect=1).stdout
    assert text.count("duplicate:") == 1
    assert all(path in text for path in family)
    repo.theseus("accept", text.split(" accept ")[1].split()[0], "--reason", "one job each")
    assert repo.verdict() == ["accepted duplicate"] * 3
    repo.commit({CONFIG: text.split("its own: ")[1].splitlines()[0]})
    repo.stage({"jobs/c.py": FINE})
    assert repo.verdict() == []


def test_a_family_is_told_to_pass_in_what_differs_in_any_of_its_copies():
    parts = tuple(finding(Mend("extract", "a.py", found, TWIN)) for found in ((), (Difference("4", "2"),)))
    step, _ = advice(parts[0]._replace(parts=parts))
    assert step == "Put the shared code in one function in a.py, and pass in what differs."
