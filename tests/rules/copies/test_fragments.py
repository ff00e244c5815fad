import textwrap

import pytest

from scratch import CONFIG
from sources import FEE, REMIND, REMIND_PASTED, SHELF_LIST, SHELVE, STEPS, renamed

BLOCK, WARN = ["block fragment"], ["warn fragment"]
OLD, BOTH = {"a.py": SHELF_LIST, "b.py": REMIND}, {"a.py": SHELF_LIST, "b.py": REMIND_PASTED}
HELPER = f"def waiting_at(branch, journal):\n{STEPS}    return waiting\n"
CALLING = SHELF_LIST.replace(STEPS, "    waiting = waiting_at(branch, journal)\n")
DEEPER = REMIND_PASTED.replace(STEPS, "    with post.lock():\n" + textwrap.indent(STEPS, "    "))
LOOP = "".join(STEPS.splitlines(keepends=True)[:9])
MORE = """\
    for notice in branch.notices(unread=True):
        age = (clock.today() - notice.posted).days
        if age > branch.policy.keep_days and not notice.pinned:
            branch.board.take_down(notice.id, why=expiry(age))
        elif notice.author.is_staff or notice.topic in FEATURED:
            branch.board.lift(notice.id, rank=notice.votes // 2)
        else:
            journal.tally(notice.topic.slug, weight=len(notice.text))
    branch.board.redraw(theme=branch.desk.theme, columns=3)
    journal.rotate(keep=branch.policy.journals)
"""
PARSER = """\
def parse_{0}(self):
    found = dict(line=self.lines[-1] + 1, tags=[])
    while not self.match(Token.DEDENT):
        if self.match(Token.NAME) and self.current().value == "{1}":
            self.advance()
            self.expect(Token.COLON)
            found["{1}"] = {2}(self.expect(Token.NAME).value)
            self.skip_newlines()
        elif self.match(Token.NAME) and self.current().value == "{3}":
            self.advance()
            self.expect(Token.COLON)
            self.skip_newlines()
            self.expect(Token.INDENT)
            self.skip_newlines()
            self.expect(Token.NAME)
            self.expect(Token.COLON)
            self.skip_newlines()
            found["{3}"] = {4}(self.expect(Token.NAME).value)
            self.skip_newlines()
    return found
"""
HANDLER = """\
router.put('/loans', async (request, reply) => {
  const form = loanForm.parse(request.body);
  if (form.errors.length > 0) {
    counters.add('refused', { path: request.url });
    return reply.code(422).send({ problems: form.errors.map(explain) });
  }
  const member = await members.withCard(request.headers.card);
  if (!member || member.barredUntil > clock.now()) {
    return reply.code(403).send({ problems: [barred(member?.language)] });
  }
  const loan = await loans.open({ ...form.values, member: member.id });
  await events.emit('opened', loan.id, { retries: 2 });
  reply.code(201).send(view(loan));
});
"""
EFFECT = """\
  useEffect(() => {
    const watcher = new ResizeObserver(() => measure(box.current));
    watcher.observe(box.current, { box: 'border-box', every: frames(2) });
    return () => watcher.disconnect();
  }, []);
"""
GUARDED_EFFECT = EFFECT.replace("    const watcher", "    if (!box.current || hidden) return;\n    const watcher")
CARD = """\
      <Card tone={book.isNew ? 'bright' : 'plain'} onOpen={() => open(book.id)}>
        <Cover source={book.cover.large} label={book.title} lazy />
        <Stack gap={2} align="start">
          <Title level={3}>{shorten(book.title, 40)}</Title>
          {book.authors.length > 0 && (
            <Byline names={book.authors.map(fullName)} limit={2} />
          )}
          <Stars value={average(book.ratings)} count={book.ratings.length} />
          <Button busy={pending.has(book.id)} onPress={() => reserve(book)}>
            {translate('reserve')}
          </Button>
        </Stack>
      </Card>
"""
SHELF = f"export function Shelf({{ book, open }}) {{\n  return (\n    <Row>\n{CARD}    </Row>\n  );\n}}\n"
SEARCH = """\
export function Search({ query, open }) {
  const [book, loading] = useFirstHit(query.trim(), { fuzzy: true });
  if (loading) return <Spinner size="large" />;
  track('searched', query.length, window.location.pathname);
  return (
    <Page heading={query} crumbs={trail(query)} footer={<Hints topic="search" />}>
%s      <Pager total={book.siblings} onTurn={turnTo} />
    </Page>
  );
}
"""
ROUTES = "".join(f'    app.add("/{word}", "{word}.html", cache=True)\n' for word in "abcdefghijklmn")


def pasted(lines):
    return REMIND_PASTED.replace(STEPS, lines)


