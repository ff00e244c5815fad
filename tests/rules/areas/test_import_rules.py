from itertools import permutations

from scratch import CONFIG, areas
from theseus_guard import gate
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.import_rules import ImportRules

NAMES = ("web", "jobs", "db", "log")
FILES = {
    CONFIG: areas(**{name: f"{name}/" for name in NAMES}) + "layers: [web, db]\nforbid: [{from: log, to: jobs}]\n",
    "web/a.py": "import jobs.a\n",
    "web/b.py": "import jobs.a\n",
    "jobs/a.py": "import db.a\n",
    "jobs/b.py": "import web.b\n",
    "db/a.py": "import log.a\n",
    "log/a.py": "",
}


def test_answer_is_what_the_gate_says_once_the_import_is_written(repo):
    repo.commit(FILES)
    answers = set()
    with Workspace(str(repo.path)) as workspace:
        rules = ImportRules(workspace.snapshot())
        for source, target in permutations(NAMES, 2):
            path = f"{source}/a.py"
            repo.write({path: f"{FILES[path]}import {target}.a\n"})
            fired = [found.rule for found in gate.judge(workspace.changes(worktree=True), ["knots"])]
            repo.write({path: FILES[path]})
            answer = rules.rule_against(path, f"{target}/a.py")
            assert answer in (fired or [""]), (source, target)
            answers.add(answer)
    assert answers == {"", "forbidden", "layer", "knot", "cycle", "knot-deepened"}
