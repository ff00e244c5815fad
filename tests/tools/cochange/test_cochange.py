from scratch import CONFIG, Repo, areas


def on(day):
    return {f"GIT_{role}_DATE": f"{1_700_000_000 + day * 86_400} +0000" for role in ("AUTHOR", "COMMITTER")}


def touch(repo, letters, day):
    repo.commit({f"{letter}/m.py": f"import a.m\nX = {day}\n" for letter in letters}, **on(day))


def pairs(repo, *arguments):
    return [
        ("".join(row["areas"]), row["changes"], row["linked"]) for row in repo.json("cochange", *arguments)["pairs"]
    ]


def test_window_order_and_missing_links(repo):
    repo.commit({CONFIG: areas(a="a/", b="b/", c="c/")}, **on(0))
    for day, letters in [(39, "ab"), (40, "ab"), (50, "bc"), (60, "bcz"), (100, "a")]:
        touch(repo, letters, day)
    assert pairs(repo) == [("bc", 2, False), ("ab", 1, True)]
    assert pairs(repo, "HEAD~3") == [("ab", 2, True)]
    text = repo.theseus("cochange").stdout
    assert (text.count("no import link"), "1 changed file that no area claims" in text) == (1, True)


def test_merge_is_one_change_and_a_move_counts_at_both_paths(repo):
    repo.commit({CONFIG: areas(a="a/", b="b/", c="c/"), "a/x.py": "X = 1\n"}, **on(0))
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a/x.py": None, "b/x.py": "X = 1\n"}, **on(1))
    touch(repo, "c", 2)
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "-m", "merge", "topic", **on(3))
    assert [row[:2] for row in pairs(repo)] == [("ab", 1), ("ac", 1), ("bc", 1)]


def test_shallow_history_is_said(repo, tmp_path):
    touch(repo, "ab", 0)
    touch(repo, "ab", 1)
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    assert (pairs(clone), "shallow" in clone.theseus("cochange").stdout) == ([], True)
    assert "shallow" not in repo.theseus("cochange").stdout


def test_history_of_a_renamed_folder_goes_with_its_files(repo):
    touch(repo, "az", 0)
    repo.git("mv", "z", "b")
    repo.commit({CONFIG: areas(a="a/", b="b/")}, **on(1))
    assert pairs(repo) == [("ab", 1, True)]


def test_window_and_renames_reach_past_a_backdated_commit(repo):
    rule = 'OPEN = {"new", "paid", "packed"}\n'
    repo.commit({CONFIG: areas(a="a/", b="b/"), "a/m.py": rule, "z/m.py": rule}, **on(500))
    repo.git("mv", "z", "b")
    repo.commit({"a/m.py": rule + "x = 1\n"}, **on(0))
    repo.commit(dict.fromkeys(("a/n.py", "b/n.py"), "y = 1\n"), **on(501))
    result = repo.json("cochange")
    assert (result["commits"], result["pairs"][0]["changes"]) == (2, 2)
    (group,) = repo.json("census")["groups"]
    assert (group["churn"], group["line_churn"]) == (1, 1)
