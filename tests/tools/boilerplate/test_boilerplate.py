import pytest

from scratch import Repo


def page(name, template=("## Usage", "Run it.")):
    return "\n".join(
        ["---", "kind: page", "---", f"# About {name}", "", *template, f"Only {name[::-1]} says this.", ""]
    )


@pytest.fixture
def corpus(repo):
    repo.stage({f"pages/{name}.md": page(name) for name in ("apple", "pear", "plum", "lime")})
    return repo


@pytest.mark.parametrize(
    ("flags", "figure"),
    [
        ([], (8, 16, 50.0)),
        (["--blank-lines"], (12, 20, 60.0)),
        (["--front-matter"], (20, 28, 71.4)),
        (["--unit", "block"], (0, 8, 0.0)),
        (["--unit", "character"], (60, 190, 31.6)),
        (["--normalisation", "masked"], (12, 16, 75.0)),
        (["--exclude", "plum.md"], (6, 12, 50.0)),
    ],
)
def test_figure(corpus, flags, figure):
    result = corpus.json("boilerplate", "pages", *flags)
    assert (result["shared"], result["total"], result["share"]) == figure


def test_threshold_is_a_count_or_a_share(corpus):
    corpus.stage({"pages/fig.md": "Alone.\n"})
    assert [corpus.json("boilerplate", "pages", "-k", k)["shared"] for k in ("4", "5", "0.8", "90%")] == [8, 0, 8, 0]


def test_method_comes_before_the_number_and_the_movers_are_named(corpus):
    text = corpus.theseus("boilerplate", "pages").stdout
    assert text.index("at least 2 of 4 files") < text.index("50.0% (8 / 16 lines)")
    assert "Moved the figure: unit, blank lines, front matter, normalisation." in text
    assert all(part in text for part in ("## Usage  4", "one population"))


def test_against_names_the_choices_or_the_nearest(corpus):
    exact, near = (corpus.json("boilerplate", "pages", "--against", figure)["against"] for figure in ("60", "61"))
    assert (exact["reproduced"], exact["methods"][0]["changes"]) == (True, {"blank_lines": True})
    assert (near["reproduced"], near["methods"][0]["share"]) == (False, 60.0)


def test_two_populations(corpus):
    corpus.stage({f"pages/{name}.md": page(name, ("## Options", "None.")) for name in ("oak", "elm")})
    assert sorted(map(len, corpus.json("boilerplate", "pages")["populations"])) == [2, 4]


def test_files_as_people_save_them_outside_any_repository(tmp_path):
    folder = Repo(tmp_path)
    folder.write(
        {"a.md": page("apple"), "b.md": "\ufeff" + page("pear").replace("\n", "\r\n").rstrip(), "c.png": b"\0"}
    )
    result = folder.json("boilerplate", ".", GIT_CEILING_DIRECTORIES=str(tmp_path.parent))
    assert (result["shared"], result["total"], result["method"]["binary"]) == (4, 8, ["c.png"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["pgaes"], "no such file"), (["pages/pear.md"], "needs two"), (["pages", "-k", "9"], "more than the 4")],
)
def test_bad_corpus(corpus, arguments, message):
    assert message in corpus.theseus("boilerplate", *arguments, expect=2).stderr


def test_files_that_are_left_out_are_named(corpus):
    corpus.stage({"pages/wide.md": page("fig").encode("utf-16"), ".gitignore": "*.bak\n"})
    corpus.write(dict.fromkeys(("pages/draft.md", "pages/index.md", "pages/old.bak", "elsewhere.md"), "Text.\n"))
    arguments = ("boilerplate", "pages", "--exclude", "index.md")
    assert corpus.json(*arguments)["method"]["untracked"] == ["pages/draft.md"]
    text = " ".join(corpus.theseus(*arguments).stdout.split())
    assert "Left out pages/wide.md binary or UTF-16 pages/draft.md not tracked by git" in text


def test_files_without_a_template_are_said_to_have_none(corpus):
    corpus.stage({"pages/memo.md": "Buy nails.\n", "pages/poem.md": "Rain falls.\n"})
    text = corpus.theseus("boilerplate", "pages").stdout
    assert "2 files with no template of their own: pages/memo.md, pages/poem.md" in text
    corpus.stage({"pages/memo.md": "Dear all,\nBuy nails.\n", "pages/poem.md": "Dear all,\nRain falls.\n"})
    assert "two populations" in corpus.theseus("boilerplate", "pages").stdout
