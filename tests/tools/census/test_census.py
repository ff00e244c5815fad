import json

from scratch import CONFIG, areas

DONE = 'DONE = {"shipped", "refunded", "voided"}\n'
IS_DONE = 'def is_done(o):\n    return o.state in ("voided", "shipped", "refunded")\n'


def groups(repo, *args):
    return [(g["detector"], [site["path"] for site in g["sites"]]) for g in repo.json("census", *args)["groups"]]


def on(day):
    return dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{1_600_000_000 + day * 86_400} +0000")


def figures(repo, *args):
    return [(g["files"], g["churn"], g["line_churn"], g["score"]) for g in repo.json("census", *args)["groups"]]


def test_whole_output(repo):
    drifted = 'switch (s) {\n  case "shipped": case "voided": case "refunded": case "lost": f()\n}\n'
    repo.commit({CONFIG: areas(core="core/", web="web/"), "core/a.py": DONE, "core/b.py": IS_DONE, "web/c.js": drifted})
    assert repo.theseus("census").stdout.splitlines() == [
        '1. td-ee0fa95a string-set: "refunded", "shipped", "voided"',
        "   score 3: 3 files, 1 commit, 1 to its own lines; in core, web",
        "   evidence: 3 members, code branches on it, has drifted",
        '   | DONE = {"shipped", "refunded", "voided"}',
        "   core/a.py:1 DONE",
        "   core/b.py:2 is_done",
        '   web/c.js:1 (adds "lost")',
        "",
        "1 decision in 3 files: 1 string-set.",
        "The score is files times the commits that touched them in the last 90 days. "
        "The order weighs that with the evidence that the sites are one rule, and have drifted.",
        "--show ID opens one in full.",
    ]
    opened = repo.theseus("census", "--show", "td-ee0fa95a").stdout
    assert opened.endswith('        2 |   case "shipped": case "voided": case "refunded": case "lost": f()\n')
    assert groups(repo, "--detector", "clone") == []
    assert "no group has the id or rank 2" in repo.theseus("census", "--show", "2", expect=2).stderr


def test_one_copy_outranks_the_words_of_a_protocol_and_of_a_framework(repo, total):
    noise = 'a = role == "user"\nb = Field(default=None, ge=0, le=9)\nc = verb in ("GET", "HEAD", "OPTIONS")\n'
    repo.commit({"a.py": total(), "b.py": total()})
    for number in range(4):
        repo.commit({f"busy{n}.py": f"{noise}x = {number}\n" for n in range(8)})
    found = repo.json("census")["groups"]
    assert [(group["detector"], group["score"]) for group in found[:2]] == [("clone", 2), ("string-set", 32)]
    assert found[-1]["label"] == 'role == "user"'


def test_each_detector_finds_its_pair_once(repo, total):
    rule = "def pick(o):\n    if o.wanted:\n        return o.first\n    return o.second\n"
    near = (
        "def send(box, mail):\n    body = mail.render(box.locale)\n    box.check(mail.sender, mail.to)\n"
        "    box.sign(body, box.key)\n    box.queue.put(body, mail.priority)\n    box.audit(mail.id, mail.to)\n"
    )
    pairs = {
        "clone": (total(), total("add_up")),
        "near-clone": (near, near + "    return body\n"),
        "constant": ("TIMEOUT = 60 * 60\n", "TIMEOUT = 3600\n"),
        "record": ('x = {"id": u.id, "to": u.mail, "ok": True}\n', "y = dict(id=r.id, to=r.mail, ok=True)\n"),
        "contract": ('f("## Review Notes")\n', 'g(r"^##\\s+review notes")\n'),
        "comparison": ('x = user.role == "admin"\n', 'y = role != "admin"\n'),
        "string-set": ('def f(s):\n    return s == "on" or s == "off"\n', 'x = s != "off" and s != "on"\n'),
        "tiny-rule": (rule, rule, rule),
    }
    files = {name: {f"{name}/{n}.py": text for n, text in enumerate(texts)} for name, texts in pairs.items()}
    repo.commit({path: text for written in files.values() for path, text in written.items()})
    assert sorted(groups(repo)) == sorted((name, list(written)) for name, written in files.items())


