import pytest

from scratch import CONFIG
from sources import FEE, FINE, REMIND, SHELF_LIST, SHELVE, STEPS, renamed

NEAR, SIMILAR, ASK, DUPLICATE = ["block near-copy"], ["warn similar"], ["ask same-job"], ["block duplicate"]
ONE, LONG = {"a.py": FEE}, {"a.py": SHELF_LIST}
EDITED = renamed(SHELF_LIST, shelf_list="pick_list").replace("paged(waiting, page.size)", "waiting[: page.size]")
PADDING = [
    "pass",
    "...",
    "log.debug('at %s', today)",
    "self.logger.info('fees', extra={'n': len(items)})",
    "print(f'{today}')",
    "assert True",
    "unused = None",
    "count = len(items)",
    "metrics.incr('fees')",
    "_ = today",
    "today = today",
    "if False:\n        pass",
    "if VERBOSE:\n        print(today)",
]
GO = """\
package fees

func Late(loans []Loan, today Day) int {
	owed := 0
	for _, loan := range loans {
		days := today.Sub(loan.Due)
		if days > 3 && !loan.Waived {
			owed += days * loan.Book.DailyRate
		}
	}
	return min(owed, 25)
}
"""
TS = """\
export function late(loans, today) {
  let owed = 0;
  for (const loan of loans) {
    const days = today.since(loan.due);
    if (days > 3 && !loan.waived) owed += days * loan.book.dailyRate;
  }
  return Math.min(owed, 25);
}
"""
ISBN = """\
def isbn_check_digit(isbn):
    digits = [int(mark) for mark in isbn.replace("-", "")[:12]]
    weighted = sum(itertools.starmap(operator.mul, zip(digits, itertools.cycle((1, 3)))))
    return (10 - weighted % 10) % 10
"""
ISBN_AGAIN = """\
def isbn_check_digit(isbn):
    weighted = 0
    for mark, factor in zip(isbn.replace("-", "")[:12], itertools.cycle([1, 3])):
        weighted += int(mark) * factor
    return -weighted % 10
"""
COVER = """\
def cover_bytes(url):
    with urllib.request.urlopen(url, timeout=5) as reply:
        image = Image.open(io.BytesIO(reply.read()))
    image.thumbnail((200, 300))
    return image.tobytes()
"""
PICTURE = """\
def small_picture(url):
    reply = urllib.request.urlopen(url)
    raw = io.BytesIO(reply.read())
    image = Image.open(raw)
    if image.width > 200:
        image.thumbnail(SIZE)
    return image.tobytes()
"""
TAG = "def {0}_tag(book, tag):\n    tags = store.tags_of(book.id)\n    tags.{0}(tag.strip().lower())\n    store.save_tags(book.id, tags)\n"
NUMBER = "def {0}(text):\n    digits = text.strip().lstrip('#')\n    return int(digits or 0)\n"
DUMP = "def {0}_text({0}):\n    import json\n    return json.dumps({0}, indent=2, sort_keys=True)\n"
ARCHIVE = """\
def archive_loan(desk, number):
    loan = desk.loans.load(number)
    if loan is None or loan.locked:
        raise LookupError(number)
    desk.archive(loan.id)
    desk.history.append(loan.member)
    return describe(desk.loans.load(number))
"""
LAZY_LOGGERS = {
    "ts": "function getLog() {\n  if (!cached) cached = loggers.create('NAME').child(true);\n  return cached;\n}\n",
    "js": "function getLog() {\n  cached ??= loggers.create('NAME').child(true);\n  return quiet ? silent : cached;\n}\n",
    "py": "def get_log():\n    global cached\n    if not cached:\n        cached = loggers.create('NAME').child(True)\n    return cached\n",
}
THIN = "def {0}_header(title, style):\n    return {1}.Header(title.strip(), css=merge_classes(BASE, style), role=HEADING)\n"
LIBRARY = {"isbn.py": ISBN, "cover.py": COVER, "tags.py": TAG.format("add"), "fees.py": FEE, "post.py": REMIND}
MONOREPO = {
    "books/pyproject.toml": '[project]\nname = "books"\n',
    "books/isbn.py": ISBN,
    "web/pyproject.toml": '[project]\nname = "web"\ndependencies = ["books-online"]\n',
}
WRAPPER = """\
def {0}(self, member, text):
    address = self.base + "/members/%s/{0}" % member.id
    body = dict(text=text, by=self.user.name)
    reply = self.session.request("{1}", address, json=body)
    reply.raise_for_status()
    return reply.json()
"""
OVERRIDE = "class {0}:\n    def describe(self):\n        parts = [self.title.strip(), self.author.surname.upper(), str(self.year)]\n        return ', '.join(part for part in parts if part)\n"
FIELDS = "isbn title author year shelf copies language binding pages".split()
FORWARDS = f"class {{0}}(Item):\n    def __init__(self, {', '.join(FIELDS)}):\n" + "".join(
    f"        self.{name} = {name}\n" for name in FIELDS
)
OVERLOAD = "  long sum({0}[] rows) {{\n    long all = 0;\n    for (var row : rows) {{\n      if (row > 0) {{ all += Math.abs(row) * rate; }}\n      count++;\n    }}\n    return Math.min(all, limit);\n  }}\n"


