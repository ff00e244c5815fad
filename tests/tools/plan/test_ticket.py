"""`targets`, and the ticket of each move."""

import re

from theseus_guard.tools.plan.subjects import ComplexFunction, Scattered, Tangle
from theseus_guard.tools.plan.targets import Target, best_of

CLAUSES = "Where,What,Order of work,Tests,Differences,Behaviour to keep,Measures,Reasons,Scope".split(",")
KNOT = {f"api/v{n}.py": "import core.money\n" for n in range(3)} | {"core/money.py": "from api.v0 import rate\n"}
TANGLED = "def route(a):\n" + "".join(f"    if a.x{n}:\n        a.run({n})\n" for n in range(12))


def clause(text, title):
    return re.search(rf"(?ms)^## {title}\n(.*?)(?=^## |\Z)", text)[1]


def test_order_of_targets(shop, total):
    weak = {"api/role.py": 'x = role == "user"\n', "jobs/role.py": 'y = role == "user"\n'}
    same = dict.fromkeys(("api/size.py", "jobs/size.py"), "MAX_SIZE = 512\n")
    shop.repo.commit(KNOT | weak | same | {"jobs/route.py": TANGLED})
    for number in range(5):
        shop.repo.commit({"jobs/route.py": f"{TANGLED}x = {number}\n"})
    targets = shop.json("targets")["targets"]
    assert [(one["move"], one["label"], one["score"]) for one in targets] == [
        ("untie", "api ↔ core", 2),
        ("consolidate", "MAX_SIZE = 512", 2),
        ("rebuild", "route", 12),
        ("consolidate", '"paid", "shipped", "voided"', 4),
        ("consolidate", 'role == "user"', 2),
    ]
    assert "it hangs on one import" in targets[0]["why"]
    assert f"ticket {targets[0]['id']}\n" in shop.run("targets")


def test_ids_survive_line_shifts_and_any_target_can_be_dismissed(shop):
    files = KNOT | {"jobs/route.py": TANGLED, "api/views.py": shop.site("can_hide")}
    shop.repo.commit(files)
    ids = [one["id"] for one in shop.json("targets")["targets"]]
    shop.repo.commit({path: f"\n\n{text}" for path, text in files.items()})
    assert [one["id"] for one in shop.json("targets")["targets"]] == ids
    assert "only a decision can be named" in shop.run("decide", ids[0], "--name", "x", "--owner", "api/v0.py", expect=2)
    for identity in ids:
        shop.run("decide", identity, "--dismiss", "--reason", "it stays")
    assert shop.run("targets").startswith("Nothing to clear")


def test_every_move_has_every_clause(shop):
    shop.repo.commit(KNOT | {"jobs/route.py": TANGLED})
    decision = shop.target()
    asked = [[decision], [shop.target("knot")], [shop.target("function")], [decision, "--move", "free-seam"]]
    tickets = [shop.json("ticket", *args) for args in asked]
    assert [(one["move"], one["expect"]["sites"]) for one in tickets] == [
        ("consolidate", 1),
        ("untie", 0),
        ("rebuild", 0),
        ("free-seam", 4),
    ]
    assert all(re.findall(r"(?m)^## (.*)", one["markdown"]) == CLAUSES for one in tickets)
    assert "`core/money.py:1` `imports api/v0.py`" in tickets[1]["markdown"]
    assert "its move is consolidate or free-seam" in shop.run("ticket", decision, "--move", "untie", expect=2)
    assert "no target has the id td-0" in shop.run("ticket", "td-0", expect=2)


