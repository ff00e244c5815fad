import pytest

from scratch import areas
from theseus_guard.area_map import UNMAPPED
from theseus_guard.rules.areas.boundaries import boundaries_of
from theseus_guard.settings import parse_settings

MAP = areas(web="web/", db="db/", jobs="jobs/", **{"plugins/*": "plugins/*/", "*": "/a/ /b/"})


@pytest.mark.parametrize(
    ("rule", "source", "target", "is_broken"),
    [
        ("layers: [web, db]", "db", "web", True),
        ("layers: [web, db]", "web", "db", False),
        ("layers: [[web, db]]", "db", "web", False),
        ("layers: [web, db]", "jobs", "web", False),
        ("layers: [web, 'plugins/*']", "plugins/pdf", "web", True),
        ("layers: [web, '*']", "a", "web", True),
        ("layers: [web, '*']", UNMAPPED, "web", False),
        ("forbid: [{from: web, to: [db, jobs]}]", "web", "jobs", True),
        ("forbid: [{from: web, to: db}]", "db", "web", False),
        ("forbid: [{from: [web, db], to: [web, db]}]", "web", "web", False),
        ("forbid: [{from: 'plugins/*', to: 'plugins/*'}]", "plugins/pdf", "plugins/csv", True),
        ("forbid: [{from: 'plugins/*', to: 'plugins/*'}]", "plugins/pdf", "plugins/pdf", False),
    ],
)
def test_import_between_two_areas(rule, source, target, is_broken):
    (boundary,) = boundaries_of(parse_settings((MAP + rule).encode()), {})
    assert boundary.is_broken_by(source, target) == is_broken


def test_boundaries_follow_a_renamed_area():
    settings = parse_settings((MAP + "layers: [web, db]\nforbid: [{from: db, to: web}]").encode())
    assert [boundary.is_broken_by("db", "site") for boundary in boundaries_of(settings, {"web": "site"})] == [
        True,
        True,
    ]
