"""The kind of a mend, and what it shows as different."""

import textwrap

import pytest

from sources import FEE, FINE

SLUG = """\
function slug(title: string, taken: Set<string>): string {
  const base = title.trim().replace(/[^a-z]+/g, '-');
  return taken.has(base) ? `${base}-2` : base;
}
"""
CAPPED = FEE.replace("25", "CAP")
GO = "package {}\n\nfunc {}(days int) int {{\n\tlate := days - 3\n\treturn min(late*{}, 25)\n}}\n"
CSHARP = "class {} {{\n  {} int Fee(int days) {{\n    return Math.Min(days * {}, 25);\n  }}\n}}\n"


def method(holder, name="fee", decorator=""):
    own = "" if decorator else "self, "
    return f"class {holder}:\n" + textwrap.indent(decorator + FEE.replace("late_fee(", f"{name}({own}"), "    ")


@pytest.fixture
def mend(finding_in):
    def kind_and_differences(*arguments):
        found = finding_in(*arguments)[1].mend
        return found.kind, *map(tuple, found.differences)

    return kind_and_differences


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (FEE, FINE.replace("fine", "late_fee"), ("call",)),
        (FEE, FEE.replace("today):", 'today):\n    """In cents."""'), ("call",)),
        (FEE, FEE.replace("today)", "today: date)"), ("call",)),
        (FEE, FEE.replace("25", "30"), ("parameterise", ("30", "25"))),
        (
            FEE,
            FEE.replace("> 3", "< 3"),
            ("extract", ("if days < 3 and not loan.waived:", "if days > 3 and not loan.waived:")),
        ),
        (FEE, FEE.replace("25", "25, key"), ("parameterise", ("return min(owed, 25, key)", "return min(owed, 25)"))),
        ("@route\n" + FEE, "@route\n" + FEE, ("extract",)),
        (FEE.replace("25", r"'a\n'"), FEE.replace("25", r"'b\n'"), ("parameterise", (r"'b\n'", r"'a\n'"))),
        (FEE + "N = 1" + " + 1" * 3000, FEE, ("call",)),
        (FEE, FEE.replace("25", "law.cap"), ("parameterise", ("law.cap", "25"))),
        (FEE, FEE.replace("min(", "max("), ("parameterise", ("max", "min"))),
        (
            FEE,
            FEE.replace("(loans, today)", "(today, loans)"),
            ("parameterise", ("def late_fee(today, loans):", "def late_fee(loans, today):")),
        ),
        (
            FEE.replace("today)", "today=1)"),
            FEE.replace("today)", "today=2)"),
            ("parameterise", ("def late_fee(loans, today=2):", "def late_fee(loans, today=1):")),
        ),
        (
            FEE,
            "@cache\n" + FEE,
            ("parameterise", ("@cache def late_fee(loans, today):", "def late_fee(loans, today):")),
        ),
        (FEE.replace("today)", "today={})"), FEE.replace("today)", "today={})"), ("extract",)),
        (FEE, FEE.replace("    return", "    del loans[:]\n    return"), ("extract", ("del loans[:]", ""))),
        ("CAP = 25\n" + CAPPED, "CAP = 25\n" + CAPPED, ("call",)),
        ("CAP = 25\n" + CAPPED, "from old import CAP\n" + CAPPED, ("call",)),
        ("CAP = 25\n" + CAPPED, "CAP = 30\n" + CAPPED, ("parameterise", ("CAP = 30", "CAP = 25"))),
        ("CAP = []\n" + CAPPED, "CAP = []\n" + CAPPED, ("parameterise", ("CAP of new.py", "CAP of old.py"))),
        (
            "N = 1\nCAP = N\n" + CAPPED,
            "N = 2\nCAP = N\n" + CAPPED,
            ("parameterise", ("CAP of new.py", "CAP of old.py")),
        ),
        (
            "CAP = 25\n" + CAPPED,
            "CAP = 25\ndef lift():\n    global CAP\n    CAP = 99\n" + CAPPED,
            ("parameterise", ("CAP of new.py", "CAP of old.py")),
        ),
        ("from a import CAP\n" + CAPPED, "from a import CAP\n" + CAPPED, ("call",)),
        (
            "from a import CAP\n" + CAPPED,
            "from b import CAP\n" + CAPPED,
            ("parameterise", ("CAP from b", "CAP from a")),
        ),
        (
            "from a import *\n" + CAPPED,
            "from b import *\n" + CAPPED,
            ("parameterise", ("CAP of new.py", "CAP of old.py")),
        ),
        (FEE, "from desk import loan\n" + FEE, ("call",)),
        (
            "day = 1\n" + FEE.replace("25", "[day for day in loans] or day"),
            "day = 2\n" + FEE.replace("25", "[day for day in loans] or day"),
            ("parameterise", ("day = 2", "day = 1")),
        ),
        (FEE, "from numpy import min\n" + FEE, ("parameterise", ("min of new.py", "min of old.py"))),
        (FEE + "def min(a, b):\n    return a\n", FEE + "def min(x, y):\n    return x\n", ("call",)),
        (
            FEE.replace("25", "__name__"),
            FEE.replace("25", "__name__"),
            ("parameterise", ("__name__ of new.py", "__name__ of old.py")),
        ),
        (
            "today = 1\n" + FEE.replace("today)", "today=today)"),
            "today = 2\n" + FEE.replace("today)", "today=today)"),
            ("parameterise", ("today = 2", "today = 1")),
        ),
        (FEE.replace("25", "'x'"), FEE.replace("25", '"x"'), ("call",)),
        (FEE.replace("25", "'x'"), FEE.replace("25", "b'x'"), ("parameterise", ("b'x'", "'x'"))),
    ],
)
def test_python(mend, old, new, expected):
    assert mend({"old.py": old, "new.py": new}, "new.py:late_fee", "old.py:late_fee") == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("export " + SLUG, SLUG.replace("base", "stem"), ("call",)),
        (
            "export " + SLUG,
            SLUG.replace("function slug", "const slug = ").replace("string {", "string => {"),
            ("call",),
        ),
        (SLUG + "export { slug };\n", SLUG, ("call",)),
        (SLUG, SLUG, ("export",)),
        ("export " + SLUG, SLUG.replace("/g", "/i"), ("parameterise", ("i", "g"))),
        (
            "export " + SLUG,
            SLUG.replace("Set<string>", "Names"),
            (
                "parameterise",
                ("function slug(title: string, taken: Names): string", SLUG.partition(" {")[0]),
            ),
        ),
        (
            "export " + SLUG,
            "async " + SLUG,
            ("parameterise", ("async " + SLUG.partition(" {")[0], SLUG.partition(" {")[0])),
        ),
    ],
)
def test_typescript(mend, old, new, expected):
    assert mend({"old.ts": old, "new.ts": new}, "new.ts:slug", "old.ts:slug") == expected


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("py", 'def f(NAME):\n    return f"{NAME=}"\n'),
        ("py", 'def f(n):\n    return f"{n:WIDTHd}"\n'),
        ("js", "export function f(NAME) {\n  return { NAME };\n}\n"),
        ("js", "export function f({ NAME }) {\n  return NAME;\n}\n"),
    ],
)
def test_what_looks_like_a_renamed_local_or_layout_can_be_behaviour(mend, suffix, source):
    old, new = (source.replace("NAME", name).replace("WIDTH", width) for name, width in ("a1", "b2"))
    assert mend({f"a.{suffix}": old, f"b.{suffix}": old}, f"b.{suffix}:f", f"a.{suffix}:f") == ("call",)
    kind, (here, there), *_ = mend({f"a.{suffix}": old, f"b.{suffix}": new}, f"b.{suffix}:f", f"a.{suffix}:f")
    assert (kind, here == there) == ("parameterise", False)


