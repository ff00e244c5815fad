"""Questions, house patterns and private helpers."""

import pytest

from scratch import CONFIG
from sources import FEE, FEE_IN_OTHER_WORDS, REMIND, SHELF_LIST, SHELVE, STEPS, renamed

CARD_KEY = """\
def card_key(address, desk):
    parts = address.strip().split('@')
    host = parts[1].casefold()
    return '/'.join([host, parts[0].replace('.', '-'), str(desk)])
"""
INLINED = """\
    bits = post.address.strip().split('@')
    domain = bits[1].casefold()
    key = '/'.join([domain, bits[0].replace('.', '-'), str(branch.desk)])
"""
LIBRARY = {"fees.py": FEE, "shelves.py": SHELVE}


def test_a_question_names_the_twin_and_comes_only_when_wanted(heard):
    (asked,) = heard(LIBRARY, {"b.py": FEE_IN_OTHER_WORDS})
    assert (asked.level, asked.message) == ("ask", "charge may do the job of late_fee")
    assert asked.related == (("fees.py", 1, "late_fee", 7),)
    assert 0 < asked.likelihood < 0.5
    assert heard(LIBRARY, {"b.py": FEE_IN_OTHER_WORDS}, questions=False) == []


def test_raising_the_rule_turns_no_question_into_a_finding(levels):
    assert levels(LIBRARY | {CONFIG: "rules: {same-job: block}\n"}, {"b.py": FEE_IN_OTHER_WORDS}) == ["ask same-job"]


def test_nobody_is_asked_about_a_new_job_or_a_moved_function(levels):
    assert levels(LIBRARY, {"b.py": REMIND}) == []
    assert levels(LIBRARY | {"b.py": FEE_IN_OTHER_WORDS}, {"b.py": None, "c.py": FEE_IN_OTHER_WORDS}) == []


def test_a_helper_that_is_spelled_out_in_an_old_function(heard):
    pasted = REMIND.replace("    tray.seal()\n", INLINED + "    tray.seal(key)\n")
    (found,) = heard({"keys.py": CARD_KEY, "b.py": REMIND}, {"b.py": pasted})
    assert (found.line, found.end_line, found.related[0]) == (8, 10, ("keys.py", 1, "card_key", 4))


def test_a_helper_that_is_spelled_out_on_an_expression(heard):
    helper = "def slug(text):\n    bare = re.sub(PLAIN, '-', text.lower())\n    return bare.strip('-')[:60]\n"
    inlined = "    bare = re.sub(PLAIN, '-', post.title.lower())\n    tray.seal(bare.strip('-')[:60])\n"
    (found,) = heard({"slugs.py": helper}, {"b.py": REMIND.replace("    tray.seal()\n", inlined)})
    assert (found.level, found.related[0]) == ("ask", ("slugs.py", 1, "slug", 3))


@pytest.mark.parametrize(("steps", "expected"), [(7, [("block", 8, 14)]), (4, [("ask", 8, 11)]), (2, [])])
def test_plain_lines_in_an_old_function_count_by_their_number(heard, steps, expected):
    lines = "".join(f"    branch.route_{number}(branch.desk, branch.slot_{number}())\n" for number in range(steps))
    before = {"a.py": SHELF_LIST.replace(STEPS, STEPS + lines), "b.py": REMIND}
    found = heard(before, {"b.py": REMIND.replace("    tray.seal()\n", lines + "    tray.seal()\n")})
    assert [(one.level, one.line, one.end_line) for one in found] == expected


HAS_EXPIRED = (
    "def {}(card):\n    if card.until is None:\n        return False\n    return card.until <= clock.today()\n"
)


@pytest.mark.parametrize(("name", "expected"), [("has_expired", "warn same-job"), ("is_void", "ask same-job")])
def test_a_small_helper_warns_under_the_same_name(levels, name, expected):
    assert levels({"a.py": HAS_EXPIRED.format("has_expired")}, {"b.py": HAS_EXPIRED.format(name)}) == [expected]


def command(number):
    own = "".join(f"    page.step_{number}_{line}(waiting, journal.part_{line}_{number})\n" for line in range(12))
    return {f"cmd{number}.py": renamed(SHELF_LIST, shelf_list=f"cmd{number}").replace(STEPS, STEPS + own)}


@pytest.mark.parametrize(("siblings", "level"), [(1, "block"), (3, "warn")])
def test_one_more_command_on_a_shared_scaffold_does_not_block(levels, siblings, level):
    before = {path: text for number in range(siblings) for path, text in command(number).items()}
    assert levels(before, command(9)) == [f"{level} fragment"]


BODY = "return join(trim(a.host), lower(a.name), pad(a.desk, 4), a.floor, a.wing, a.room, a.seat, a.row);"
METHODS = [
    ("py", "class T:\n    def _key(self, a):\n        a.check()\n        BODY\n", "_key", "key"),
    ("ts", "class T { private key(a) { a.check(); BODY } }\n", "private", "protected"),
    ("js", "class T { #key(a) { a.check(); BODY } }\n", "#key", "key"),
    ("java", "class T { private String key(A a) { a.check(); BODY } }\n", "private", "public"),
    ("cs", "class T { string Key(A a) { a.check(); BODY } }\n", "string", "public string"),
    ("go", "package p\n\nfunc (t T) key(a A) string { a.check(); BODY }\n", "key", "Key"),
    ("rs", "impl T { fn key(a: A) -> String { a.check(); BODY } }\n", "impl", "impl Keyed for"),
    ("rb", "class T\n  private\n\n  def key(a)\n    a.check\n    BODY\n  end\nend\n", "private", "public"),
]


@pytest.mark.parametrize(("suffix", "source", "private", "public"), METHODS)
def test_a_private_helper_is_no_override(levels, suffix, source, private, public):
    def verdict(text):
        first, second = (renamed(text.replace("BODY", BODY), T=name) for name in ("Loan", "Hold"))
        return levels({f"a.{suffix}": first}, {f"b.{suffix}": second})

    assert verdict(source) == ["block duplicate"]
    assert verdict(source.replace(private, public)) == []


def test_a_function_without_words_does_not_have_every_file_parsed(heard, snapshot_of):
    mix = "def mix(a, b):\n    a = (a << 13) ^ (b >> 7)\n    b = (b << 17) ^ (a >> 5)\n    return (a + b) * 40503 & 65535 | a - b\n"
    mix = mix.replace("    return", "    a = a * 31 + b % 251 - (b >> 3)\n    return")
    others = {f"m{number}.py": f"def plain{number}(a):\n    return a + {number}\n" for number in range(100)}
    (found,) = heard(others | {"z.py": mix}, {"a.py": renamed(mix, mix="stir", a="x", b="y")})
    assert (found.rule, found.related[0].path) == ("duplicate", "z.py")
    snapshot = snapshot_of(others)
    stored = [snapshot._blob_name(path) for path in others]
    assert len(snapshot.store.cache.drafts(stored)) < 50


def test_a_second_closure_with_the_body_of_the_first_is_new(levels):
    closure = """\
    def {}():
        query = parse_query(page.address.split("?")[1])
        query.put("view", "history")
        page.go(query.text())
"""
    before = f"def screen(page):\n{closure.format('show_history')}{STEPS}"
    assert levels({"a.py": before}, {"a.py": before + closure.format("back_to_history")}) == ["ask same-job"]
