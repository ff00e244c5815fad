import pytest

from scratch import CONFIG, areas
from sources import BARE_LABEL, FEE, FINE, LABEL, SHELVE


@pytest.fixture
def report(repo):
    def measured(before, after, *flags):
        repo.commit(before)
        repo.stage(after)
        return repo.json("report", *flags)

    return measured


def calls(names):
    return "".join(f"{name}()\n" for name in names)


@pytest.mark.parametrize(
    ("path", "old", "new", "counts"),
    [
        ("a.py", calls("abc"), "if x:\n    a()\n" + calls("ac"), (4, 2)),
        ("a.py", "a()\n", '"""Doc."""\nimport os\n# a()\na()  # why\ntext = """\n# data\n"""\n', (3, 1)),
        ("a.js", "a()\n", "/*\nprose without a star\n*/\na()\n", (1, 1)),
        ("a.js", "x = a\n  * b\nc()\n", "x = a\n  * b\n/* first */ c()\n", (3, 3)),
        ("a.js", "a()\n", "import './side'\na()\nimport {\n  b,\n} from './b'\nexport * from './c'\n", (1, 1)),
        ("a.go", "package p\n", 'package p\nimport (\n"fmt"\n)\nfunc f() {\n}\n', (1, 0)),
        ("a.rs", "fn f() {}\n", "use a::{\nb};\nfn f() {}\n#[cfg(test)]\nmod tests {\nfn g() {}\n}\n", (1, 1)),
        ("A.java", "class A {}\n", "package p;\nimport a.B;\n/** Doc. */\nclass A {}\n", (1, 1)),
    ],
)
def test_counted_lines(report, path, old, new, counts):
    verbatim = report({path: old}, {path: new})["verbatim"]
    assert (verbatim["new_lines"], verbatim["matched"]) == counts


def test_a_reformat_hides_no_decision_of_the_files_beside_it(repo):
    kinds = 'KINDS = ["late", "lost", "torn"]\n'
    repo.commit({"a.py": kinds, "b.py": kinds})
    repo.stage({"b.py": kinds.replace('"', "'").replace(", ", ",\n    "), "c.py": kinds})
    (decision,) = repo.json("report")["decisions"]
    assert (decision["before"], decision["after"], decision["home"]) == (2, 3, "a.py")


def test_run_is_consecutive_on_both_sides(report):
    verbatim = report({"a.py": calls("abcdefab")}, {"a.py": calls("fdbcdxea")})["verbatim"]
    assert verbatim["longest_run"] == {"lines": 2, "path": "a.py", "line": 3}


def test_moved_lines_and_rows(report):
    before = {CONFIG: areas(web="web/", db="db/"), "web/a.py": FEE + SHELVE, "db/b.py": calls("abcdefghij")}
    verbatim = report(before, {"web/a.py": FEE, "db/b.py": calls("abcdefghijk") + SHELVE})["verbatim"]
    assert verbatim["regions"] == [
        {"name": "db", "new_lines": 17, "matched": 16, "share": 94.1, "added": 7, "moved": 6},
        {"name": "web", "new_lines": 7, "matched": 7, "share": 100.0, "added": 0, "moved": 0},
    ]
    assert (verbatim["old_lines"], verbatim["old_share"]) == (23, 100.0)


def test_what_only_looks_new_is_counted_apart(report):
    before = {"a.py": FEE + "x = f('a',1)\n", "kept.py": SHELVE}
    verbatim = report(before, {"a.py": FINE + 'x = f("a", 1);\n' + SHELVE})["verbatim"]
    assert (verbatim["matched"], verbatim["loose"]["matched"], verbatim["restyled"], verbatim["copied"]) == (0, 1, 7, 6)


def test_copied_run_spans_no_two_files_and_names_its_longest_origin(report):
    before = {"a.py": calls("abc"), "b.py": calls("abcde"), "c.py": calls("fgh"), "d.py": calls("ij")}
    verbatim = report(before, {"new.py": calls("abcdefghij")})["verbatim"]
    origins = [(copy["from"]["path"], copy["lines"]) for copy in verbatim["copies"]]
    assert (verbatim["copied"], origins) == (8, [("b.py", 5), ("c.py", 3)])