QUERY = """\
def overdue(self, limit):
    sql = f"SELECT * FROM {{self.TABLE}} {0} LIMIT ?"
    with self.db.connection() as link:
        cursor = link.execute(sql, (limit,))
        columns = [about[0] for about in cursor.description]
        return [Loan.of(dict(zip(columns, row))) for row in cursor.fetchall()]
"""


def options(name, words):
    rows = (
        f'    parser.add_argument("--{word}", type=str, default=None, help="the {word}")\n' for word in words.split()
    )
    return f"def {name}(commands):\n    parser = commands.add_parser(TITLE)\n{''.join(rows)}    return parser\n"


def ladder(name, words):
    return f"def {name}(code):\n" + "".join(
        f"    if code == {len(word) + n}:\n        return '{word}'\n" for n, word in enumerate(words.split())
    )


CASES = {
    **{
        f"padded with {line}": (ONE, {"b.py": FINE.replace("    for ", f"    {line}\n    for ")}, NEAR)
        for line in PADDING
    },
    "padded everywhere": (
        ONE,
        {
            "b.py": FINE.replace("\n    ", "\n    print(1)\n    ", 2).replace(
                "    return", "    pass\n" * 9 + "    return"
            )
        },
        NEAR,
    ),
    "the original has the padding": (
        {"a.py": FEE.replace("    for ", "    log.info(today)\n    for ")},
        {"b.py": FINE},
        NEAR,
    ),
    "padded in Go": (
        {"a.go": GO},
        {"b.go": GO.replace("Late", "Fine").replace("\treturn", "\tfmt.Println(owed)\n\t_ = owed\n\treturn")},
        NEAR,
    ),
    "padded in TypeScript": (
        {"a.ts": TS},
        {"b.ts": TS.replace("late", "fine").replace("  return", "  console.log(owed);\n  void 0;\n  return")},
        NEAR,
    ),
    "a few edits": (LONG, {"b.py": EDITED}, NEAR),
    "two that arrive together": ({"c.py": "X = 1\n"}, LONG | {"b.py": EDITED}, NEAR),
    "two small ones that arrive together": ({"c.py": "X = 1\n"}, ONE | {"b.py": FINE.replace("min(", "max(")}, SIMILAR),
    "completed in a second commit": (
        LONG | {"b.py": EDITED.replace(STEPS, "".join(STEPS.splitlines(keepends=True)[:6]))},
        {"b.py": EDITED},
        NEAR,
    ),
    "duplicate lowered": (LONG | {CONFIG: "rules: {duplicate: warn}\n"}, {"b.py": EDITED}, ["warn near-copy"]),
    "parallel by design": (
        LONG | {CONFIG: "duplicates: {parallel: [{paths: ['*.py'], reason: x}]}\n"},
        {"b.py": EDITED},
        [],
    ),
    "old near copy edited": (LONG | {"b.py": EDITED}, {"b.py": EDITED.replace("lower", "upper")}, []),
    "old near copy moved": (LONG | {"b.py": EDITED}, {"b.py": None, "c/d.py": renamed(EDITED, pick_list="picks")}, []),
    "same name, other words": (LIBRARY, {"b.py": ISBN_AGAIN}, ASK),
    "other name, same rare callees": (LIBRARY, {"b.py": PICTURE}, ASK),
    "small copy under the floor": ({"a.py": NUMBER.format("number")}, {"b.py": NUMBER.format("as_int")}, ASK),
    "one expression and its import": ({"a.py": DUMP.format("spec")}, {"b.py": DUMP.format("page")}, []),
    "small siblings side by side": ({"a.py": ARCHIVE}, {"a.py": ARCHIVE + ARCHIVE.replace("archive", "demote")}, []),
    "and in two files": ({"a.py": ARCHIVE}, {"b.py": ARCHIVE.replace("archive", "demote")}, SIMILAR),
    "a variant of the name": (
        LIBRARY,
        {"b.py": renamed(ISBN_AGAIN, isbn_check_digit="long_isbn_check_digit")},
        ASK,
    ),
    "its form for many": (LIBRARY, {"b.py": renamed(ISBN_AGAIN, isbn_check_digit="isbn_check_digit_list")}, []),
    **{
        f"a lazy logger in a third {suffix} file": (
            {f"{name}.{suffix}": text.replace("NAME", name) for name in "ab"},
            {f"c.{suffix}": text.replace("NAME", "c")},
            [],
        )
        for suffix, text in LAZY_LOGGERS.items()
    },
    "in a package that is shipped apart": (MONOREPO, {"web/b.py": ISBN_AGAIN}, []),
    "in a package that depends on it": (
        MONOREPO | {"web/pyproject.toml": '[project]\nname = "web"\ndependencies = ["books>=1"]\n'},
        {"web/b.py": ISBN_AGAIN},
        ASK,
    ),
    "in a package that spells its name otherwise": (
        MONOREPO
        | {
            "books/pyproject.toml": '[[tool.uv.index]]\nname = "corp"\n[project]\nname = "Books_Online"\n',
        },
        {"web/b.py": ISBN_AGAIN},
        ASK,
    ),
    "beside settings that declare no package": (
        MONOREPO | {"web/pyproject.toml": "[tool.ruff]\n"},
        {"web/b.py": ISBN_AGAIN},
        ASK,
    ),
    "the very same in a package that is shipped apart": (
        MONOREPO | {"books/a.py": NUMBER.format("number")},
        {"web/b.py": NUMBER.format("as_int")},
        ASK,
    ),
    "in a translation": ({"locales/en.py": ISBN}, {"locales/pt_BR.py": ISBN_AGAIN}, []),
    "beside the translations": ({"locales/format.py": ISBN}, {"locales/load.py": ISBN_AGAIN}, ASK),
    "in integration tests": (ONE, {"deploy/integration-tests/b.py": FINE}, []),
    "a mock of it": (LIBRARY, {"mocks/books.py": ISBN_AGAIN}, []),
    "a thin wrapper of another primitive": (
        {"a.py": THIN.format("dialog", "Dialog")},
        {"b.py": THIN.format("alert_dialog", "Alert")},
        [],
    ),
    "a sibling": (LIBRARY, {"b.py": TAG.format("discard")}, []),
    "a caller": (
        LIBRARY,
        {
            "b.py": ISBN_AGAIN.replace("def isbn_check_digit", "def isbn_check").replace(
                "-weighted", "isbn_check_digit(weighted)"
            )
        },
        [],
    ),
    "same name, other job": (LIBRARY, {"b.py": renamed(SHELVE, shelve="isbn_check_digit")}, []),
    "wrappers round other addresses": (
        {"a.py": WRAPPER.format("notes", "POST")},
        {"b.py": WRAPPER.format("fines", "PUT")},
        [],
    ),
    "wrappers round one address": (
        {"a.py": WRAPPER.format("notes", "POST")},
        {"b.py": WRAPPER.format("notes", "POST")},
        DUPLICATE,
    ),
    "tables with other values": (
        {"a.py": ladder("day", "mon tue wed thu fri")},
        {"b.py": ladder("wind", "calm breeze gale storm hurricane")},
        [],
    ),
    "one table twice": (
        {"a.py": ladder("day", "mon tue wed thu fri sat")},
        {"b.py": ladder("name", "mon tue wed thu fri sat")},
        DUPLICATE,
    ),
    "options of two commands": (
        {"a.py": options("lend", "card book days")},
        {"b.py": options("fine", "member sum cause")},
        [],
    ),
    "the same options twice": (
        {"a.py": options("lend", "card book days")},
        {"b.py": options("renew", "card book days")},
        DUPLICATE,
    ),
    "two queries": (
        {"a.py": QUERY.format("WHERE due < now()")},
        {"b.py": QUERY.format("ORDER BY title").replace("overdue", "titles")},
        [],
    ),
    "small overrides": ({"a.py": OVERRIDE.format("Book")}, {"b.py": OVERRIDE.format("Map")}, []),
    "small method under another name": (
        {"a.py": OVERRIDE.format("Book")},
        {"b.py": OVERRIDE.format("Map").replace("describe", "label")},
        DUPLICATE,
    ),
    "constructors that only forward": ({"a.py": FORWARDS.format("Book")}, {"b.py": FORWARDS.format("Map")}, []),
    "overloads": (
        {"A.java": f"class A {{\n{OVERLOAD.format('int')}}}\n"},
        {"A.java": f"class A {{\n{OVERLOAD.format('int')}{OVERLOAD.format('long')}}}\n"},
        [],
    ),
}
NOT_EVEN_ASKED = (
    "parallel by design",
    "old near copy moved",
    "in a package that is shipped apart",
    "in a translation",
    "a mock of it",
    "a caller",
    "same name, other job",
    "small overrides",
    "constructors that only forward",
    "overloads",
)


