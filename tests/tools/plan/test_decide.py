"""`decide`, and the rule `decision` that guards what it names."""

import pytest

from theseus_guard import gate
from theseus_guard.repo.workspace import Workspace

DONE = 'DONE = {"voided", "paid", "shipped"}\n'
WIDER = '"paid", "shipped", "voided", "void2", "void3"'


def findings(shop, only=("decisions",)):
    with Workspace(str(shop.repo.path)) as workspace:
        return gate.judge(workspace.changes(), only)


def blocked(shop):
    return [found.path for found in findings(shop) if (found.rule, found.level) == ("decision", "block")]


def rulings(shop):
    return shop.repo.git("ls-files", ".theseus/ledger/decisions").split()


def test_firing_and_quiet_changes(shop):
    shop.name()
    site, caller = shop.site, shop.caller
    chain = 'def f(s):\n    return s == "paid" or s == "shipped" or s == "voided"\n'
    cases = {
        "a new set": ({"api/new.py": DONE}, ["api/new.py"]),
        "a chain": ({"api/new.py": chain}, ["api/new.py"]),
        "another language": ({"api/new.ts": 'type Done = "paid" | "shipped" | "voided";\n'}, ["api/new.ts"]),
        "drifted from birth": ({"api/new.py": DONE.replace("}", ', "held"}')}, ["api/new.py"]),
        "beside an old site": ({"api/views.py": DONE + site("can_hide")}, ["api/views.py"]),
        "a second in the owner": ({"core/states.py": site("is_finished") + DONE}, ["core/states.py"]),
        "a move": ({"api/views.py": None, "api/new.py": "x = 1\n" * 9 + site("may_hide")}, []),
        "a rename": ({"api/views.py": site("may_hide")}, []),
        "a deletion": ({"api/views.py": caller("can_hide")}, []),
        "a twin that catches up": ({"jobs/mail.py": site("can_thank")}, []),
        "two of its words": ({"api/new.py": 'X = {"paid", "shipped"}\n'}, []),
        "another set": ({"api/new.py": 'X = {"paid", "open", "held", "new"}\n'}, []),
        "a test": ({"tests/test_new.py": DONE}, []),
        "a comment": ({"api/new.py": "# " + DONE}, []),
    }
    got = {}
    for name, (edit, _) in cases.items():
        shop.repo.stage(edit)
        got[name] = blocked(shop)
        shop.repo.git("reset", "-q", "--hard")
    assert got == {name: paths for name, (_, paths) in cases.items()}


def test_a_branch_or_a_row_for_each_member_only_warns(shop):
    shop.name()
    shop.repo.stage({
        "api/icon.ts": 'switch (s) { case "paid": a(); break; case "shipped": b(); break; case "voided": c(); }\n',
        "api/label.py": 'LABELS = {"paid": "Paid", "shipped": "Sent", "voided": "Off"}\nprint(LABELS[state])\n',
        "api/over.ts": 'switch (s) { case "paid": case "shipped": case "voided": a(); break; case "new": b(); }\n',
        "api/over.rs": 'fn f(s: &str) -> bool { match s { "paid" | "shipped" | "voided" => true, _ => false } }\n',
    })  # fmt: skip
    assert len(findings(shop)) == 4
    assert blocked(shop) == ["api/over.rs", "api/over.ts"]


def test_the_finding_names_the_owner_and_can_be_accepted(shop):
    shop.name()
    shop.repo.commit(shop.gathered())
    shop.repo.stage({"api/export.py": DONE})
    (found,) = findings(shop)
    assert found.message == (
        'DONE writes out again a decision that belongs to is_finished in core/states.py: "finished states"'
    )
    assert found.related[0][:2] == ("core/states.py", 3)
    shop.run("accept", found.id, "--reason", "a frozen export format")
    assert [one.level for one in findings(shop)] == ["accepted"]


def test_the_rule_is_followed_as_its_owner_changes_and_moves(shop):
    shop.name()
    shop.repo.commit(shop.gathered() | {"core/states.py": shop.site("is_finished", WIDER)})
    shop.repo.stage({"api/export.py": f"DONE = [{WIDER}]\n"})
    assert blocked(shop) == ["api/export.py"]
    shop.repo.commit({"api/export.py": None, "core/states.py": None, "core/life.py": shop.site("is_finished")})
    shop.repo.stage({"api/export.py": DONE})
    assert [found.related[0].path for found in findings(shop)] == ["core/life.py"]


def test_an_owner_without_a_site_may_gain_its_first(shop):
    shop.repo.stage({"core/life.py": ""})
    assert "may gain its first" in shop.run("decide", shop.target(), "--name", "done", "--owner", "core/life.py")
    shop.repo.commit()
    shop.repo.stage({"core/life.py": DONE})
    assert blocked(shop) == []
    shop.repo.stage({"api/new.py": DONE})
    assert blocked(shop) == ["api/new.py"]


