import pytest

from theseus_guard import patterns
from theseus_guard.area_map import UNMAPPED, Area, AreaMap, InferredMap


@pytest.mark.parametrize(
    "expected",
    [
        {"api/a.py": "api", "core/x/b.py": "core", "setup.py": "root"},
        {"src/shop/a.py": "shop", "src/shop/api/a.py": "api", "src/shop/core/x/b.py": "core", "tools/t.py": "tools"},
        {"packages/ui/src/a.ts": "ui", "packages/db/src/x/a.ts": "db"},
        {"src/main/java/org/shop/web/A.java": "web", "src/main/java/org/shop/internal/x/B.java": "internal"},
        {"apps/web/a.ts": "apps/web/", "packages/web/a.ts": "packages/web/"},
        {"api/a.py": "api", ".github/scripts/x.js": UNMAPPED, "api/.cache/y.py": UNMAPPED, "db/a.py": "db"},
        {"shop/__init__.py": "shop facade", "shop/errors.py": "shop", "shop/a/x.py": "a", "shop/b/x.py": "b"},
        {"a.b/run": "a.b", "db/a.py": "db", "run": "root"},
        {"src/lib.rs": "src", "src/db.rs": "db", "src/db/rows.rs": "db", "src/web/mod.rs": "web"},
    ],
)
def test_inferred_areas_are_the_folders_a_newcomer_would_name(expected):
    inferred = InferredMap(list(expected))
    assert {path: inferred.area_of(path) for path in expected} == expected


def files(folder, count):
    return [f"{folder}/m{n}.ts" for n in range(count)]


MONOREPO = [
    *(path for part in ("pages", "shared") for path in files(f"packages/web/src/{part}", 12)),
    *("packages/web/src/index.ts", "packages/web/src/env.ts", "packages/web/src/pages.ts"),
    *files("packages/ui/src/parts", 30),
    *(path for part in ("a", "b") for path in files(f"packages/cli/src/{part}", 5)),
]


def test_only_a_large_package_with_parts_is_opened():
    assert InferredMap(MONOREPO).names == ["cli", "ui", "web", "web facade", "web/pages", "web/shared"]


def area(name, *texts, loose=False):
    return Area(name, tuple(map(patterns.translate, texts)), loose)


@pytest.mark.parametrize(
    ("importer", "target", "makes_no_link"),
    [
        ("web/pages/a.ts", "web/log.ts", True),
        ("web/pages/a.ts", "web/small/a.ts", True),
        ("web/pages/a.ts", "web/main.ts", False),
        ("web/log.ts", "web/pages/a.ts", False),
        ("db/a.ts", "web/log.ts", False),
        ("db/a.ts", "log.ts", True),
        ("db/a.ts", "db/index.ts", True),
        ("web/log.ts", "db/index.ts", False),
    ],
)
def test_loose_area_or_facade_is_no_link_from_inside_its_folder(importer, target, makes_no_link):
    rows = [area("pages", "/web/pages/"), area("web", "/web/", loose=True), area("root", "/*.ts", loose=True)]
    rows += [area("db facade", "/db/index.ts"), area("db", "/db/")]
    assert AreaMap(rows).makes_no_link(importer, target) == makes_no_link