@pytest.mark.parametrize(
    ("files", "copy", "twin", "kind"),
    [
        ({"a.py": method("A"), "b.py": method("B")}, "b.py:B.fee", "a.py:A.fee", "extract"),
        ({"a.py": method("A") + method("A", "fine").partition("\n")[2]}, "a.py:A.fine", "a.py:A.fee", "call"),
        (
            {name + ".py": method(name, decorator="@staticmethod\n") for name in "AB"},
            "B.py:B.fee",
            "A.py:A.fee",
            "call",
        ),
        ({"a.py": FEE.replace("late_fee", "_fee"), "b.py": FEE}, "b.py:late_fee", "a.py:_fee", "export"),
        ({"a.py": FEE.replace("late_fee", "_fee") + FEE}, "a.py:late_fee", "a.py:_fee", "call"),
        (
            {"a/x.go": GO.format("a", "fee", 2), "a/y.go": GO.format("a", "fine", 2)},
            "a/y.go:fine",
            "a/x.go:fee",
            "call",
        ),
        (
            {"a/x.go": GO.format("a", "fee", 2), "b/y.go": GO.format("b", "fee", 2)},
            "b/y.go:fee",
            "a/x.go:fee",
            "export",
        ),
        ({"a/x.go": GO.format("a", "Fee", 2), "b/y.go": GO.format("b", "fee", 2)}, "b/y.go:fee", "a/x.go:Fee", "call"),
        (
            {"a/x.go": GO.format("a", "Fee", "rate"), "b/y.go": GO.format("b", "fee", "rate")},
            "b/y.go:fee",
            "a/x.go:Fee",
            "parameterise",
        ),
        (
            {f"{name}.cs": CSHARP.format(name, "private static", 2) for name in "AB"},
            "B.cs:B.Fee",
            "A.cs:A.Fee",
            "export",
        ),
        ({f"{name}.cs": CSHARP.format(name, "public static", 2) for name in "AB"}, "B.cs:B.Fee", "A.cs:A.Fee", "call"),
        ({f"{name}.cs": CSHARP.format(name, "public", 2) for name in "AB"}, "B.cs:B.Fee", "A.cs:A.Fee", "extract"),
        (
            {
                f"{name}.cs": CSHARP.format(name, f"const int Rate = {rate}; public static", "Rate")
                for name, rate in ("A1", "B2")
            },
            "B.cs:B.Fee",
            "A.cs:A.Fee",
            "parameterise",
        ),
    ],
)
def test_who_can_call_it(mend, files, copy, twin, kind):
    assert mend(files, copy, twin)[0] == kind


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("py", 'def f(level="WORD"):\n    return level\n'),
        ("py", "def f(level=Level.WORD):\n    return level\n"),
        ("ts", 'export function f(level = "WORD") {\n  return level;\n}\n'),
    ],
)
def test_a_default_that_is_spelled_like_a_keyword(mend, suffix, source):
    files = {f"a.{suffix}": source.replace("WORD", "public"), f"b.{suffix}": source.replace("WORD", "private")}
    assert mend(files, f"b.{suffix}:f", f"a.{suffix}:f")[0] == "parameterise"


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("new URL(name, import.meta.url)", "parameterise"),
        ("require.resolve('./worker')", "parameterise"),
        ("import(`./locales/${name}.js`)", "parameterise"),
        ("import.meta.env[name]", "call"),
        ("import('chalk')", "call"),
    ],
)
def test_what_is_looked_up_from_the_file(mend, value, kind):
    source = f"export function f(name) {{\n  return {value};\n}}\n"
    assert mend({"a.js": source, "web/b.js": source}, "web/b.js:f", "a.js:f")[0] == kind


