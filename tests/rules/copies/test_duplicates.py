import textwrap

import pytest

from scratch import CONFIG
from sources import FEE, FINE, SHELVE, renamed

BLOCK, SIMILAR, DRIFT = ["block duplicate"], ["warn similar"], ["warn drift"]
SAME_JOB = ["warn same-job"]
ONE, PAIR = {"a.py": FEE}, {"a.py": FEE, "b.py": FINE}
METHOD = "class Desk:\n" + textwrap.indent(FEE.replace("(loans", "(self, loans"), "    ")
REFORMATTED = '''\
def fine(
    loans: list[Loan],
    today: date,
) -> int:
    """Charge for each day."""
    owed: int = 0  # cents
    for loan in (loans):
        days = ((today - loan.due)).days
        if ((days > 3) and
                (not loan.waived)):
            owed += (days * loan.book.daily_rate)
    return min(
        owed,
        25,
    )
'''
TWO_STATEMENTS = """\
def row(book):
    title = book.title.strip().replace("  ", " ")[:40].ljust(40, ".")
    return " | ".join([title, book.author.surname.upper(), str(book.year)])
"""
QUERY = """\
def overdue(db, day):
    cursor = db.cursor()
    cursor.execute("SELECT id FROM loans WHERE due < ? AND returned IS NULL", (day,))
    rows = [dict(row) for row in cursor.fetchall()]
    cursor.close()
    return rows
"""
CHECKED = FEE.replace(
    "    owed = 0",
    '    if not loans:\n        raise ValueError("a fee needs at least one loan to look at")\n    owed = 0',
)
RECURSIVE = """\
def depth(shelf, seen):
    if shelf.id in seen or not shelf.children:
        return 0
    seen.add(shelf.id)
    depths = [depth(child, seen) for child in shelf.children]
    return 1 + max(depths)
"""
ORDER = """\
def compare(first, second):
    gap = first.year - second.year
    if gap == 0 and settings.strict:
        log.debug("same year", extra=context())
        raise Tie(gap, settings.name)
    return round(gap / settings.span, 2)
"""
OUTER = "def make(rate):\n" + textwrap.indent(FEE + SHELVE, "    ") + "    return late_fee, shelve\n"
HAS = "def has_{0}():\n    try:\n        import {0}\n    except ImportError:\n        return False\n    return True\n"
SHORT_FEE = (
    FEE.replace("        days = (today - loan.due).days\n", "")
    .replace("    owed = 0\n", "")
    .replace(" and not loan.waived", "")
)
OLD_SHELVE = """\
def shelve(book, shelves):
    place = shelves.find(book.subject).next_section()
    return (place.label, [other for other in place.books if other.author < book.author])
"""
LENDING = "def owing(member, today):\n    loans = member.open_loans()\n"
HALF_FINE = "def fine(items, today):\n    owed = 0\n    for loan in items:\n        pass\n    return min(owed, 25)\n"
FAMILY = "duplicates:\n  parallel:\n    - {paths: [cmd/], reason: one for each command}\n"


def both(edit):
    return {path: edit(source) for path, source in PAIR.items()}