def command(name, flag, other_flag, work):
    preamble = f"""\
def {name}(argv):
    flags = FlagSet(PROGRAM, "{flag}")
    flags.text("{flag}", "the {flag}")
    flags.text("{other_flag}", "the {other_flag}")
    flags.switch("--{flag}-only", "--no-{other_flag}")
    options = flags.parse(normalised(argv))
    out = Output(options.json, options.quiet)
    store, failure = load_store(options.profile)
    if failure:
        out.error(failure.text, NOT_FOUND)
        sys.exit(1)
    member = resolve(options.first, store.members)
    if member is None:
        sys.exit(2)
"""
    return preamble + work.partition("\n")[2]


CASES = {
    "into an old function": (OLD, {"b.py": REMIND_PASTED}, BLOCK),
    "into a new function": ({"a.py": SHELF_LIST}, {"b.py": REMIND_PASTED}, BLOCK),
    "with other locals": (OLD, {"b.py": renamed(REMIND_PASTED, queue="lines", hold="one", slot="key")}, BLOCK),
    "one level deeper": (OLD, {"b.py": DEEPER}, BLOCK),
    "with a line put in": (
        OLD,
        {"b.py": REMIND_PASTED.replace("    waiting =", "    post.wait()\n    waiting =")},
        BLOCK,
    ),
    "padded with log lines": (
        OLD,
        {
            "b.py": pasted(
                STEPS.replace("[slot] = hold\n", "[slot] = hold\n            pass\n")
                .replace("        first =", "        log.info(slot)\n        first =")
                .replace("    waiting =", "    print(queue)\n    waiting =")
            )
        },
        BLOCK,
    ),
    "twice in one change": ({"c.py": "X = 1\n"}, BOTH, BLOCK),
    "twice in one function": (OLD, {"a.py": SHELF_LIST.replace(STEPS, f"{STEPS}    branch.reload()\n{STEPS}")}, BLOCK),
    "as a helper that the original does not call": (OLD, {"c.py": HELPER}, ["block near-copy"]),
    "route handler": ({"a.ts": HANDLER}, {"b.ts": HANDLER.replace("/loans", "/renewals")}, BLOCK),
    "markup": ({"a.tsx": SHELF, "b.tsx": SEARCH % ""}, {"b.tsx": SEARCH % CARD}, BLOCK),
    "its loop alone": (OLD, {"b.py": pasted(LOOP)}, BLOCK),
    "its loop with another callee": (OLD, {"b.py": pasted(LOOP.replace("lower", "upper"))}, WARN),
    "a small callback without logic": (
        {"a.tsx": SHELF.replace("  return (", EFFECT + "  return ("), "b.tsx": SEARCH % ""},
        {"b.tsx": (SEARCH % "").replace("  track(", EFFECT + "  track(")},
        [],
    ),
    "a small callback with logic": (
        {"a.tsx": SHELF.replace("  return (", GUARDED_EFFECT + "  return ("), "b.tsx": SEARCH % ""},
        {"b.tsx": (SEARCH % "").replace("  track(", GUARDED_EFFECT + "  track(")},
        WARN,
    ),
    "duplicate lowered": (OLD | {CONFIG: "rules: {duplicate: warn}\n"}, {"b.py": REMIND_PASTED}, WARN),
    "named in the settings": (
        OLD | {CONFIG: "rules: {duplicate: off, fragment: block}\n"},
        {"b.py": REMIND_PASTED},
        BLOCK,
    ),
    "duplicate off": (OLD | {CONFIG: "rules: {duplicate: off}\n"}, {"b.py": REMIND_PASTED}, []),
    "floor raised": (OLD | {CONFIG: "duplicates: {min_tokens: 200}\n"}, {"b.py": REMIND_PASTED}, []),
    "parallel by design": (
        OLD | {CONFIG: "duplicates: {parallel: [{paths: ['*.py'], reason: x}]}\n"},
        {"b.py": REMIND_PASTED},
        [],
    ),
    "a few lines": (OLD, {"b.py": pasted("".join(STEPS.splitlines(keepends=True)[:4]))}, []),
    "moved": (OLD, {"a.py": SHELF_LIST.replace(STEPS, "    waiting = []\n"), "b.py": REMIND_PASTED}, []),
    "cut out": (BOTH, {"a.py": CALLING, "c.py": HELPER}, []),
    "old paste moved with its file": (BOTH, {"b.py": None, "post/c.py": renamed(REMIND_PASTED, remind="nag")}, []),
    "old paste indented": (BOTH, {"b.py": DEEPER}, []),
    "same fix in both": (BOTH, {path: text.replace("lower", "casefold") for path, text in BOTH.items()}, []),
    "same steps added to both old copies": (
        BOTH,
        {path: text.replace(STEPS, STEPS + MORE) for path, text in BOTH.items()},
        [],
    ),
    "old copy catches up": (
        BOTH | {"a.py": SHELF_LIST.replace(STEPS, STEPS + MORE)},
        {"b.py": pasted(STEPS + MORE)},
        [],
    ),
    "a list that repeats itself": (
        {"a.py": f"def pages(app):\n{ROUTES}", "b.py": REMIND},
        {"b.py": pasted(ROUTES)},
        [],
    ),
    "two branches of a hand-written parser": (
        {"a.py": PARSER.format("retry", "attempts", "int", "backoff", "Backoff"), CONFIG: "rules: {similar: 'off'}\n"},
        {
            "b.py": PARSER.format("stream", "window", "seconds", "key", "Field").replace(
                "    return", "    self.close(found)\n    return"
            )
        },
        [],
    ),
    "the preamble of a command": (
        {"a.py": command("lend", "card", "days", SHELVE)},
        {"b.py": command("fine", "card", "cause", FEE)},
        [],
    ),
    "the preamble with the same flags": (
        {"a.py": command("lend", "card", "days", SHELVE)},
        {"b.py": command("fine", "card", "days", FEE)},
        BLOCK,
    ),
    "for another platform": ({"post_unix.py": SHELF_LIST}, {"post_windows.py": REMIND_PASTED}, []),
    "in a test": (OLD, {"tests/test_b.py": REMIND_PASTED}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(heard, name):
    before, after, expected = CASES[name]
    assert [f"{found.level} {found.rule}" for found in heard(before, after, questions=False)] == expected


def test_gives_both_spans_in_whole_statements(judge):
    (found,) = judge(OLD, {"b.py": REMIND_PASTED})
    (twin,) = found.related
    assert [(one.path, one.line, one.end_line) for one in (found, twin)] == [("b.py", 4, 14), ("a.py", 3, 13)]
    assert found.message == "lines 4-14 of remind repeat lines 3-13 of shelf_list"


def test_relates_all_of_a_function_that_was_pasted_whole(judge):
    (found,) = judge(
        {"shop/__init__.py": "", "shop/a.py": f"def settle(branch, journal):\n{STEPS}", "b.py": REMIND},
        {"b.py": REMIND_PASTED},
    )
    assert found.message.endswith("repeat all of settle")
    assert found.related == (("shop/a.py", 1, "settle", 12),)


def test_a_paste_above_its_original_in_one_function_is_the_new_one(judge):
    before = SHELF_LIST.replace("    page.check()\n", "    page.check()\n" + MORE)
    after = before.replace("    page.check()\n", f"    page.check()\n{STEPS}    branch.reload()\n")
    (found,) = judge({"a.py": before}, {"a.py": after})
    assert (found.line, found.related[0].line) == (3, 25)


@pytest.mark.parametrize(
    ("suffix", "text", "name"),
    [
        ("ts", HANDLER, 'router.put("/loans")'),
        ("ts", HANDLER.replace("router.put('/loans',", "const lend = { run:").replace("\n});", "\n}};"), "run"),
    ],
)
def test_a_callback_is_called_after_its_holder(judge, suffix, text, name):
    (found,) = judge({f"a.{suffix}": text}, {f"b.{suffix}": text})
    assert found.related[0].name == name


def test_an_acceptance_covers_it_and_the_whole_index_never_sees_it(repo):
    repo.commit(OLD)
    repo.stage({"b.py": REMIND_PASTED})
    repo.theseus("accept", repo.findings()[0]["id"], "--reason", "the two will part ways")
    repo.stage({"b.py": "\n\n" + REMIND_PASTED})
    assert repo.verdict() == ["accepted fragment"]
    assert repo.verdict("--all") == []


def test_a_function_does_not_repeat_the_callback_that_holds_it(levels):
    steps = "".join(HANDLER.splitlines(keepends=True)[1:-1])
    callback = "program.action(async (request, reply) => {{\n  start(request.id);\n{}}});\n"
    inner = f"  const lend = async () => {{\n{steps}  }};\n  await retry(lend);\n"
    assert levels({"a.js": callback.format("")}, {"a.js": callback.format(inner)}) == []


@pytest.mark.parametrize(("first", "expected"), [("lamp", []), ("lampFor(room)", ["ask same-job"])])
def test_two_uses_of_one_component_that_only_pass_names_are_no_copy(levels, first, expected):
    names = "member branch loans fines holds notices onLend onRenew onReturn onReserve onClose".split()
    names += "reader cover stars ratings authors title waiting barred language topic".split()
    tag = f"      <Desk lamp={{{first}}}\n" + "".join(f"        {name}={{{name}}}\n" for name in names) + "      />\n"
    old = f"export function Shelf({{ shelf }}) {{\n{EFFECT}  return (\n<Row>\n{tag}</Row>\n  );\n}}\n"
    assert levels({"shelf.jsx": old}, {"search.jsx": SEARCH % tag}) == expected