@pytest.mark.parametrize(("use", "kind"), [("desk.CAP = 9", "parameterise"), ("print(desk.CAP == 9)", "call")])
def test_a_constant_that_another_file_sets(mend, use, kind):
    files = dict.fromkeys(["fees.py", "desk.py"], "CAP = 25\n" + CAPPED) | {"main.py": f"import desk\n{use}\n"}
    assert mend(files, "desk.py:late_fee", "fees.py:late_fee")[0] == kind


@pytest.mark.parametrize("step", ["seat = seat + 1", "seat += 1"])
@pytest.mark.parametrize(("rest", "kind"), [("name", "call"), ("name, seat", "extract")])
def test_a_call_would_not_pass_back_the_new_value_of_a_parameter(mend, step, rest, kind):
    helper = f"def key(host, seat):\n    {step}\n    return host + str(seat)\n"
    refund = f"def refund(host, seat):\n    cancel()\n    {step}\n    name = host + str(seat)\n    pay({rest})\n"
    assert mend({"a.py": helper, "b.py": refund}, "b.py:refund:3-4", "a.py:key")[0] == kind


@pytest.mark.parametrize(("seen", "kind"), [("['a']", "call"), ("[] as string[]", "parameterise")])
def test_a_constant_with_a_part_that_can_change(mend, seen, kind):
    source = f"const ALL = {{ seen: {seen} }} as const;\nexport " + SLUG.replace("taken.has", "ALL.seen.includes")
    assert mend({"a.ts": source, "b.ts": source}, "b.ts:slug", "a.ts:slug")[0] == kind


