from scratch import CONFIG
from theseus_guard.repo.workspace import Workspace


def candidates(repo):
    with Workspace(str(repo.path)) as workspace:
        return {path for path in workspace.snapshot().candidates if not path.startswith("many/")}


def test_remembered_scope_follows_the_paths_and_the_settings(repo):
    repo.stage({f"many/m{number}.py": "" for number in range(200)} | {"a.py": "", "tests/b.py": ""})
    assert candidates(repo) == candidates(repo) == {"a.py"}
    repo.stage({"c.py": "", "test_c.py": ""})
    assert candidates(repo) == {"a.py", "c.py"}
    repo.stage({CONFIG: "exclude: [a.py]\n"})
    assert candidates(repo) == {"c.py"}
    repo.stage({CONFIG: "exclude: [a.py]\ninclude_tests: true\n"})
    assert candidates(repo) == {"c.py", "test_c.py", "tests/b.py"}