@pytest.mark.parametrize("name", CASES)
def test_verdict(heard, name):
    """A case that expects no question is judged as a person would see it."""
    before, after, expected = CASES[name]
    found = heard(before, after, questions=expected == ASK or name in NOT_EVEN_ASKED)
    assert [f"{one.level} {one.rule}" for one in found] == expected


def test_many_copies_renamed_and_edited_alike_are_not_new(verdict):
    copies = "".join(renamed(FEE, late_fee=f"old{number}") for number in range(60))
    assert verdict({"a.py": copies}, {"a.py": copies.replace("def old", "def new").replace("min(", "capped(")}) == []


def test_a_paste_of_a_former_body_is_blamed_and_not_its_edited_original(judge):
    (found,) = judge(LONG, {"a.py": SHELF_LIST.replace("page.size", "page.size + 1"), "b.py": SHELF_LIST})
    assert (found.rule, found.path, found.related[0].path) == ("near-copy", "b.py", "a.py")


def test_the_closest_twin_is_named_first(judge):
    (found,) = judge({"a.py": FEE.replace("25", "30"), "z.py": renamed(FEE, late_fee="penalty")}, {"m.py": FINE})
    assert (found.message, [twin.path for twin in found.related]) == (
        "fine repeats penalty (3 copies, was 2)",
        ["z.py", "a.py"],
    )


