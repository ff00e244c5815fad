from types import SimpleNamespace

import pytest

from theseus_guard.source.languages.import_lines import import_line

FILES = {
    "lib/shop/__init__.py": "",
    "api/go.mod": "module example.org/shop\n",
    "src/shop/Fees.java": "package org.shop;\n",
    "Fees.cs": "namespace Shop.Money;\n",
    "src/Fees.php": "<?php\nnamespace Shop\\Money;\n",
}
TREE = SimpleNamespace(files=FILES, text=FILES.get)


@pytest.mark.parametrize(
    ("importer", "path", "name", "line"),
    [
        ("a.py", "lib/shop/fees.py", "Desk.late", "from shop.fees import Desk"),
        ("a.py", "src/tools/fees.py", "late", "from tools.fees import late"),
        ("a.py", "a.py", "late", ""),
        ("web/pages/a.ts", "web/lib/fees/index.ts", "late", 'import { late } from "../lib/fees"'),
        ("api/cmd/a.go", "api/fees/late.go", "Late", 'import "example.org/shop/fees"'),
        ("api/fees/a.go", "api/fees/late.go", "Late", ""),
        ("shop/src/a.rs", "shop/src/fees/mod.rs", "late", "use crate::fees::late;"),
        ("cli/src/main.rs", "shop-core/src/lib.rs", "late", "use shop_core::late;"),
        ("A.java", "src/shop/Fees.java", "Fees.late", "import org.shop.Fees;"),
        ("A.cs", "Fees.cs", "Fees.Late", "using Shop.Money;"),
        ("a.php", "src/Fees.php", "Fees.late", "use Shop\\Money\\Fees;"),
        ("lib/a.rb", "lib/fees.rb", "late", 'require_relative "fees"'),
        ("a.swift", "b.swift", "late", ""),
    ],
)
def test_import_line(importer, path, name, line):
    assert import_line(TREE, importer, path, name) == line