def test_a_twin_that_can_be_called_comes_before_a_closer_private_one(finding_in):
    files = {"a.ts": SLUG, "b.ts": "export " + SLUG, "c.ts": SLUG}
    found = finding_in(files, "c.ts:slug", "a.ts:slug", "b.ts:slug")[1].mend
    assert (found.kind, found.home, found.import_line) == ("call", "b.ts", 'import { slug } from "./b"')


@pytest.mark.parametrize(
    ("new", "name", "expected"),
    [
        (FEE, "late_fee", "from old import late_fee"),
        ("late_fee = 5\n" + FINE, "fine", "from old import late_fee as late_fee2"),
        ("from law import late_fee, late_fee2\n" + FINE, "fine", "from old import late_fee as late_fee3"),
        ("from old import late_fee\n" + FINE, "fine", ""),
    ],
)
def test_a_python_import_takes_no_name_that_is_in_use(finding_in, new, name, expected):
    found = finding_in({"old.py": FEE, "new.py": new}, f"new.py:{name}", "old.py:late_fee")[1].mend
    assert (found.kind, found.import_line) == ("call", expected)


@pytest.mark.parametrize(
    ("export", "above", "expected"),
    [
        ("export ", "const slug = 1;", 'import { slug as slug2 } from "./old"'),
        ("export default ", "const slug = 1;", 'import slug2 from "./old"'),
        ("export ", "import { slug } from './old';", ""),
    ],
)
def test_a_typescript_import_takes_no_name_that_is_in_use(finding_in, export, above, expected):
    files = {"old.ts": export + SLUG, "new.ts": f"{above}\n{SLUG.replace('slug', 'key')}"}
    found = finding_in(files, "new.ts:key", "old.ts:slug")[1].mend
    assert (found.kind, found.import_line) == ("call", expected)


def test_no_copy_is_the_original_where_three_files_keep_their_own(finding_in):
    files = dict.fromkeys(["a.ts", "b.ts", "c.ts", "new.ts"], SLUG) | {"utils.ts": ""}
    two, three = (finding_in(files, "new.ts:slug", *(f"{name}.ts:slug" for name in names)) for names in ("ab", "abc"))
    assert (two[1].mend[:2], three[1].mend[:2]) == (("export", "a.ts"), ("extract", "utils.ts"))


KEY = """\
def key(address, seat):
    parts = address.split('@')
    host = parts[1].lower()
    return host + str(seat)
"""


@pytest.mark.parametrize(
    ("seat", "rest", "kind"),
    [
        ("booking.seat", "name", "call"),
        ("7", "name", "call"),
        ("next(seats)", "name", "extract"),
        ("booking.seat", "name, bits", "extract"),
    ],
)
def test_a_function_written_out_inside_another(mend, seat, rest, kind):
    refund = (
        "def refund(booking, bank):\n    booking.cancel()\n    bits = booking.email.split('@')\n"
        f"    domain = bits[1].lower()\n    name = domain + str({seat})\n    bank.pay({rest})\n"
    )
    assert mend({"a.py": KEY, "b.py": refund}, "b.py:refund:3-5", "a.py:key")[0] == kind


def test_parts_of_two_functions(mend):
    files = {"a.py": FEE, "b.py": FINE.replace("> 3", "> 7")}
    assert mend(files, "b.py:fine:3-6", "a.py:late_fee:3-6") == ("extract", ("7", "3"))