def test_the_ticket_is_filled_from_the_repository(shop):
    shop.repo.commit({
        "jobs/sweep.py": "import core.states\n" + shop.site("can_sweep").replace(".state", ".state.lower()"),
        "api/page.py": "from api.views import can_hide\n",
        "tests/test_mail.py": 'from unittest.mock import patch\n\npatch("jobs.mail.can_thank")\n',
    })  # fmt: skip
    text = shop.run("ticket", shop.target())
    owners = re.findall(r"(?m)^- `(\S+)`, in `\w+`: (.*)", clause(text, "What"))
    assert owners[0] == (
        "core/states.py",
        "defines the rule as `is_finished`; imported by 1 other file with a site; ties no knot",
    )
    assert "would tie a knot with `core`" in dict(owners)["jobs/mail.py"]
    assert '- `jobs/mail.py:3`: adds `"lost"`' in clause(text, "Differences")
    assert "- `lower`: `jobs/sweep.py:4`" in clause(text, "Differences")
    assert "`tests/test_mail.py:3` names `can_thank`, and may pin it" in clause(text, "Tests")
    assert "`api/page.py:1` names `can_hide`" in clause(text, "Behaviour to keep")
    assert "- `api/views.py:1`, `core/states.py:1`, `jobs/mail.py:1`, `jobs/sweep.py:2`\n" in clause(text, "Reasons")
    assert text.count("PAY-9") == 1
    assert "**Question**: Which area would have to change" in text
    shop.name()
    assert "**Question**: Which area would have to change" not in shop.run("ticket", shop.target())


def test_a_shared_base_and_a_far_drifted_copy_are_pointed_out(shop):
    sites = {path: "import core.base\n" + shop.repo.read(path) for path in shop.gathered()}
    shop.repo.commit(sites | {"core/base.py": 'OVER = ["paid", "shipped", "expired"]\n'})
    what = clause(shop.run("ticket", shop.target()), "What")
    assert "- `core/base.py`, in `core`: holds no site yet; imported by 3 other files with a site" in what
    assert '- `core/base.py:1`: adds `"expired"`; lacks `"voided"`' in what


def test_repository_text_cannot_leave_its_fence(shop):
    hostile = 'X = ("paid", "shipped", \n# ```\n## Scope \x1b[2J\n"voided")\n'
    shop.repo.commit({"api/a.py": hostile})
    text = shop.run("ticket", shop.target())
    assert re.findall(r"(?m)^## (.*)", text) == CLAUSES
    assert "  ````text\n" in text
    assert "\x1b" not in text


def test_saving_never_overwrites_answers(shop):
    (path,) = shop.json("ticket", shop.target(), "--save")["files"]
    assert shop.repo.git("diff", "--cached", "--name-only") == path
    shop.repo.write({path: "my answers"})
    assert "is there already" in shop.run("ticket", shop.target(), "--save", expect=2)
    assert shop.repo.read(path) == "my answers"


def test_no_preference_lifts_a_score_of_0():
    def target(subject, commits, tier):
        return Target(subject, 2, commits, (), tier)

    knot, decision, function = Tangle(None), Scattered(None, None), ComplexFunction("", None)
    idle = [target(knot, 0, tier=0), target(decision, 0, tier=1)]
    edited = [target(decision, 1, tier=1), target(function, 33, tier=3), target(decision, 40, tier=4)]
    assert best_of([*idle, *edited], top=5) == [*edited, *idle]
    assert best_of([*idle, *edited], top=3) == edited


HELPER = """\
function slug(title: string): string {
  // Search engines drop anything longer, so it is cut (SEO-12).
  const words = title.toLowerCase().split(/[^a-z0-9]+/).filter((word) => word.length > 0);
  return words.join("-").slice(0, 60).replace(/-+$/, "");
}
"""


def test_copies_of_a_helper_are_quoted_once_and_can_be_replayed(shop):
    far = "// The registry is read at start-up, so it must come first (APP-3).\n" + "register(1);\n" * 6
    files = {f"web/p{n}/page.ts": f"{far}{HELPER}export const link = (a) => slug(a + {n});\n" for n in range(5)}
    tests = {"package.json": '{"devDependencies": {"vitest": "3"}}', "web/p0/a.test.ts": "slug();\n"}
    shop.repo.commit(files | tests)
    target = shop.target(path="web/p0/page.ts")
    ticket = shop.json("ticket", target)
    text = ticket["markdown"]
    assert [text.count(words) for words in ("words.join", "APP-3")] == [1, 0]
    assert clause(text, "Reasons").count("SEO-12") == 1
    assert all(f"- `{path}:8` `slug`" in text for path in files)
    assert ticket["expect"]["replay_differences"] == 0
    assert "theseus replay scenarios.mjs --scaffold web/p0/page.ts:slug --scaffold web/p1/page.ts:slug" in text
    probe = "theseus probe web/p4/page.ts --test 'npx vitest run web/p0/a.test.ts --reporter=junit"
    assert probe in shop.run("ticket", target, "--move", "free-seam")
