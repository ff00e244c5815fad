"""What `fix` writes, and what it declines."""

import pytest

from sources import FEE, FINE
from theseus_guard.rules.mends.fixing import Copy, Fixer
from theseus_guard.rules.mends.homes import Homes
from theseus_guard.source.definitions.editable import DeclinedError

SLUG = "function slug(title) {\n  const base = title.trim();\n  return base.slice(0, 40);\n}\n"
KEY = SLUG.replace("slug", "key")
USE = "\n\nprint(fine([], 1))\n"


@pytest.fixture
def fix(snapshot_of):
    """Gives the files that change, or the cause. The copy is in the second file, and the original in the first."""

    def fixed(files, name, original):
        home, path = [*files, *files][:2]
        snapshot = snapshot_of(files)
        try:
            edited = Fixer(Homes(snapshot)).edited(Copy(path, name, home, original))
        except DeclinedError as cause:
            return str(cause)
        changed = [one for one in edited if one.content != snapshot.content(one.path)]
        return {
            one.path: one.content if isinstance(files[one.path], bytes) else one.content.decode() for one in changed
        }

    return fixed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FINE + USE, "from fees import late_fee as fine\n" + USE),
        (FINE, "from fees import late_fee\n\n\nfine = late_fee\n"),
        ('"""Fines."""\n\n\n' + FINE + USE, '"""Fines."""\n\nfrom fees import late_fee as fine\n' + USE),
        ("#!/usr/bin/env python\n" + FINE + USE, "#!/usr/bin/env python\nfrom fees import late_fee as fine\n" + USE),
        ("import os\n\n\n" + FINE + USE, "import os\nfrom fees import late_fee as fine\n" + USE),
        (
            "import os\n\nprint(lambda: fine(1, 2))\n\n\n" + FINE,
            "import os\nfrom fees import late_fee as fine\n\nprint(lambda: fine(1, 2))\n",
        ),
        ("from fees import a\n\n\n" + FINE + USE, "from fees import late_fee as fine, a\n" + USE),
        (
            "from fees import (\n    a,  # first\n)\n\n\n" + FINE + USE,
            "from fees import (\n    late_fee as fine,\n    a,  # first\n)\n" + USE,
        ),
        (
            "import os\n\n\n# The desk asked for it.\n"
            + FINE.replace(":\n", ':\n    """In cents.\n\n    Whole ones.\n    """\n', 1)
            + USE,
            "import os\n# The desk asked for it.\n# In cents.\n#\n# Whole ones.\n"
            "from fees import late_fee as fine\n" + USE,
        ),
    ],
)
def test_python_file(fix, before, after):
    assert fix({"fees.py": FEE, "desk.py": before}, "fine", "late_fee") == {"desk.py": after}


def test_every_other_byte_stays(fix):
    start = "# coding: latin-1\r\nimport os  \r\n"
    rest = "\r\n\r\nx = 'é'\t\n\x0c\nprint(fine(1,  2))"
    before = (start + "\r\n\r\n" + FINE.replace("\n", "\r\n") + rest).encode("latin-1")
    after = (start + "from fees import late_fee as fine\r\n" + rest).encode("latin-1")
    assert fix({"fees.py": FEE, "desk.py": before}, "fine", "late_fee") == {"desk.py": after}


def test_a_comment_in_the_copy_goes_to_the_same_statement_of_the_original(fix):
    def commented(source, trailing):
        source = source.replace("    return", "    # The law caps it.\n    return")
        return (
            source.replace("= 0\n", "= 0  # cents\n")
            if trailing
            else source.replace("    owed = 0", "    # cents\n    owed = 0")
        )

    edited = fix({"fees.py": FEE, "desk.py": commented(FINE, trailing=True) + USE}, "fine", "late_fee")
    assert edited == {"fees.py": commented(FEE, trailing=False), "desk.py": "from fees import late_fee as fine\n" + USE}


