"""Imports by path and by declared name. The importing file comes first; `?` marks what did not resolve."""

import pytest

from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.knots import edges_of
from theseus_guard.source.languages import language_of, unseen_imports
from theseus_guard.source.syntax.facts import read_facts

CORE = {
    "Core/Types.cs": "namespace Shop.Core { class Money {} enum Status { Open } class AuditAttribute {} }",
    "Core/Order.cs": "namespace Shop.Core;\nclass Order {}",
}
USES_CORE = "using Shop.Core;\n"
MONEY = {"core/Money.php": "<?php namespace Shop\\Core; class Money {} function round_up() {}"}
TYPES = {"core/types.kt": "package shop.core\nclass Money\nfun roundUp() {}\nprivate class Hidden\n"}

CASES = {
    "include beside, above and by ending": (
        {"src/a/v.c": '#include "v.h"\n#include "b/m.h"\n#include "lib/x.h"', "src/a/v.h": "", "src/b/m.h": "", "include/lib/x.h": "", "src/b/v.h": ""},
        ["src/a/v.h", "src/b/m.h", "include/lib/x.h"],
    ),
    "system header": ({"v.c": "#include <time.h>\n#include <uv.h>\n#include \"zlib.h\"", "compat/time.h": "", "include/uv.h": ""}, ["include/uv.h"]),
    "include that is missing, computed or one of two": (
        {"c/v.c": '#include "../x.h"\n#include NAME\n#include "m.h"', "a/m.h": "", "b/m.h": ""},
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
    "project that is not referred to": ({"A/V.cs": USES_CORE + "class V : Order {}", "A/A.csproj": "<Project/>", "Core/Core.csproj": "<Project/>", **CORE}, []),
    "project that is referred to": (
        {"A/V.cs": USES_CORE + "class V : Order {}", "A/A.csproj": '<ProjectReference Include="../Core/Core.csproj"/>', "Core/Core.csproj": "<Project/>", **CORE},
        ["Core/Order.cs"],
    ),
    "alias of a namespace": ({"V.cs": "using C = Shop.Core; class V { C.Order o; }", **CORE}, ["Core/Order.cs"]),
    "alias hides a type": ({"V.cs": USES_CORE + "using Order = Lib.Order; class V : Order {}", **CORE}, []),
    "namespace in lower case": ({"V.cs": "class V { eShop.Web.Page p; }", "P.cs": "namespace eShop.Web; class Page {}"}, ["P.cs"]),
    "partial type": ({"b/V.cs": "class V : Order {}", **dict.fromkeys(["a/Order.cs", "b/Order.Tax.cs", "c/More.cs"], "partial class Order {}")}, ["a/Order.cs"]),
    "inherited property": ({"V.cs": "class V : Page { object F() => User.Identity.Name; }", "U.cs": "class User { string Name; }"}, []),
    "property of another part": ({"V.cs": "partial class V { int F() => User.Length; }", "U.cs": "class User {}"}, []),
    "static member in a derived type": ({"V.cs": "class V : Page { object F() => User.Of<int>(); }", "U.cs": "class User { static T Of<T>() {} }"}, ["U.cs"]),
    "full name in a derived type": ({"V.cs": "class V : Page { object F() => Db.User.None; }", "U.cs": "namespace Db; enum User { None }"}, ["U.cs"]),
    "generic type": ({"V.cs": "class V { Box<int, int> b; }", "A.cs": "class Box<T> {}", "B.cs": "class Box<T, U> {}", "C.cs": "class Box {}"}, ["B.cs"]),
    "kotlin annotation": ({"v.kt": "import shop.core.*\n@field:Money\nval a = 1\n", **TYPES}, ["core/types.kt"]),
    "kotlin class in an annotation": ({"v.kt": "import shop.core.*\n@With(Money::class)\nclass V\n", **TYPES}, ["core/types.kt"]),
    "php attribute of its own namespace": ({"v.php": "<?php namespace Shop\\Core; #[Money] class V {}", **MONEY}, ["core/Money.php"]),
    "php class in an attribute": ({"v.php": "<?php #[A(\\Shop\\Core\\Money::class)] class V {}", **MONEY}, ["core/Money.php"]),
    "php members and labels": ({"v.php": "<?php namespace Shop\\Core; class V { function Money() { $a->Money(Money: 'Money'); } }", **MONEY}, []),
    "include as Windows takes it": (
        {"a/v.c": '#include "..\\b\\m.h"\n#include "B/N.h"\n#include "../b/O.h"\n#include "p.h"', "b/m.h": "", "b/n.h": "", "b/o.h": "", "a/P.h": "", "b/p.h": ""},
        ["b/m.h", "b/n.h", "b/o.h", "b/p.h"],
    ),
    "files that git is not meant to have": (
        {"bin/v.sh": ". .env\n. ../.env.local\n. .venv/bin/activate\n. ./local.sh\n. ./gone.sh", ".gitignore": "local.sh"},
        ["?./gone.sh"],
    ),
    "swift targets with a path, in the usual place, and none": (
        {
            "App/V.swift": "import Core\nimport shop_db\nimport SwiftUI",
            "Package.swift": '[.target(name: "A", dependencies: [.target(name: "Core")]), .target(name: "Core", dependencies: [], path: "lib"),'
            ' module("shop-db")] // .target(name: "SwiftUI")',
            "lib/M.swift": "", "Sources/shop-db/D.swift": "", "Sources/SwiftUI/B.swift": "",
        },
        ["lib/M.swift", "Sources/shop-db/D.swift"],
    ),
    "sveltekit aliases": (
        {"V.svelte": "<script>import '$a/x'; import '$b/y'</script>", "svelte.config.js": "({kit: {alias: {$a: 'a', '$b/*': 'src/b/*'}}})", "a/x.ts": "", "src/b/y.ts": ""},
        ["a/x.ts", "src/b/y.ts"],
    ),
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
    "script of a component in its own file": (
        {"V.vue": '<!-- <script src="./c.ts"/> -->\n<script\n lang="ts" src="./a.ts"></script>\n<script src="./b.js" /><script setup>import "./d"</script>', **dict.fromkeys(["a.ts", "b.js", "c.ts", "d.ts"], "")},
        ["a.ts", "b.js", "d.ts"],
    ),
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


def named_in(path, source):
    """Each name that a file takes from a namespace, with its line."""
    imports = read_facts(language_of(path), source.encode()).imports
    return {
        (written.context if path.endswith((".java", ".kt")) else written.target, written.line) for written in imports
    }


@pytest.mark.parametrize(
    ("member", "is_a_use"),
    [
        ("List<Status> Status { get; }", True),
        ("[Kind(typeof(Status))] int a;", True),
        ("int F() => Status.Open;", True),
        ("bool F(object o) => o is Status;", True),
        ("bool F(object o) => o is not Status;", True),
        ("bool F(object o) => o is Status { Id: 1 };", True),
        ("string F() => nameof(Status);", True),
        ("object F() => new global::Status();", True),
        ("class A { int Status; } class B { int F() => Status.Open; }", True),
        ("void F<Status>(Status s) {} Status other;", True),
        ("void F<Status>(Status s) {}", False),
        ("string Status => null; int F() => Status.Length;", False),
        ("enum Status { Open } Status state;", False),
        ("record R(string Status) { int F() => Status.Length; }", False),
        ("bool F(Row r) => r is { Status: 1, Status.Length: 2 };", False),
        ("object F() => new Row { Status = G(Status: Status) };", False),
        ("int F(Row r) => r?.Status + r\n.Status.Length;", False),
        ('[Status] string s = "Status"; // Status', False),
    ],
)
def test_csharp_name_is_a_type_only_where_it_stands_as_one(member, is_a_use):
    assert (("Status", 3) in named_in("V.cs", f"class V {{\n// Status\n{member}\n}}")) == is_a_use


@pytest.mark.parametrize(
    ("path", "source", "name"),
    [
        ("V.cs", "class V {\nint Money;\nMoney m;\n}", "Money"),
        ("V.java", "package shop; class V {\n// Money\nMoney m;\n}", "Money"),
        ("v.kt", "package shop\n// Money\nval m: Money\n", "Money"),
        ("v.php", "<?php namespace Shop;\n// Money\nnew Money;", "Shop\\Money"),
    ],
)
def test_use_without_an_import_stands_on_the_line_that_has_the_name(path, source, name):
    assert (name, 3) in named_in(path, source)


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