CASES = {
    "renamed locals": (ONE, {"b.py": FINE}, BLOCK),
    "reformatted and annotated": (ONE, {"b.py": REFORMATTED}, BLOCK),
    "as a method": (ONE, {"b.py": METHOD}, BLOCK),
    "parameters in another order": (ONE, {"b.py": FEE.replace("loans, today", "today, loans")}, BLOCK),
    "other literals": (ONE, {"b.py": FEE.replace("25", "40").replace("3", "7")}, BLOCK),
    "another error message": ({"a.py": CHECKED}, {"b.py": CHECKED.replace("a fee needs", "any fine must have")}, BLOCK),
    "two long statements": ({"a.py": TWO_STATEMENTS}, {"b.py": TWO_STATEMENTS}, BLOCK),
    "two new copies": ({"a.py": SHELVE}, {"b.py": FEE, "c.py": FINE}, BLOCK),
    "recursion under a new name": ({"a.py": RECURSIVE}, {"b.py": renamed(RECURSIVE, depth="height")}, BLOCK),
    "recursion into the original": ({"a.py": RECURSIVE}, {"b.py": RECURSIVE.replace("def depth", "def height")}, BLOCK),
    "stub filled": (ONE | {"b.py": "def fine(items, today):\n    raise NotImplementedError\n"}, {"b.py": FINE}, BLOCK),
    "two stubs filled alike": ({"a.py": "def late_fee():\n    pass\n", "b.py": "def fine():\n    pass\n"}, PAIR, BLOCK),
    "other function replaced by a copy": (ONE | {"b.py": renamed(SHELVE, shelve="fine")}, {"b.py": FINE}, BLOCK),
    "one copy moved, another added": (PAIR, {"b.py": None, "c.py": FINE, "d.py": FINE}, BLOCK),
    "outer function is one finding": ({"a.py": OUTER}, {"b.py": OUTER}, BLOCK),
    "copy beside a syntax error": (ONE, {"b.py": FINE + "\n\nx = = 1\n"}, [*BLOCK, "warn unreadable"]),
    "testing package is source": (ONE, {"shop/testing/runner.py": FEE}, BLOCK),
    "tests included": (ONE | {CONFIG: "include_tests: true\n"}, {"tests/test_a.py": FEE}, BLOCK),
    "default exclusion undone": (ONE | {CONFIG: "exclude: ['!migrations/']\n"}, {"migrations/m.py": FEE}, BLOCK),
    "lower floor": ({"a.py": SHORT_FEE, CONFIG: "duplicates: {min_tokens: 20}\n"}, {"b.py": SHORT_FEE}, BLOCK),
    "family copies from outside it": (ONE | {CONFIG: FAMILY}, {"cmd/b.py": FEE, "cmd/c.py": FEE}, BLOCK),
    "change excludes its own copy": (
        ONE | {CONFIG: ""},
        {"b.py": FEE, CONFIG: "exclude: [b.py]\n"},
        [*BLOCK, "warn settings"],
    ),
    "family grows": ({"cmd/a.py": FEE, CONFIG: FAMILY}, {"cmd/b.py": FEE}, []),
    "higher floor": (ONE | {CONFIG: "duplicates: {min_tokens: 200}\n"}, {"b.py": FEE}, SIMILAR),
    "under the floor": ({"a.py": SHORT_FEE}, {"b.py": SHORT_FEE}, SAME_JOB),
    "other literals under five statements": (
        {"a.py": TWO_STATEMENTS},
        {"b.py": TWO_STATEMENTS.replace("40", "60")},
        SAME_JOB,
    ),
    "file moved": (PAIR, {"b.py": None, "lib/fees.py": FINE}, []),
    "all files moved and functions renamed": (
        PAIR,
        {"a.py": None, "b.py": None, "x/p.py": renamed(FEE, late_fee="p"), "x/q.py": renamed(FINE, fine="q")},
        [],
    ),
    "copy moved into the file of its twin": (PAIR, {"a.py": FEE + FINE, "b.py": "X = 1\n"}, []),
    "copy moved out of the tests": (ONE | {"tests/helpers.py": FINE}, {"tests/helpers.py": None, "b.py": FINE}, []),
    "body extracted from a copy": (
        PAIR,
        {"b.py": FINE.replace("fine", "_fine") + "def fine(a, b):\n    return _fine(a, b)\n"},
        [],
    ),
    "copy reformatted": ({"a.py": FEE, "b.py": FINE}, {"b.py": REFORMATTED}, []),
    "copy deleted": (PAIR | {"c.py": FEE}, {"a.py": None}, []),
    "same edit to all": (PAIR, both(lambda source: source.replace("min(", "capped(")), []),
    "same edit while moving": (PAIR, {"a.py": None, "b.py": None, "c.py": (FEE + FINE).replace("min(", "capped(")}, []),
    "all rewritten alike": (
        PAIR,
        {"a.py": renamed(SHELVE, shelve="late_fee"), "b.py": renamed(SHELVE, shelve="fine")},
        [],
    ),
    "same edit lifts twins over the floor": ({"a.py": SHORT_FEE, "b.py": SHORT_FEE}, {"a.py": FEE, "b.py": FEE}, []),
    "twin catches up": ({"a.py": CHECKED, "b.py": FEE}, {"b.py": CHECKED}, []),
    "namesake catches up with a rewrite": (
        {"a.py": SHELVE, "b.py": OLD_SHELVE},
        {"b.py": SHELVE},
        [],
    ),
    "copy now calls its twin": (PAIR, {"b.py": "def fine(items, today):\n    return late_fee(items, today)\n"}, []),
    **{
        f"copy in {path}": (ONE, {path: FEE}, [])
        for path in ("a_test.py", "conftest.py", "docs/conf.py", "app/migrations/m.py", "vendor/v.py", "x_pb2.py")
    },
    "half-written stub filled": (
        ONE | {"b.py": HALF_FINE},
        {"b.py": FINE},
        BLOCK,
    ),
    "unrelated namesake replaced": (ONE | {"b.py": renamed(SHELVE, shelve="late_fee")}, {"b.py": FEE}, BLOCK),
    "copy after an open bracket": (ONE, {"b.py": "x = load(1,\n\n" + FINE}, [*BLOCK, "warn unreadable"]),
    "docstring that speaks of generated things": (
        ONE,
        {"b.py": '"""Fees on generated notices. Do not edit rates."""\n' + FINE},
        BLOCK,
    ),
    "same helper cut out of both twins": (
        dict.fromkeys(PAIR, LENDING + FEE.partition("\n")[2]),
        dict.fromkeys(PAIR, LENDING + "    return late_fee(loans, today)\n" + FEE),
        [],
    ),
    "broken copy mended": (ONE | {"b.py": FINE.replace("):", ")", 1)}, {"b.py": FINE}, []),
    "script gains its suffix": (ONE | {"b": FINE}, {"b": None, "b.py": FINE}, []),
    "another callee": (ONE, {"b.py": FEE.replace("min(", "max(")}, SIMILAR),
    "another operator": (ONE, {"b.py": FEE.replace(" > ", " < ")}, SIMILAR),
    "another precedence": (
        {"a.py": FEE.replace("days * loan", "(1 + days) * loan")},
        {"b.py": FEE.replace("days * loan", "1 + days * loan")},
        SIMILAR,
    ),
    "operands swapped at first use": (
        {"a.py": ORDER},
        {"b.py": ORDER.replace("first.year - second", "second.year - first")},
        SIMILAR,
    ),
    "another query": ({"a.py": QUERY}, {"b.py": QUERY.replace("loans WHERE due <", "holds WHERE placed >")}, []),
    "one statement more": (ONE, {"b.py": FINE.replace("    return", "    audit(sum_due)\n    return")}, SIMILAR),
    "unrelated function": (ONE, {"b.py": SHELVE}, []),
    "existing near copy edited": (
        {"a.py": FEE, "b.py": FEE.replace("min(", "max(")},
        {"b.py": FEE.replace("min(", "pow(")},
        [],
    ),
    "tiny rule in a third file": (
        {"a.py": HAS.format("lxml"), "b.py": HAS.format("yaml")},
        {"c.py": HAS.format("toml")},
        SIMILAR,
    ),
    "tiny rule in a second file": ({"a.py": HAS.format("lxml") + HAS.format("yaml")}, {"c.py": HAS.format("toml")}, []),
    "one copy edited": (PAIR, {"a.py": FEE.replace(" > ", " >= ")}, DRIFT),
    "literal of one copy edited": (PAIR, {"a.py": FEE.replace("25", "30")}, DRIFT),
    "two of three edited": (PAIR | {"c.py": FEE}, both(lambda source: source.replace(" > ", " >= ")), DRIFT * 2),
    "literal that differed already": (
        {"a.py": FEE, "b.py": FINE.replace("25", "9")},
        {"a.py": FEE.replace("25", "30")},
        [],
    ),
    "locals of one copy renamed": (PAIR, {"a.py": renamed(FEE, owed="due")}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdict, name):
    before, after, expected = CASES[name]
    assert verdict(before, after) == expected


def test_finding_points_at_the_new_copy_and_relates_the_old_ones(judge):
    (found,) = judge({"y.py": FEE, "z.py": FEE}, {"a.py": "import os\n\n\n@cached\n" + FINE})
    assert (found.path, found.line, found.message) == ("a.py", 5, "fine repeats late_fee (3 copies, was 2)")
    assert found.related == (("y.py", 1, "late_fee", 7), ("z.py", 1, "late_fee", 7))


def test_copy_above_its_original_in_one_file_is_the_new_one(judge):
    (found,) = judge(ONE, {"a.py": FINE + "\n\n" + FEE})
    assert (found.line, found.related[0].line) == (1, 10)


def test_id_survives_a_line_shift(repo):
    repo.commit(ONE)
    repo.stage({"b.py": FINE})
    (first,) = repo.findings()
    repo.stage({"b.py": "\n\nX = 1\n" + FINE})
    (second,) = repo.findings()
    assert (first["id"], first["line"] + 3) == (second["id"], second["line"])


@pytest.mark.parametrize(
    ("suffix", "line", "expected"),
    [
        ("cs", "_X = X ?? throw new ArgumentNullException(nameof(X));", []),
        ("cs", "if (X == null) throw new ArgumentNullException(nameof(X)); _X = X;", []),
        ("cs", "ArgumentNullException.ThrowIfNull(X); _X = X;", []),
        ("java", "this.X = Objects.requireNonNull(X);", []),
        ("cpp", "X_ = std::move(X);", []),
        ("cs", "_X = Registry.Open(X);", BLOCK),
    ],
)
def test_constructor_that_guards_or_moves_what_it_forwards(verdict, suffix, line, expected):
    names = ("repo", "log", "mail", "clock", "bus", "cache")
    parameters, body = ", ".join(f"T {name}" for name in names), "\n".join(line.replace("X", name) for name in names)
    first, second = (
        {f"{name}.{suffix}": f"class {name} {{ {name}({parameters}) {{\n{body}\n}} }};\n"} for name in "AB"
    )
    assert [one for one in verdict(first, second) if one.startswith("block")] == expected
