"""Copied types, lists of fields and tables."""

import pytest

from scratch import CONFIG

FIELDS = "isbn title author year shelf binding".split()
TOLD = ["warn copied-data"]


def spelled(frame, entry, name, fields=FIELDS):
    return frame.replace("NAME", name).replace("ROWS", "".join(entry.replace("X", field) for field in fields))


KINDS = [
    ("py", "class NAME:\n    '''About NAME.'''\nROWS    def NAME(self):\n        return 1\n", "    X: str  # why\n"),
    ("py", "NAME = frozenset({ROWS})\n", "'X', "),
    ("py", "class Of_NAME:\n    NAME = {ROWS}\n", "'X': 1, "),
    ("ts", "export type NAME = {\nROWS};\n", "  X?: string;\n"),
    ("ts", "type NAME = ROWS;\n", " | 'X'"),
    ("ts", "enum NAME { ROWS }\n", "X, "),
    ("js", "const NAME = { ROWS };\n", "X: 'the X', "),
    ("go", "package p\n\ntype NAME struct {\nROWS}\n", '\tX string `json:"X"`\n'),
    ("go", "package p\n\nvar NAME = map[string]bool{ROWS}\n", '"X": true, '),
    ("rs", "struct NAME {\nROWS}\n", "    #[serde(default)]\n    pub X: String,\n"),
    ("java", "record NAME(ROWS int last) {}\n", "String X, "),
    ("java", "class Of { static final List<String> NAME = List.of(ROWS null); }\n", '"X", '),
    ("cs", "class NAME {\nROWS}\n", "  public string X { get; set; }\n"),
    ("kt", "data class NAME(\nROWS)\n", "    val X: String,\n"),
    ("swift", "struct NAME {\nROWS}\n", "  let X: String\n"),
    ("rb", "NAME = %w[ROWS].freeze\n", "X "),
    ("php", "<?php\nclass NAME {\nROWS}\n", "  public string $X;\n"),
    ("c", "struct NAME {\nROWS};\n", "  char *X;\n"),
]


def book(name, fields=FIELDS):
    return spelled("class NAME:\nROWS", "    X: str\n", name, fields)


@pytest.mark.parametrize(("suffix", "frame", "entry"), KINDS)
def test_each_language(heard, suffix, frame, entry):
    old, new = spelled(frame, entry, "Book"), spelled(frame, entry, "Volume", FIELDS[::-1])
    (found,) = heard({f"a.{suffix}": old}, {f"b.{suffix}": new})
    assert (found.rule, found.level, found.related[0].name) == ("copied-data", "warn", "Book")
    assert found.message.startswith("Volume repeats Book")


ONE = {"a.py": book("Book")}
BOTH = ONE | {"b.py": book("Volume")}
EXPORTS = spelled("__all__ = [ROWS]\n", "'X', ", "")
CASES = {
    "with one more field": (ONE, {"b.py": book("Volume", [*FIELDS, "pages"])}, TOLD),
    "below its original": (ONE, {"a.py": book("Book") + book("Volume")}, TOLD),
    "two that arrive together": ({"c.py": "X = 1\n"}, BOTH, TOLD),
    "one moved, and one added": (BOTH, {"b.py": None, "c.py": book("Volume"), "d.py": book("Tome")}, TOLD),
    "other types": (ONE, {"b.py": book("Volume").replace("str", "str | None")}, []),
    "half the fields": (ONE, {"b.py": book("Volume", [*FIELDS[:3], "a", "b", "c"])}, []),
    "an old copy moved and renamed": (BOTH, {"b.py": None, "c.py": book("Tome", [*FIELDS, "pages"])}, []),
    "an old copy edited": (BOTH, {"b.py": book("Volume", [*FIELDS, "pages"])}, []),
    "a list of exports": ({"a.py": EXPORTS}, {"b.py": EXPORTS}, []),
    "in a test": (ONE, {"tests/test_b.py": book("Volume")}, []),
    "for another platform": ({"a_unix.py": book("Book")}, {"a_windows.py": book("Book")}, []),
    "parallel by design": (
        ONE | {CONFIG: "duplicates: {parallel: [{paths: ['*.py'], reason: x}]}\n"},
        {"b.py": book("V")},
        [],
    ),
    "duplicate off": (ONE | {CONFIG: "rules: {duplicate: off}\n"}, {"b.py": book("Volume")}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(levels, name):
    before, after, expected = CASES[name]
    assert levels(before, after) == expected
