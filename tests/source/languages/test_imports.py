"""In each case the importing file comes first. What it imports is listed as the path, with any marks after it."""

import json

import pytest

from theseus_guard.repo.workspace import Workspace
from theseus_guard.rules.areas.knots import edges_of

PACKAGE = {"src/shop/__init__.py": "", "src/shop/core/__init__.py": "", "src/shop/core/tax.py": ""}
TAX, CORE = "src/shop/core/tax.py", "src/shop/core/__init__.py"
CARGO = {"Cargo.toml": '[package]\nname = "shop"\n'}
JAVA = {"core/Tax.java": "package shop.core;\nclass Tax {}", "core/Fee.java": "package shop.core;\nclass Fee {}"}


def python(source):
    return {"src/shop/api/views.py": source, **PACKAGE}


CASES = {
    "absolute": (python("import shop.core.tax as t, os"), [TAX]),
    "module from a package": (python("from shop.core import tax, RATE"), [TAX, CORE]),
    "relative": (python("from ..core.tax import *\nfrom .. import core"), [TAX, CORE]),
    "deferred": (python("def f():\n    import shop.core"), [f"{CORE} deferred"]),
    "types only": (
        python("if TYPE_CHECKING:\n    import shop.core\nelse:\n    import shop.core.tax"),
        [f"{CORE} type", TAX],
    ),
    "types and real": (python("if TYPE_CHECKING:\n    import shop.core\nimport shop.core"), [CORE]),
    "importlib": (
        python("import_module('.tax', package='shop.core')\nimportlib.import_module(name)"),
        [f"{TAX} deferred", "?"],
    ),
    "lazy": (python("lazy from shop.core import tax"), [TAX]),
    "missing": (python("import shop.gone\nfrom .gone import x"), ["?shop.gone", "?.gone"]),
    "standard library and third parties": (
        python("import json, tax, redis") | {"json.py": "", "src/shop/api/redis.py": ""},
        [],
    ),
    "beside a script": ({"tools/run.py": "import helper, run", "tools/helper.py": ""}, ["tools/helper.py"]),
    "namespace over two roots": (
        {"a/src/ns/x.py": "from ns import y", "a/pyproject.toml": "", "b/pyproject.toml": "", "b/src/ns/y.py": ""},
        ["b/src/ns/y.py"],
    ),
    "extensions and index files": (
        {
            "a/x.ts": "import './y'; export * from '../b'; import z from './z.js'",
            "a/y.tsx": "",
            "b/index.js": "",
            "a/z.ts": "",
        },
        ["a/y.tsx", "b/index.js", "a/z.ts"],
    ),
    "require and import()": (
        {"x.cjs": "require('./y'); import(`./z.mjs`); require(name); require('./' + name)", "y.js": "", "z.mjs": ""},
        ["y.js", "z.mjs deferred", "?"],
    ),
    "import type": (
        {
            "x.ts": "import type A from './a'; import {type B} from './b'; import {type C, c} from './c'; let d: import('./d').D; import type from './e'",
            **dict.fromkeys(["a.ts", "b.ts", "c.ts", "d.ts", "e.ts"], ""),
        },
        ["a.ts type", "b.ts type", "c.ts", "d.ts type", "e.ts"],
    ),
    "aliases through extends": (
        {
            "app/x.ts": "import '~/y'; import 'z'; import '~/gone'; import 'react'",
            "app/tsconfig.json": '{"extends": "../base", // note\n}',
            "base.json": '\ufeff{"compilerOptions": {"baseUrl": "lib", /* a */ "paths": {"~/*": ["none/*", "core/*"],}}}',
            "lib/core/y.ts": "",
            "lib/z.ts": "",
        },
        ["lib/core/y.ts", "lib/z.ts", "?~/gone"],
    ),
    "workspace packages": (
        {
            "app/x.ts": "import '@s/ui'; import '@s/ui/card'; import '#db'",
            "app/package.json": '{"imports": {"#db": "./db.js"}}',
            "app/db.ts": "",
            "ui/package.json": '{"name": "@s/ui", "exports": {".": {"import": "./dist/main.js"}, "./*": "./parts/*.ts"}}',
            "ui/src/main.ts": "",
            "ui/parts/card.ts": "",
        },
        ["ui/src/main.ts", "ui/parts/card.ts", "app/db.ts"],
    ),
    "namespace with no marker": (
        {"back/app/core/m.py": "from app.api import v", "back/app/api/v.py": ""},
        ["back/app/api/v.py"],
    ),
    "loose module of another project": ({"jobs/m.py": "import celery", "web/celery.py": "", "web/setup.py": ""}, []),
    "newer type imports": (
        {"x.ts": "export type * from './a'; let f: Array<import('./b').B>", "a.ts": "", "b.ts": ""},
        ["a.ts type", "b.ts type"],
    ),
    "declaration file": ({"x.d.ts": "import { A } from './a'", "a.ts": ""}, ["a.ts type"]),
    "registry package named like a folder": (
        {
            "x.js": "require('pay')",
            "package.json": '{"dependencies": {"pay": "^2"}}',
            "p/package.json": '{"name": "pay"}',
            "p/index.js": "",
        },
        [],
    ),
    "rust names that only look like a crate": (
        {
            "a/src/lib.rs": "use std::net; fn f() { net::g(); http::h(); }",
            "a/Cargo.toml": '[dependencies]\nhttp = "1"',
            "n/Cargo.toml": '[package]\nname = "net"',
            "n/src/lib.rs": "",
            "h/Cargo.toml": '[package]\nname = "http"',
            "h/src/lib.rs": "",
        },
        [],
    ),
    "java signature and call": (
        {"V.java": "import shop.core.*; class V { void f(Tax a) { shop.core.Fee.of(); } }", **JAVA},
        ["core/Tax.java", "core/Fee.java"],
    ),
    "stylesheet": ({"x.js": "import './x.css'", "x.css": ""}, []),
    "go modules": (
        {
            "app/m.go": 'package m\nimport (\n"fmt"\n"e.invalid/lib/tax"\n"e.invalid/app/gone"\n)',
            "app/go.mod": "module e.invalid/app",
            "lib/go.mod": "// a\nmodule e.invalid/lib\n",
            "lib/tax/a.go": "",
            "lib/tax/b.go": "",
            "lib/tax/a_test.go": "",
        },
        ["lib/tax/a.go", "lib/tax/b.go", "?e.invalid/app/gone"],
    ),
    "rust use": (
        {
            "src/a/mod.rs": "mod own; use self::own::X; use crate::{b::{self, deep::*}, Top}; use std::c;",
            "src/a/own.rs": "",
            "src/lib.rs": "mod a; mod b; mod c;",
            "src/b.rs": "mod deep;",
            "src/b/deep.rs": "",
            "src/c.rs": "",
            **CARGO,
        },
        ["src/a/own.rs", "src/lib.rs", "src/b.rs", "src/b/deep.rs"],
    ),
    "rust inline paths": (
        {
            "src/a.rs": 'fn f() { super::b::g(); log!("crate::d::x", crate::c::X); }\n#[cfg(test)]\nmod tests { use crate::d::X; }',
            "src/main.rs": 'mod a; mod b; #[path = "x/y.rs"] mod c; mod d;',
            "src/b.rs": "",
            "src/x/y.rs": "",
            "src/d.rs": "",
            **CARGO,
        },
        ["src/b.rs deferred", "src/x/y.rs deferred"],
    ),
    "rust inline module": (
        {
            "src/a.rs": "mod inner { use super::X; use super::super::b::Y; }",
            "src/lib.rs": "mod a; mod b;",
            "src/b.rs": "",
            **CARGO,
        },
        ["src/b.rs"],
    ),
    "rust workspace": (
        {
            "app/src/main.rs": "use tax_rules::vat::Rate; use money::Cent;",
            "app/Cargo.toml": '[dependencies]\nmoney = {package = "shop-money"}',
            "t/Cargo.toml": '[package]\nname = "tax-rules"',
            "t/src/lib.rs": "pub mod vat;",
            "t/src/vat.rs": "",
            "m/Cargo.toml": '[package]\nname = "shop-money"',
            "m/src/lib.rs": "",
        },
        ["t/src/vat.rs", "m/src/lib.rs"],
    ),
    "java class and static": (
        {
            "V.java": "import shop.core.Tax.Rate; import static shop.core.Fee.*; import java.util.List; class V {}",
            **JAVA,
        },
        ["core/Tax.java", "core/Fee.java"],
    ),
    "java wildcard": ({"V.java": "import shop.core.*; class V { Tax tax; }", **JAVA}, ["core/Tax.java"]),
    "java own package and full name": (
        {"V.java": "package shop.core; class V { Tax a; shop.core.Fee b; }", **JAVA},
        ["core/Fee.java", "core/Tax.java"],
    ),
}


