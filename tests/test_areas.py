import pytest

from theseus_guard.areas import InferredMap


@pytest.mark.parametrize(
    "expected",
    [
        {"api/a.py": "api", "core/x/b.py": "core", "setup.py": "root"},
        {"src/shop/a.py": "shop", "src/shop/api/a.py": "api", "src/shop/core/x/b.py": "core", "tools/t.py": "tools"},
        {"packages/ui/src/a.ts": "ui", "packages/db/src/x/a.ts": "db"},
        {"src/main/java/org/shop/web/A.java": "web", "src/main/java/org/shop/internal/x/B.java": "internal"},
        {"apps/web/a.ts": "apps/web/", "packages/web/a.ts": "packages/web/"},
    ],
)
def test_inferred_areas_are_the_folders_a_newcomer_would_name(expected):
    inferred = InferredMap(list(expected))
    assert {path: inferred.area_of(path) for path in expected} == expected
