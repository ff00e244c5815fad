import pytest

from theseus_guard.source.languages.import_lines import import_line

FILES = {
    "lib/shop/__init__.py": "",
    "lib/shop/fees.py": "",
    "lib/shop/desk/__init__.py": "",
    "lib/shop/desk/near.py": "from . import x\n",
    "src/tools/fees.py": "",
    "scripts/fees.py": "",
    "scripts/run.py": "main()\n",
    "scripts/my-fees.py": "",
    "jobs/fees.py": "",
    "jobs/nightly.py": "",
    "web/lib/fees/index.ts": "export const late = 1;\n",
    "web/lib/main.ts": "export default function late() {}\n",
    "node/a.ts": "import './b.js';\n",
    "node/b.ts": "",
    "node/c.ts": "",
    "old/a.cjs": "",
    "old/b.js": "module.exports = {};\n",
    "apps/ui/package.json": '{"name": "ui", "dependencies": {"money": "workspace:*"}}',
    "apps/money/package.json": '{"name": "money", "exports": {".": "./src/index.ts"}}',
    "apps/money/src/index.ts": "export const late = 1;\n",
    "apps/money/src/fees.ts": "export const late = 1;\n",
    "api/go.mod": "module example.org/shop\n",
    "src/shop/Fees.java": "package org.shop;\n",
    "Fines.cs": "namespace Shop.Money;\n",
    "Fees.cs": "namespace Shop.Money;\n",
    "src/Fees.php": "<?php\nnamespace Shop\\Money;\n",
}


@pytest.mark.parametrize(
    ("importer", "path", "name", "line"),
    [
        ("a.py", "lib/shop/fees.py", "Desk.late", "from shop.fees import Desk"),
        ("lib/shop/desk/near.py", "lib/shop/fees.py", "late", "from ..fees import late"),
        ("a.py", "src/tools/fees.py", "late", "from tools.fees import late"),
        ("scripts/run.py", "scripts/fees.py", "late", "from fees import late"),
        ("jobs/nightly.py", "jobs/fees.py", "late", "from jobs.fees import late"),
        ("scripts/run.py", "jobs/fees.py", "late", ""),
        ("scripts/run.py", "scripts/my-fees.py", "late", ""),
        ("a.py", "a.py", "late", ""),
        ("web/pages/a.ts", "web/lib/fees/index.ts", "late", 'import { late } from "../lib/fees"'),
        ("web/pages/a.ts", "web/lib/main.ts", "late", 'import late from "../lib/main"'),
        ("node/a.ts", "node/c.ts", "late", 'import { late } from "./c.js"'),
        ("old/a.cjs", "old/b.js", "late", 'const { late } = require("./b")'),
        ("apps/ui/a.ts", "apps/money/src/index.ts", "late", 'import { late } from "money"'),
        ("apps/ui/a.ts", "apps/money/src/fees.ts", "late", ""),
        ("api/cmd/a.go", "api/fees/late.go", "Late", 'import "example.org/shop/fees"'),
        ("api/fees/a.go", "api/fees/late.go", "Late", ""),
        ("shop/src/a.rs", "shop/src/fees/mod.rs", "late", "use crate::fees::late;"),
        ("cli/src/main.rs", "shop-core/src/lib.rs", "late", "use shop_core::late;"),
        ("A.java", "src/shop/Fees.java", "Fees.late", "import org.shop.Fees;"),
        ("Fines.cs", "Fees.cs", "Fees.Late", ""),
        ("A.cs", "Fees.cs", "Fees.Late", "using Shop.Money;"),
        ("a.php", "src/Fees.php", "Fees.late", "use Shop\\Money\\Fees;"),
        ("lib/a.rb", "lib/fees.rb", "late", 'require_relative "fees"'),
        ("a.swift", "b.swift", "late", ""),
    ],
)
def test_import_line(snapshot_of, importer, path, name, line):
    assert import_line(snapshot_of({importer: "", path: ""} | FILES), importer, path, name) == line


@pytest.mark.parametrize(
    ("importer", "path", "name", "line"),
    [
        ("old/a.cjs", "old/b.js", "late", 'const { late: other } = require("./b")'),
        ("shop/src/a.rs", "shop/src/fees/mod.rs", "late", "use crate::fees::late as other;"),
        ("a.php", "src/Fees.php", "Fees.late", "use Shop\\Money\\Fees as other;"),
        ("A.java", "src/shop/Fees.java", "Fees.late", ""),
    ],
)
def test_import_line_with_an_alias(snapshot_of, importer, path, name, line):
    assert import_line(snapshot_of({importer: "", path: ""} | FILES), importer, path, name, "other") == line