def test_a_change_cannot_drop_its_own_guard_or_slip_past_a_new_one(shop):
    shop.run("decide", shop.target(), "--name", "done", "--owner", "core/states.py")
    shop.repo.stage({"api/new.py": DONE})
    assert blocked(shop) == ["api/new.py"]
    shop.repo.commit({"api/new.py": None})
    shop.repo.stage({"api/new.py": DONE, rulings(shop)[0]: None})
    assert [(found.rule, found.level) for found in findings(shop)] == [("decision", "block"), ("settings", "warn")]


def test_mending_a_file_gains_nothing(shop):
    shop.name()
    shop.repo.commit({"api/views.py": 'x = """\n' + shop.site("can_hide")})
    shop.repo.stage({"api/views.py": shop.site("can_hide")})
    assert blocked(shop) == []


def test_a_named_function_and_a_named_constant(shop, total):
    limit = "MAX_SIZE = 60 * 60\n"
    shop.repo.commit({"core/sums.py": total(), "api/sums.py": total(), "core/size.py": limit, "api/size.py": limit})
    shop.name("core/sums.py", "totals")
    shop.name("core/size.py", "size")
    wrapper = "from core import sums\n\n\ndef total(lines, rate):\n    return sums.total(lines, rate)\n"
    shop.repo.commit({"api/sums.py": wrapper, "api/size.py": None})
    shop.repo.stage({"jobs/a.py": total("add_up"), "jobs/b.ts": "const maxSize = 3600;\n", "jobs/c.py": wrapper})
    assert blocked(shop) == ["jobs/a.py", "jobs/b.ts"]


STEPS = (
    "if order.weight > cart.max_weight:\n        cart.add_freight(order.weight * 2)",
    "for item in order.items:\n        cart.reserve(item.code, item.count)",
    "while cart.is_locked():\n        cart.wait(seconds=3)",
    "rate = rates.lookup(order.country) or rates.standard",
    "cart.tax = round(cart.net * rate / 100, 2)",
    "cart.notes = [note.strip() for note in order.remarks if note]",
    "with cart.journal() as journal:\n        journal.append((order.number, cart.tax))",
    "cart.due = max(cart.net + cart.tax - order.deposit, 0)",
)
NEW_STEPS = (
    "cart.send_receipt(order.email, order.language, order.phone, order.fax, order.street, order.city, order.zip)",
    "cart.archive(order.year, order.month, order.day, order.clerk, order.till, order.shift, order.shop)",
    "cart.reward(order.member, order.tier, order.points, order.card)",
)


def checkout(*steps):
    return "def checkout(order, cart, rates):\n" + "".join(f"    {step}\n" for step in steps)


def levels(shop, *flags, expect):
    found = shop.json("check", *flags, "--only", "decisions", expect=expect)["findings"]
    return [(one["level"], one["path"]) for one in found]


@pytest.fixture
def named_checkout(shop):
    shop.repo.commit({"core/pay.py": checkout(*STEPS), "api/pay.py": checkout(*STEPS)})
    shop.name("core/pay.py", "checkout")


@pytest.mark.usefixtures("named_checkout")
def test_what_the_gate_calls_similar_to_the_owner_is_a_site(shop):
    shop.repo.stage({"jobs/near.py": checkout(*STEPS, NEW_STEPS[0]), "jobs/far.py": checkout(*STEPS[::-1])})
    assert levels(shop, expect=1) == [("block", "jobs/near.py")]
    assert levels(shop, "--all", expect=0) == [("warn", "jobs/near.py")]


@pytest.mark.usefixtures("named_checkout")
def test_a_site_known_only_through_the_owner_pushes_no_other_over_the_allowance(shop):
    """The listed copy has drifted from the ruling, and an unlisted one has taken its place. 0.2.0 passes this."""
    owner = (*STEPS, *NEW_STEPS[:2])
    drifted = checkout(*owner[1:], NEW_STEPS[2])
    shop.repo.commit({"core/pay.py": checkout(*owner), "api/pay.py": drifted, "jobs/pay.py": checkout(*STEPS)})
    assert levels(shop, "--all", expect=0) == [("warn", "jobs/pay.py")]
    shop.repo.commit({"jobs/third.py": checkout(*STEPS)})
    assert levels(shop, "--all", expect=1) == [("block", "jobs/pay.py"), ("warn", "jobs/third.py")]


def test_a_named_fragment(shop):
    run = "".join(
        f"    if order.part{n} > cart.limit{n}:\n        cart.charge{n}(order.fee{n} * {n + 2})\n" for n in range(8)
    )

    def around(name, step):
        return (
            f"def {name}(order, cart):\n"
            + "".join(f"    {step}{n}(order.{step}{n}) or cart.{step}[{n}]\n" for n in range(12))
            + run
        )

    shop.repo.commit(
        {"core/fees.py": around("pay", "check"), "api/fees.py": around("quote", "show").replace(" or ", " and not ")}
    )
    (group,) = shop.json("census", "--detector", "fragment")["groups"]
    assert group["label"] == "part of pay, quote"
    shop.name("core/fees.py", "fees")
    shop.repo.stage({"jobs/fees.py": around("sweep", "log")})
    assert [(found.level, found.path) for found in findings(shop)] == [("warn", "jobs/fees.py")]