@pytest.mark.parametrize(
    ("imports", "others", "kept"),
    [
        ("from math import floor\n", {}, ""),
        ("from math import floor, pi\n", {}, "from math import pi\n"),
        ("from math import pi, floor\n", {}, "from math import pi\n"),
        ("from math import floor\n", {"tests/test_a.py": "from desk import floor\n"}, "from math import floor\n"),
    ],
)
def test_imports_that_only_the_copy_used(fix, imports, others, kept):
    old, new = (source.replace("min(", "floor(") for source in (FEE, FINE))
    files = {"fees.py": "from math import floor\n" + old, "desk.py": f"{imports}\n\n{new}{USE}", **others}
    assert fix(files, "fine", "late_fee") == {"desk.py": f"{kept}from fees import late_fee as fine\n{USE}"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{FEE}\n\n{FINE}{USE}", f"{FEE}\n\nfine = late_fee\n{USE}"),
        (f"{FINE}\n\n{FEE}{USE}", f"{FEE}\n\nfine = late_fee\n{USE}"),
    ],
)
def test_two_functions_of_one_file(fix, before, after):
    assert fix({"fees.py": before}, "fine", "late_fee") == {"fees.py": after}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"desk.py": FINE + "fine(items=[], today=1)\n"}, "desk.py passes the argument items by name"),
        ({"tests/test_a.py": "import desk\ndesk.fine(items=[], today=1)\n"}, "test_a.py passes the argument items"),
        ({"desk.py": FINE + "fine(**given)\n"}, "desk.py may pass the argument items"),
        ({"desk.py": FINE + "jobs = [fine]\n"}, "desk.py may pass the argument items"),
        ({"desk.py": FINE + "print(fine.__name__)\n"}, "uses an attribute of fine"),
        ({"desk.py": FEE.replace("late_fee", "fine") + "tools = [fine]\n"}, "desk.py passes fine on"),
        ({"fees.py": "import os\nKEY = os.environ['KEY']\n" + FEE}, "does work when imported, at line 2"),
        ({"tests/test_a.py": "import desk\ndesk.min = max\n"}, "a test replaces desk.py"),
        ({"desk.py": "@cache\n" + FINE, "fees.py": "@cache\n" + FEE}, "has a decorator"),
        ({"desk.py": FINE + "fine = None\n"}, "not one plain function"),
        ({"desk.py": FINE.replace("today)", "today: int)")}, "has type annotations"),
        ({"desk.py": FINE.replace("25", "26")}, "is no longer the same"),
        ({"desk.py": FINE.replace("= 0\n", "= 0  # noqa: A1\n")}, "only the copy has the directive at line 2"),
        ({"desk.py": FINE + "def broken(:\n"}, "has a syntax error"),
        ({"fees.py": "import desk\n" + FEE}, "may not import fees.py"),
        ({"fees.py": FEE + "db = connect()\n"}, "fees.py, which does work when imported, at line 8"),
        ({"fees.py": "import db\n" + FEE, "db.py": "pool.open()\n"}, "db.py, which does work when imported"),
        ({"fees.py": "import torch\n" + FEE}, "and with it the package torch"),
        ({"tests/test_a.py": 'patch("desk.min")\n'}, "a test replaces desk.py"),
        ({"fees.py": f"import desk\n{FINE}\nfine(1, 2)\n{FEE}"}, "may not import"),
    ],
)
def test_python_declines(fix, files, cause):
    assert cause in fix({"fees.py": FEE, "desk.py": FINE} | files, "fine", "late_fee")


@pytest.mark.parametrize(
    "files",
    [
        {"fees.py": "import re, logging\nWORD = re.compile('a')\nlog = logging.getLogger(__name__)\n" + FEE},
        {"fees.py": FEE + "if __name__ == '__main__':\n    print(late_fee([], 1))\n"},
        {"fees.py": FEE + "db = connect()\n", "desk.py": "import fees\n" + FINE},
        {"desk.py": FINE + "fine([], today=1)\n"},
        {"desk.py": FEE.replace("late_fee", "fine") + "sorted([], key=fine)\n"},
    ],
)
def test_python_does_not_decline(fix, files):
    assert list(fix({"fees.py": FEE, "desk.py": FINE} | files, "fine", "late_fee")) == ["desk.py"]