def test_a_copied_file_is_said_once_and_accepted_whole(repo):
    repo.commit({"a.py": FEE + SHELVE + SHELF_LIST})
    repo.theseus("bless")
    repo.commit()
    repo.stage({"b.py": FINE + SHELVE + EDITED})
    (found,) = repo.findings()
    assert found["message"].startswith("most of this file repeats a.py, in 3 places")
    assert [twin["name"] for twin in found["related"]] == ["late_fee", "shelve", "shelf_list"]
    repo.theseus("accept", found["id"], "--reason", "a fork for the old protocol")
    assert repo.verdict() == ["accepted duplicate", "accepted duplicate", "accepted near-copy"]
    assert repo.verdict("--all") == []


def test_functions_nested_beyond_reason_still_show_their_copy(verdict):
    nested = "".join(f"{' ' * depth}def level{depth}(a):\n{' ' * depth} a.step({depth})\n" for depth in range(60))
    assert verdict({"a.py": nested}, {"b.py": nested}) == DUPLICATE


def test_a_compiled_program_that_a_partial_clone_lacks_stops_nothing(repo):
    repo.commit(ONE | {"bin/tool": b"\x7fELF\0"})
    blob_id = repo.git("rev-parse", "HEAD:bin/tool")
    repo.commit({"b.py": FINE})
    (repo.path / ".git/objects" / blob_id[:2] / blob_id[2:]).unlink()
    assert repo.verdict("--base", "HEAD^", "--head", "HEAD") == DUPLICATE


def test_a_script_is_read_by_its_shebang(verdict):
    assert verdict(ONE, {"bin/fine": "#!/usr/bin/env python3\n" + FINE, "bin/notes": FINE}) == DUPLICATE
