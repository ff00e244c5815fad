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


def test_proposal_has_thirty_rows_and_draws_the_same_lines():
    paths = [*MONOREPO, *(f"{parent}p{n}/a.ts" for parent in ("", "packages/") for n in range(30))]
    inferred = InferredMap(paths)
    proposal = inferred.proposal()
    proposed = AreaMap([Area(name, tuple(map(patterns.translate, texts))) for name, texts in proposal.items()])
    pairs = {(inferred.area_of(path), proposed.area_of(path)) for path in paths}
    assert (len(proposal), len(pairs), len({name for _, name in pairs})) == (30, 66, 66)
    assert proposed.area_of("packages/new/a.ts") == "packages/new"