@pytest.mark.parametrize(
    ("old", "new", "old_after", "new_after"),
    [
        (
            SLUG + "export const a = 1;\n",
            SLUG + "export const b = slug('b');\n",
            "export " + SLUG + "export const a = 1;\n",
            "import { slug } from './a';\n\nexport const b = slug('b');\n",
        ),
        (
            "export " + SLUG,
            'import z from "z";\n\nexport ' + KEY,
            None,
            'import z from "z";\nimport { slug as key } from "./a";\n\nexport { key };\n',
        ),
        (
            '"use client";\nexport default ' + SLUG,
            '"use client";\n\nexport default ' + KEY,
            None,
            '"use client";\n\nimport { default as key } from "./a";\n\nexport default key;\n',
        ),
        (
            "const MAX = 40;\nexport " + SLUG.replace("40", "MAX"),
            "import { b } from './a';\n\nconst MAX = 40;\n\n" + SLUG.replace("40", "MAX") + "\nb(slug);\n",
            None,
            "import { slug, b } from './a';\n\nb(slug);\n",
        ),
        (
            "import { cut } from 'x';\nexport " + SLUG.replace("40", "cut"),
            "import x, { cut } from 'x';\n\n" + SLUG.replace("40", "cut") + "\nx(slug);\n",
            None,
            "import x from 'x';\nimport { slug } from './a';\n\nx(slug);\n",
        ),
        (
            SLUG + "module.exports = { b };\n",
            "const fs = require('fs');\n\n" + KEY + "\nmodule.exports = { key };\n",
            SLUG + "module.exports = { slug, b };\n",
            "const fs = require('fs');\nconst { slug: key } = require('./a');\n\nmodule.exports = { key };\n",
        ),
    ],
)
def test_typescript_files(fix, old, new, old_after, new_after):
    edited = fix({"a.ts": old, "b.ts": new}, "key" if KEY in new else "slug", "slug")
    assert (edited.get("a.ts"), edited["b.ts"]) == (old_after, new_after)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"b.js": SLUG}, "b.js has no import or export"),
        ({"b.js": SLUG + "module.exports = { slug };\n"}, "one uses import and the other require"),
        ({"a.js": '"use server";\nexport ' + SLUG}, "changes what it exports"),
        ({"a.js": '"use client";\nexport ' + SLUG}, "changes what it exports"),
        ({"a.js": "import './setup.css';\nexport " + SLUG}, "does work when imported, at line 1"),
        ({"a.js": "import fs from 'fs';\nexport " + SLUG}, "the package fs"),
        ({"b.test.js": "vi.mock('./a.js');\n"}, "a test replaces a.js"),
        ({"b.js": "export " + SLUG + "slug = null;\n"}, "not one plain function"),
        ({"a.js": SLUG + "export { other as slug };\n"}, "exports something else as slug"),
    ],
)
def test_javascript_declines(fix, files, cause):
    assert cause in fix({"a.js": "export " + SLUG, "b.js": "export " + SLUG} | files, "slug", "slug")


@pytest.mark.parametrize(("old", "new"), [("never waived", "waived"), ("days > 0", "days < 0")])
def test_a_comment_that_is_only_like_the_original_s_is_kept(fix, old, new):
    files = {"fees.py": FEE.replace("= 0\n", f"= 0  # {old}\n"), "desk.py": FINE.replace("= 0\n", f"= 0  # {new}\n")}
    assert f"    # {new}\n    owed = 0  # {old}\n" in fix(files, "fine", "late_fee")["fees.py"]


def test_jsx_may_need_an_import_that_only_the_copy_names(fix):
    source = "import React from 'react';\nexport " + SLUG.replace("40", "React.useId()")
    assert "React" not in fix({"a.jsx": source, "b.jsx": source}, "slug", "slug")["b.jsx"]
    files = {"a.jsx": source, "b.jsx": source + "export const Title = () => <h1 />;\n"}
    assert "may need its import of React" in fix(files, "slug", "slug")


@pytest.mark.parametrize("use", ["key('b')", "['b'].map((one) => key(one))", "['b'].map(label)"])
def test_a_function_that_is_called_above_itself_cannot_become_a_constant(fix, use):
    source = f"function label(one) {{\n  return key(one);\n}}\n{SLUG}{KEY}"
    assert "const key = slug;" in fix({"a.js": source}, "key", "slug")["a.js"]
    assert "may be used while" in fix({"a.js": f"export const b = {use};\n{source}"}, "key", "slug")


def test_a_new_export_must_not_clash_in_a_file_that_exports_all(fix):
    files = {"a.ts": SLUG + "export const a = 1;\n", "b.ts": "export " + KEY, "c.ts": "export const slug = 1;\n"}
    assert list(fix(files, "key", "slug")) == ["b.ts", "a.ts"]
    files["index.ts"] = "export * from './a';\nexport * from './c';\n"
    assert "from both a.ts and c.ts" in fix(files, "key", "slug")


@pytest.mark.parametrize("pragma", ['/// <reference types="node" />', "// @ts-nocheck"])
def test_the_import_goes_below_what_must_come_first(fix, pragma):
    header = f"// Copyright\n// Acme\n\n{pragma}\n"
    files = {"a.ts": "export " + SLUG, "b.ts": f"{header}export const b = 1;\n{SLUG}"}
    assert fix(files, "slug", "slug")["b.ts"].startswith(header + "import { slug }")
