from scratch import CONFIG, areas
from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.standing import standing


def test_each_area_is_allowed_or_barred_by_the_rule_that_would_fire(repo):
    names = ("top", "web", "jobs", "db", "log", "ui")
    settings = (
        areas(**{name: f"{name}/" for name in names})
        + "layers: [top, db]\nforbid: [{from: db, to: ui, reason: no screen}]\n"
    )
    imports = {"web/a.py": "import db.a\n", "jobs/a.py": "import web.a\n"}
    repo.stage({CONFIG: settings} | {f"{name}/a.py": "" for name in names} | imports)
    with Workspace(str(repo.path)) as workspace:
        found = standing(workspace.snapshot(), "db/new.py")
    assert (found.area, found.may_import) == ("db", ["log"])
    assert found.must_not_import == {"jobs": "cycle", "top": "layer", "ui": "forbidden", "web": "knot"}
    assert found.reasons == {"ui": "no screen"}


def test_an_area_in_a_package_that_the_manifest_lacks_is_barred(snapshot_of):
    files = {CONFIG: areas(web="web/", db="db/", log="log/"), "db/a.py": "", "log/a.py": "", "web/a.py": ""}
    files |= {f"{name}/pyproject.toml": f'[project]\nname = "{name}"\n' for name in ("web", "db", "log")}
    files["web/pyproject.toml"] += 'dependencies = ["log"]\n'
    found = standing(snapshot_of(files), "web/new.py")
    assert (found.may_import, found.must_not_import) == (["log"], {"db": "package"})