def test_port_between_languages(repo):
    python = (
        "def quote(cart):\n    net = sum_lines(cart.line_items)\n    if cart.coupon_code == 'HALF':\n"
        "        net = apply_discount(net, cart.discount_rate)\n    return round_cents(net + cart.shipping_fee)\n"
    )
    script = (
        "function quote(c) {\n  let n = sumLines(c.lineItems);\n  if (c.couponCode === 'HALF')\n"
        "    n = applyDiscount(n, c.discountRate);\n  n += c.shippingFee;\n  return roundCents(n);\n}\n"
    )
    other = "function draw(c) {\n  const n = c.lineItems.map(paint);\n  if (c.hidden) hide(n);\n  return show(n);\n}\n"
    repo.commit({"a.py": python, "b.js": script, "c.js": other})
    assert groups(repo) == [("port", ["a.py", "b.js"])]
    repo.stage({"d.js": script})
    assert groups(repo) == [("clone", ["b.js", "d.js"]), ("port", ["a.py", "b.js", "d.js"])]
    assert {(one["detector"], one["after"]) for one in repo.json("report")["decisions"]} == {("port", 3), ("clone", 2)}


def test_quiet_cases(repo, total):
    given = 'if __name__ == "__main__":\n    ok = reply.status_code == 200 and flag in ("true", "false")\n'
    family = {"parallel": [{"paths": ["commands/"], "reason": "one for each command"}]}
    repo.commit({
        CONFIG: json.dumps({"duplicates": family}),
        "a.py": DONE + IS_DONE + given + "LIMIT = 5\n",
        "b.py": given + "LIMIT = 6\n",
        "tests/test_a.py": DONE,
        **{f"commands/{name}.py": total() + "RETRIES = 3\n" for name in "xy"},
    })  # fmt: skip
    assert repo.theseus("census").stdout == "No decision is written in several places (4 files read).\n"


def test_a_comparison_counts_when_it_says_more_than_the_chains(repo):
    def chain(subject, values):
        return "x = " + " or ".join(f'{subject} == "{value}"' for value in values.split()) + "\n"

    dispatch = chain("code", "c1 c2 c3 c4 c5 c6")
    repo.commit({
        "a.py": dispatch + chain("kind", "shared left") + chain("role", "admin guest"),
        "b.py": dispatch + chain("kind", "shared right"),
        "c.py": chain("code", "c1") + chain("role", "admin"),
        "d.py": chain("code", "c1"),
    })  # fmt: skip
    assert groups(repo) == [("string-set", ["a.py", "b.py"]), ("comparison", ["a.py", "c.py"])]


def test_copies_in_one_file_and_constants_from_another(repo, total):
    repo.commit({
        "a.py": total() + total("again"),
        "names.py": 'SHIPPED = "shipped"\n',
        "b.py": 'from names import SHIPPED\nX = (SHIPPED, "refunded", "voided")\n',
        "c.py": DONE,
    })  # fmt: skip
    assert groups(repo) == [("clone", ["a.py", "a.py"]), ("string-set", ["b.py", "c.py"])]


def test_churn_counts_ninety_days_before_the_commit_and_follows_renames(repo):
    filler = "".join(f"x{n} = {n}\n" for n in range(20))
    repo.commit({"a.py": DONE + filler, "b.py": IS_DONE}, **on(0))
    early = repo.commit({"a.py": "y = 1\n" + DONE + filler}, **on(10))
    repo.commit({"a.py": "y = 1\n" + DONE.replace("DONE", "OVER") + filler}, **on(95))
    repo.commit({"a.py": None, "c.py": "z = 1\ny = 1\n" + DONE.replace("DONE", "OVER") + filler}, **on(100))
    assert figures(repo) == [(2, 3, 1, 6)]
    assert figures(repo, early) == [(2, 2, 1, 4)]
    repo.git("mv", "c.py", "d.py")
    assert figures(repo) == [(2, 3, 1, 6)]