def tsconfig(include=None, **options):
    return json.dumps({"compilerOptions": options} | ({"include": include} if include else {}))


def vite(alias):
    return {"web/src/a/x.js": "import '@/y'", "web/vite.config.js": alias, "web/client/y.js": ""}, ["web/client/y.js"]


def rust(lib, *files):
    return {"src/user.rs": "use crate::sys::X;", "src/lib.rs": f"mod user; {lib}", **dict.fromkeys(files, ""), **CARGO}


SOLUTION = {
    "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.a.json"}, {"path": "./tsconfig.b.json"}]}',
    "tsconfig.a.json": tsconfig(["a/**/*.ts"], paths={"@/*": ["./a/*"]}),
    "tsconfig.b.json": tsconfig(["b"], paths={"@/*": ["./b/*"]}),
    "a/log.ts": "",
    "b/log.ts": "",
}
CASES |= {
    "first project": ({"a/x.ts": "import '@/log'", **SOLUTION}, ["a/log.ts"]),
    "last project": ({"b/x.ts": "import '@/log'", **SOLUTION}, ["b/log.ts"]),
    "project beside the main one": (
        {"b/x.ts": "import '@/log'", **SOLUTION, "tsconfig.json": SOLUTION["tsconfig.a.json"]},
        ["b/log.ts"],
    ),
    "file that its project's patterns miss": ({"a/x.js": "import '@/log'", **SOLUTION}, ["a/log.ts"]),
    "configDir": (
        {
            "web/x.ts": "import '@/y'; import 'z'",
            "web/tsconfig.json": '{"extends": ["../base.json"]}',
            "base.json": tsconfig(baseUrl="${configDir}/lib", paths={"@/*": ["${configDir}/own/*"]}),
            "web/own/y.ts": "",
            "web/lib/z.ts": "",
        },
        ["web/own/y.ts", "web/lib/z.ts"],
    ),
    "build output": (
        {
            "app/x.ts": "import 'ui'; import '../ui/made/card.js'; import '#own/y'; import '#dep'",
            "app/package.json": '{"imports": {"#own/*": {"types": "./o/*.d.ts"}, "#dep": "left-pad"}}',
            "app/tsconfig.json": tsconfig(rootDir="code", outDir="o"),
            "app/code/y.ts": "",
            "ui/package.json": '{"name": "ui", "main": "made/main.js"}',
            "ui/tsconfig.build.json": tsconfig(["parts/**/*"], outDir="made"),
            "ui/parts/main.tsx": "",
            "ui/parts/card.ts": "",
        },
        ["ui/parts/main.tsx", "ui/parts/card.ts", "app/code/y.ts"],
    ),
    "rootDirs": (
        {"a/x.ts": "import './y'", "b/y.ts": "", "tsconfig.json": tsconfig(rootDirs=["a", "b"])},
        ["b/y.ts"],
    ),
    "vite resolve": vite("export default { resolve: { alias: { '@': path.resolve(__dirname, './client') } } }"),
    "vite URL": vite('alias: {\n // ours\n "@": fileURLToPath(new URL("./client", import.meta.url)),\n}'),
    "vite list": vite("alias: [{ find: /^x/, replacement: '' }, { find: '@', replacement: '/client' }]"),
    "vite constant": vite(
        "const own = resolve(__dirname, 'client'); alias: { react: 'preact', '@/': `${own}/`, '@': own }"
    ),
    "framework aliases": (
        {"src/x.ts": "import '$lib/a'; import '~/b'; import '#imports'; import './$types'", "nuxt.config.ts": ""}
        | {"src/lib/a.ts": "", "app/b.ts": ""},
        ["src/lib/a.ts", "app/b.ts"],
    ),
    "absent for a reason": (
        {
            "x.ts": "import './a.svg?url'; import '@/b.css'; import './tree.gen'; import './made/c'; import './sub/d';"
            "import './node_modules/e/f'; import './gone'; import './user.service'; import '@mui/material'",
            ".gitignore": "# built\nmade/\n",
            ".gitmodules": '[submodule "s"]\n\tpath = sub\n',
            "tsconfig.json": tsconfig(paths={"@*": ["./*"]}),
        },
        ["?./gone", "?./user.service"],
    ),
    **{
        f"python guard {guard}": (python(f"{guard}\n    import shop.core"), [f"{CORE} type"])
        for guard in (
            *("if False:", "if 0:", "if MYPY:", "if (t.TYPE_CHECKING):", "if MYPY or TYPE_CHECKING:"),
            *("if TYPE_CHECKING and new:", "if not MYPY: pass\nelse:", "if old: pass\nelif TYPE_CHECKING:"),
            "from typing import TYPE_CHECKING as T\nif T:",
        )
    },
    **{
        f"python no guard {guard}": (python(f"{guard}\n    import shop.core"), [CORE])
        for guard in ("if new or TYPE_CHECKING:", "if not TYPE_CHECKING:", "if False: pass\nelif new:", "if MYPYC:")
    },
    "namespace with no manifest": (
        {"bases/ns/a/x.py": "from ns.b import y\nfrom ..b import z", "parts/ns/b/y.py": "", "parts/ns/b/z.py": ""},
        ["parts/ns/b/y.py", "parts/ns/b/z.py"],
    ),
    "namespace by pkgutil": (
        {"a/ns/x.py": "from ns import y", "b/ns/y.py": ""}
        | dict.fromkeys(
            ["a/ns/__init__.py", "b/ns/__init__.py"], "import pkgutil\npkgutil.extend_path(__path__, __name__)"
        ),
        ["b/ns/y.py"],
    ),
    **{
        f"declared root {manifest}": ({"run/x.py": "import ns.y", name: manifest, "lib/ns/y.py": ""}, ["lib/ns/y.py"])
        for name, manifest in (
            ("pyproject.toml", 'where = [\n  "lib",\n]'),
            ("pyproject.toml", 'packages = [{ include = "ns", from = "lib" }]'),
            ("pyproject.toml", 'packages = ["lib/ns"]'),
            ("setup.py", 'setup(package_dir={"": "lib"})'),
            ("setup.py", 'setup(package_dir={"ns": "lib/ns"})'),
            ("setup.cfg", "[options]\npackage_dir =\n    =lib"),
        )
    },
    "python modules that are built": (
        python(
            "from shop import _version\nimport shop.a_pb2, shop.fast, shop.data, shop.local\nfrom .._version import v"
        )
        | {"src/shop/fast.pyx": "", "src/shop/data/a.csv": "", ".gitignore": "local.py"},
        ["src/shop/__init__.py"],
    ),
    "go packages from elsewhere": (
        {
            "m.go": 'package m\nimport ("e.invalid/app/sdk/a"; "e.invalid/app/gen/b"; "e.invalid/app/api")',
            "go.mod": "module e.invalid/app\nrequire e.invalid/app/sdk v1.0.0",
            "api/a.proto": "",
        },
        [],
    ),
    "java missing and generated": (
        {"shop/V.java": "package shop; import shop.R; import shop.core.QTax; import shop.core.Gone; class V {}"},
        ["?shop.core.Gone"],
    ),
    "rust path for each platform": (
        rust(
            '#[cfg_attr(unix, path = "u.rs")] #[cfg_attr(windows, path = r"w.rs")] mod sys;',
            "src/u.rs",
            "src/w.rs",
            "src/sys.rs",
        ),
        ["src/u.rs", "src/w.rs", "src/sys.rs"],
    ),
    "rust two declarations": (
        rust('#[path = "u.rs"] mod sys; #[path = "../w.rs"] mod sys;', "src/u.rs", "w.rs", "src/sys.rs"),
        ["src/u.rs", "w.rs"],
    ),
    "rust path in prose": (
        rust('// path = "u.rs"\n#[doc = "path = \\"u.rs\\""] mod sys;', "src/u.rs", "src/sys.rs"),
        ["src/sys.rs"],
    ),
    "rust path inside an inline module": (
        rust('mod sys { #[path = "u.rs"] mod X; }', "src/sys/u.rs", "src/u.rs"),
        ["src/sys/u.rs"],
    ),
    "rust path on an inline module": (rust('#[path = "os"] mod sys { mod X; }', "src/os/X.rs"), ["src/os/X.rs"]),
    "rust below a relocated file": (
        rust('#[path = "os/u.rs"] mod sys;', "src/os/X.rs") | {"src/os/u.rs": "mod X;"},
        ["src/os/X.rs"],
    ),
    "rust path in a macro": (
        rust('cfg_if! { if #[cfg(unix)] { #[path = "u.rs"] pub mod sys; } }', "src/u.rs"),
        ["src/u.rs"],
    ),
    "rust module without a file": (rust("mod sys;"), ["?crate::sys::X"]),
}


@pytest.mark.parametrize("name", CASES)
def test_resolution(repo, name):
    files, expected = CASES[name]
    repo.stage(files)
    with Workspace(str(repo.path)) as workspace:
        edges, unresolved = edges_of(workspace.snapshot(), next(iter(files)))
    found = [edge.target + " type" * edge.type_only + " deferred" * edge.deferred for edge in edges]
    assert sorted([*found, *(f"?{place.name}" for place in unresolved)]) == sorted(expected)