def test_retention(report):
    before = {"a.py": LABEL + "# See #481/482.\nX = 1\n", "b.py": "# As in #482.\n", "tests/test_a.py": "# LIB-204\n"}
    retention = report(before, {"a.py": BARE_LABEL})["retention"]
    assert retention["tickets_dropped"] == ["#481", "#482", "LIB-204"]
    assert retention["still_cited"] == {"#482": ["b.py"], "LIB-204": ["tests/test_a.py"]}
    assert [(row["line"], row["fate"]) for row in retention["reasons"]] == [(3, "dropped"), (7, "with-code")]
    assert (retention["tickets"], retention["comment_lines"]) == ({"before": 3, "after": 0}, {"before": 2, "after": 0})


def test_broken_file_loses_no_ticket(report):
    assert report({"a.py": LABEL}, {"a.py": "def (:\n"})["retention"]["tickets_dropped"] == []


def test_map_edits_and_unparsed_source(report):
    before = {CONFIG: areas(web="web/", db="db/"), "web/a.py": FEE, "web/b.py": SHELVE, "db/c.py": ""}
    after = {CONFIG: areas(site="web/", db="db/ fast.lua"), "web/b.py": None, "db/b.py": SHELVE, "fast.lua": "int x;"}
    result = report(before, after)
    assert [tuple(edit.values()) for edit in result["map_edits"]] == [
        ("area-renamed", "web", "web", "site"),
        ("new-file-claimed", "fast.lua", "", "db"),
        ("file-moved", "db/b.py", "site", "db"),
    ]
    assert result["not_read"] == ["fast.lua"]


def test_rebuild_asks_its_questions_and_makes_a_rewritten_reason_block(report, repo):
    result = report({"a.py": LABEL + FEE}, {"a.py": BARE_LABEL.replace("=5", "=9") + FEE}, "--move", "rebuild")
    assert [found["level"] for found in result["findings"]] == ["block"]
    assert [item["done"] for item in result["move"]["checklist"]] == [None, False, False, False, None]
    assert (result["shape"]["after"]["worst"]["complexity"], result["shape"]["after"]["decision_points"]) == (4, 3)
    assert "better structure" in repo.theseus("report", "--move", "rebuild").stdout
    assert "better structure" not in repo.theseus("report").stdout


def test_small_edit_reads_as_no_fault(report, repo):
    report({"a.py": FEE}, {"a.py": FEE.replace("25", "30")})
    assert repo.theseus("report", "--format", "markdown").stdout.startswith(
        "### ✅ Theseus Guard: nothing blocks\n\n**An ordinary edit.** 1 line added"
    )


def test_knots_command(repo):
    imports = {
        "a/x.py": "import b.x, b.y\nimport b.x",
        "b/x.py": "import c.x",
        "b/y.py": "from . import gone",
        "c/x.py": "import a.x\ndef f():\n import b.y",
    }
    repo.stage(imports)
    result = repo.json("knots")
    assert [tuple(link.values()) for link in result["links"]] == [
        ("a", "b", 2),
        ("b", "c", 1),
        ("c", "a", 1),
        ("c", "b", 1),
    ]
    assert ([knot["areas"] for knot in result["knots"]], result["groups"]) == ([["b", "c"]], [["a", "b", "c"]])
    text = repo.theseus("knots").stdout
    assert all(line in text for line in ("c/x.py:3 imports b/y.py (deferred)", "Not resolved: 1 import"))


def test_shape_command(repo):
    repo.stage({"a.py": FEE + "if DEBUG:\n    pass\n"})
    (file,) = repo.json("shape")["files"]
    assert (file["decision_points"], file["functions"]) == (
        4,
        [{"name": "late_fee", "line": 1, "complexity": 4, "lines": 7}],
    )
    assert "1 function in 1 file: 4 decision points" in repo.theseus("shape").stdout