def test_own_lines_are_followed_across_a_merge(repo):
    def module(head="", limit="LIMIT = 5", tail=""):
        return f"{head}{DONE}\n\n\n\n{limit}\n\n\n\n{tail}"

    repo.commit({"a.py": module(), "b.py": module()})
    repo.git("switch", "-qc", "side")
    repo.commit({"a.py": module(limit="LIMIT = 2 + 3")})
    repo.git("switch", "-q", "main")
    repo.commit({"a.py": module(head="x = 1\n" * 5)})
    repo.git("merge", "-q", "--no-edit", "side")
    found = repo.json("census")["groups"]
    assert {(g["detector"], g["score"], g["line_churn"]) for g in found} == {("constant", 6, 2), ("string-set", 6, 1)}


def test_before_any_commit_and_in_a_shallow_clone(repo, tmp_path):
    repo.stage({"a.py": DONE, "b.py": IS_DONE})
    assert figures(repo) == [(2, 0, 0, 0)]
    repo.commit()
    repo.commit({"a.py": DONE + "x = 1\n"})
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "shallow")
    assert "shallow" not in repo.theseus("census").stdout
    assert "shallow" in type(repo)(tmp_path / "shallow").theseus("census").stdout


def test_hostile_text_unreadable_files_and_hash_seeds(repo):
    sets = "".join(f'S{n} = ["\x1b[2J", "a{n % 3}", "b{n % 4}", "c"]\n' for n in range(12))
    repo.commit({"a.py": sets, "b.py": sets, "c.py": b"\0binary"})
    first, second = (repo.theseus("census", PYTHONHASHSEED=seed).stdout for seed in "12")
    assert first == second
    assert "\x1b" not in first
    assert "Not fully read: c.py: it is binary" in first


def test_a_large_repository_is_read_once_with_progress(repo, on_a_terminal):
    repo.commit({f"m{n}.py": DONE + f"x = '{str(n) * 310_000}'\n" for n in range(5)})
    assert "finding decisions 1/5" in on_a_terminal(repo, "stderr", "census")
    assert "finding decisions" not in on_a_terminal(repo, "stderr", "census")
    assert figures(repo) == [(5, 1, 1, 5)]


def test_field(repo):
    repo.commit({
        CONFIG: areas(api="api/", jobs="jobs/", web="web/"),
        "api/a.py": "def pay(order):\n    order.paid_at = now()\n",
        "jobs/b.py": 'import api.a\ndef late(row):\n    return row["paid_at"] is None\n',
        "web/c.ts": "const when = order.paidAt;\nconst other = order.paid;\n",
    })  # fmt: skip
    found = repo.json("census", "--field", "paid_at")
    assert (found["writers"], found["readers"]) == (["api"], ["jobs", "web"])
    assert [(site["path"], site["line"], site["access"]) for site in found["sites"]] == [
        ("api/a.py", 2, "write"),
        ("jobs/b.py", 3, "read"),
        ("web/c.ts", 1, "read"),
    ]
    assert repo.theseus("census", "--field", "paid_at").stdout.endswith(":\n  api writes it and web reads it\n")
    assert "Nothing reads or writes" in repo.theseus("census", "--field", "absent").stdout
    assert "needs the name" in repo.theseus("census", "--field", "", expect=2).stderr


def test_the_gate_loads_nothing_of_the_census(repo):
    repo.commit({"a.py": DONE})
    repo.stage({"b.py": IS_DONE})
    imported = repo.theseus("check", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "theseus_guard.repo.index" in imported
    assert "census" not in imported
