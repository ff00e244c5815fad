"""Imports by path and by declared name. The importing file comes first; `?` marks what did not resolve."""

import pytest

from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.knots import edges_of
from theseus_guard.source.languages import unseen_imports

CORE = {
    "Core/Types.cs": "namespace Shop.Core { class Money {} enum Status { Open } class AuditAttribute {} }",
    "Core/Order.cs": "namespace Shop.Core;\nclass Order {}",
}
MONEY = {"core/Money.php": "<?php namespace Shop\\Core; class Money {} function round_up() {}"}
TYPES = {"core/types.kt": "package shop.core\nclass Money\nfun roundUp() {}\nprivate class Hidden\n"}

CASES = {
    "include beside, above and by ending": (
        {"src/a/v.c": '#include "v.h"\n#include "b/m.h"\n#include "lib/x.h"', "src/a/v.h": "", "src/b/m.h": "", "include/lib/x.h": "", "src/b/v.h": ""},
        ["src/a/v.h", "src/b/m.h", "include/lib/x.h"],
    ),
    "system header": ({"v.c": "#include <time.h>\n#include <uv.h>\n#include \"zlib.h\"", "compat/time.h": "", "include/uv.h": ""}, ["include/uv.h"]),
    "include that is missing, computed or one of two": (
        {"v.c": '#include "../x.h"\n#include NAME\n#include "m.h"', "a/m.h": "", "b/m.h": ""},
        ["?../x.h", "?", "?m.h"],
    ),
    "using without a use": ({"V.cs": "using Shop.Core; class V { /* Money */ string s = \"Order\"; }", **CORE}, []),
    "type in a signature": ({"V.cs": "using Shop.Core; class V { void F(List<Money> m) {} }", **CORE}, ["Core/Types.cs"]),
    "attribute": ({"V.cs": "using Shop.Core;\n[Audit]\nclass V {}", **CORE}, ["Core/Types.cs"]),
    "members named as types are": (
        {"V.cs": "using Shop.Core; class V { int Status { get; } int Order() => Status + Order() + a.Money; enum E { Money } }", **CORE},
        [],
    ),
    "property named after its type": ({"V.cs": "using Shop.Core; class V { Order Order { get; } }", **CORE}, ["Core/Order.cs"]),
    "outer namespace": ({"V.cs": "namespace Shop.Core.Api { class V : Order {} }", **CORE}, ["Core/Order.cs"]),
    "namespace that is not in sight": ({"V.cs": "namespace Shop.Api; class V : Order {}", **CORE}, []),
    "own namespace hides a using": (
        {"V.cs": "using Shop.Core; namespace Api; class V : Order {}", "O.cs": "namespace Api; class Order {}", **CORE},
        ["O.cs"],
    ),
    "qualified and static": (
        {"V.cs": "using static Shop.Core.Money; namespace Shop.Api; class V { Core.Order o; }", **CORE},
        ["Core/Types.cs", "Core/Order.cs"],
    ),
    "global using": ({"A/V.cs": "class V : Order {}", "A/G.cs": "global using Shop.Core;", "A/A.csproj": "", **CORE}, ["Core/Order.cs"]),
    "global using of another project": ({"A/V.cs": "class V : Order {}", "B/G.cs": "global using Shop.Core;", "B/B.csproj": "", **CORE}, []),
    "using in the project": ({"A/V.cs": "class V : Order {}", "A/A.csproj": '<Using Include="Shop.Core" />', **CORE}, ["Core/Order.cs"]),
    "kotlin function": ({"v.kt": "package shop.api\nimport shop.core.roundUp\nimport kotlin.math.abs\n", **TYPES}, ["core/types.kt"]),
    "kotlin wildcard": ({"v.kt": "import shop.core.*\nfun f() = roundUp()\n", **TYPES}, ["core/types.kt"]),
    "kotlin own package": ({"v.kt": "package shop.core\nfun f(m: Money) {}\n", **TYPES}, ["core/types.kt"]),
    "kotlin private class": ({"v.kt": "package shop.core\nfun f(m: Hidden) {}\n", **TYPES}, []),
    "kotlin nested class": ({"v.kt": "package shop.core\nsealed class R {\n class Money : R()\n fun f() = this is Money\n}\n", **TYPES}, []),
    "java nested class": ({"V.java": "import shop.core.*; class V { enum Money {} Money m; }", **TYPES}, []),
    "kotlin full name": ({"v.kt": "package a\nfun f(m: shop.core.Money) {}\n", **TYPES}, ["core/types.kt"]),
    "php enum case": ({"v.php": "<?php namespace Shop\\Core; enum K { case Money; const A = self::Money; }", **MONEY}, []),
    "kotlin to java": ({"v.kt": "import shop.Tax\n", "Tax.java": "package shop; class Tax {}"}, ["Tax.java"]),
    "java to kotlin": ({"V.java": "import shop.core.Money; class V {}", **TYPES}, ["core/types.kt"]),
    "java to a kotlin file's class": ({"V.java": "import shop.core.TypesKt; class V {}", **TYPES}, ["core/types.kt"]),
    "swift target": (
        {"Sources/Api/V.swift": "import Core\nimport Foundation", "Sources/Core/M.swift": "", "Package.swift": ""},
        ["Sources/Core/M.swift"],
    ),
    "ruby": (
        {"lib/a/v.rb": "require 'json'\nrequire 'a/m'\nrequire_relative '../b'\nautoload :C, 'c'\nrequire name\nrequire_relative 'x'", "lib/a/m.rb": "", "lib/b.rb": "", "lib/c.rb": "", "lib/a/json.rb": ""},
        ["lib/a/m.rb", "lib/b.rb", "lib/c.rb deferred", "?", "?x"],
    ),
    "php group and function": ({"v.php": "<?php use Shop\\{Core\\Money as M, Other}; use function Shop\\Core\\round_up;", **MONEY}, ["core/Money.php"]),
    "php own namespace": ({"v.php": "<?php namespace Shop\\Core; function f(Money $m) {}", **MONEY}, ["core/Money.php"]),
    "php use hides own namespace": ({"v.php": "<?php namespace Shop\\Core; use Lib\\Money; new Money;", **MONEY}, []),
    "php relative name": ({"v.php": "<?php namespace Shop; Core\\Money::zero();", **MONEY}, ["core/Money.php"]),
    "php full name": ({"v.php": "<?php namespace A; new \\Shop\\Core\\Money;", **MONEY}, ["core/Money.php"]),
    "php require": (
        {"api/v.php": "<?php require_once(__DIR__ . '/../core/Money.php'); require '../vendor/autoload.php'; include $page;", **MONEY},
        ["core/Money.php", "?"],
    ),
    "shell": (
        {"bin/v.sh": '. "${ROOT}/lib/a.sh"\nsource ./b.sh\n. /etc/profile\n. "$HOME/b.sh"\n. "$PREFIX/etc/z.sh"\n. "$1"', "lib/a.sh": "", "bin/b.sh": ""},
        ["lib/a.sh", "bin/b.sh", "?"],
    ),
    "folder that a variable names": (
        {"bin/v.sh": '. "$1/env.sh"\n. "$LIB_DIR/log.sh"', "app/env.sh": "", "lib/log.sh": ""},
        ["?env.sh", "lib/log.sh"],
    ),
    "php folder that a variable names": ({"a/v.php": "<?php require $plugin . '/Money.php';", **MONEY}, ["?Money.php"]),
    "header that the build makes": ({"a/v.c": '#include "config.h"', "a/config.h.in": "", "b/config.h": ""}, []),
    "script to component": ({"v.ts": "import A from './A.vue'; import B from './B.svelte'", "A.vue": "", "B.svelte": ""}, ["A.vue", "B.svelte"]),
    "component to script": (
        {"src/routes/V.svelte": "<script>import { a } from '$lib/a'</script>", "src/lib/a.ts": "", "svelte.config.js": ""},
        ["src/lib/a.ts"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_resolution(repo, name):
    files, expected = CASES[name]
    repo.stage(files)
    with Workspace(str(repo.path)) as workspace:
        edges, unresolved = edges_of(workspace.snapshot(), next(iter(files)))
    found = [f"{edge.target} deferred" if edge.deferred else edge.target for edge in edges]
    assert sorted([*found, *(f"?{place.name}" for place in unresolved)]) == sorted(expected)


@pytest.mark.parametrize(
    ("files", "subjects"),
    [
        ({"a.swift": ""}, ["Swift"]),
        ({"a.rb": "", "Gemfile": 'gem "rails"'}, ["Rails"]),
        ({"a.rb": "", "Gemfile": '# gem "rails"\ngem "rack"'}, []),
        ({"a.vue": "", "nuxt.config.ts": ""}, ["Nuxt"]),
        ({"a.vue": "", "a.py": ""}, []),
    ],
)
def test_imports_that_the_text_does_not_show(repo, files, subjects):
    repo.stage(files)
    with Workspace(str(repo.path)) as workspace:
        assert [sentence.split()[0] for sentence in unseen_imports(workspace.snapshot(), files)] == subjects
    assert all(subject in repo.theseus("knots").stdout for subject in subjects)