def test_a_look_alike_of_another_group_is_not_a_site(shop):
    wide = 'ALL = ["paid", "shipped", "voided", "lost", "held"]\n'
    near = 'MOST = ["paid", "shipped", "voided", "held"]\n'
    shop.repo.commit({**{f"api/w{n}.py": wide for n in range(4)}, "api/near.py": near})
    shop.repo.commit({"api/views.py": f"{shop.site('can_hide')}    return {near.partition('= ')[2]}"})
    shop.name()
    assert shop.json("check", "--all", "--only", "decisions")["findings"] == []
    shop.repo.stage({"api/new.py": near, "api/copy.py": DONE})
    assert blocked(shop) == ["api/copy.py"]


def test_the_whole_index_is_held_to_the_sites_that_were_named(shop):
    shop.name()
    assert shop.json("check", "--all")["findings"] == []
    shop.repo.commit({"api/new.py": DONE})
    (found,) = shop.json("check", "--all", expect=1)["findings"]
    assert (found["rule"], found["path"]) == ("decision", "api/new.py")


@pytest.mark.parametrize("edited", ["api/all.py", "core/states.py"])
def test_an_edit_that_makes_another_list_alike_only_warns(shop, edited):
    wider = '"new", "open", "paid", "shipped", "voided"'
    shop.repo.commit({"api/all.py": shop.site("is_known", wider)})
    shop.name()
    name = "is_known" if edited == "api/all.py" else "is_finished"
    shop.repo.stage({edited: shop.site(name, wider.removeprefix('"new", '))})
    assert blocked(shop) == []
    if edited == "core/states.py":
        shop.run("check", "--all", "--only", "decisions")


def test_the_whole_index_passes_when_a_new_owner_moves(shop):
    shop.repo.commit({"core/home.py": "X = 1\n"})
    shop.run("decide", shop.target(), "--name", "finished states", "--owner", "core/home.py")
    shop.repo.commit({"core/home.py": None, "core/moved.py": DONE})
    shop.run("check", "--all", "--only", "decisions")


def test_a_dismissal_survives_growth_and_bless(shop):
    shop.run("decide", shop.target(), "--dismiss", "--reason", "each service owns its states")
    shop.run("bless")
    shop.repo.commit()
    shop.repo.stage({"api/a_new.py": DONE})
    census = shop.json("census")
    assert (census["groups"], census["dismissed"], shop.json("targets")["targets"]) == ([], 1, [])
    assert (shop.json("report")["decisions"], blocked(shop)) == ([], [])


def test_a_second_ruling_replaces_the_first(shop):
    identity = shop.name()
    shop.repo.commit(shop.gathered())
    assert "It has 1 site," in shop.run("decide", identity, "--name", "the end", "--owner", "core/states.py")
    assert rulings(shop) == [f".theseus/ledger/decisions/the-end-{identity}.yaml"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--name done", "give --name NAME and --owner PATH"),
        ("--dismiss", "needs --reason"),
        ("--dismiss --reason why --name done", "does not go with"),
        ("--name done --owner core/nowhere.py", "no such file"),
        ("--name done --owner .theseus/config.yaml", "not a source file"),
    ],
)
def test_bad_input_writes_nothing(shop, flags, complaint):
    assert complaint in shop.run("decide", shop.target(), *flags.split(), expect=2)
    assert shop.repo.git("status", "--porcelain") == ""


def test_a_broken_ruling_is_named_and_can_be_mended(shop):
    shop.name()
    (path,) = rulings(shop)
    good = shop.repo.read(path)
    shop.repo.stage({path: good.replace("owner:", "ownr:")})
    assert f"{path}:4: unknown key 'ownr'" in shop.run("check", expect=2)
    shop.repo.commit()
    shop.repo.stage({path: good})
    assert findings(shop) == []


def test_a_change_without_its_words_is_not_parsed_for_it(shop):
    shop.name()
    shop.repo.stage({"api/new.py": "x = 1\n"})
    imported = shop.repo.theseus("check", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "decisions.growth" in imported
    assert "decisions.detectors" not in imported


def test_a_link_of_another_chain_does_not_fail_the_whole_index(shop):
    chain = 'def pick(u):\n    return u.role == "admin" or u.role == "clerk"\n'
    alone = 'def may(u):\n    return u.role == "admin"\n'
    shop.repo.commit({"api/a.py": chain, "api/b.py": chain, "core/c.py": alone, "core/d.py": alone})
    shop.name("core/c.py", "admins")
    assert shop.json("check", "--all", "--only", "decisions")["findings"] == []
