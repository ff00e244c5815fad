import json

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from scratch import PROJECT
from theseus_guard.model import TheseusError
from theseus_guard.rule_table import LEVELS, RULES
from theseus_guard.settings import KEYS, Settings, parse_settings, settings_from_json

FULL = """\
areas:
  - name: café
    paths: ["src/café/", "!*.md"]
exclude: [legacy/]
include_tests: true
rules: {knot: off}
duplicates:
  min_tokens: 30
  parallel:
    - {paths: [cmd/], reason: one for each command}
reasons:
  tickets: ['PAY-\\d+']
"""


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeff" + FULL).encode(),
        FULL.replace("\n", "\r\n").encode(),
        FULL.rstrip().encode(),
        FULL.encode("utf-16"),
        ("---\n" + FULL.replace("\n", "  \n")).encode(),
    ],
)
def test_saved_any_way_means_the_same(saved):
    assert parse_settings(saved) == parse_settings(FULL.encode()) != Settings()


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "{}\n", "areas:\nrules:\n", "version: 1\n"])
def test_empty_settings_are_the_defaults(text):
    assert parse_settings(text.encode()) == Settings()


def test_cached_form_is_equal():
    settings = parse_settings(FULL.encode())
    assert settings_from_json(json.loads(json.dumps(settings))) == settings


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\nexlude: []\n", ":2: unknown key 'exlude'; did you mean 'exclude'?"),
        (b"rules:\n  duplicates: warn\n", ":2: unknown key 'duplicates'; did you mean 'duplicate'?"),
        (b"rules: {knot: false}\n", ":1: 'knot' must be one of: block, warn, ask, off"),
        (b"include_tests: yes\n", ":1: 'include_tests' must be true or false"),
        (b"duplicates: {min_tokens: 0}\n", ":1: 'min_tokens' must be a whole number"),
        (b"exclude: legacy/\n", ":1: 'exclude' must be a list"),
        (b"exclude:\n  - *.py\n", ":2: not valid YAML"),
        (b"exclude:\n  - !old/**\n", ":2: each item of 'exclude' must be text; put it in quotes"),
        (b"exclude:\n  - src\\old\n", ":2: bad pattern 'src\\old': folders are separated by /"),
        (b"exclude: ['# x']\n", ":1: bad pattern"),
        (b"areas:\n  - name: a\n", ":2: each item of 'areas' needs 'paths'"),
        (b"areas:\n\t- name: a\n", ":2: not valid YAML: a tab"),
        (b"duplicates:\n  parallel:\n    - paths: [a]\n", ":3: each item of 'parallel' needs 'reason'"),
        (b"reasons: {tickets: ['(']}\n", ":1: bad ticket pattern"),
        (b"reasons: {tickets: ['x*']}\n", "it matches empty text"),
        (b"rules: {}\nrules: {}\n", ":2: not valid YAML: found duplicate key"),
        ("areas:\n  - name:\xa0a\n    paths: []\n".encode(), ":3: not valid YAML: a no-break space"),
        (b"- a\n", ":1: the file must be a mapping"),
        (b"# ok\n# caf\xe9\n", ":2: not UTF-8"),
        (b"version: 2\nfuture: 1\n", "format version 2 is newer"),
        (b"exclude: " + b"[" * 600, "nested too deeply"),
        (b"#" * (1024 * 1024 + 1), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_settings_name_the_place_and_the_cause(content, message):
    with pytest.raises(TheseusError) as raised:
        parse_settings(content)
    assert str(raised.value).startswith(".theseus/config.yaml:")
    assert message in str(raised.value)


SCHEMA = json.loads((PROJECT / "src/theseus_guard/config.schema.json").read_text())


def test_schema_has_the_keys_and_defaults_of_the_code(repo):
    top = SCHEMA["properties"]
    sections = {name: top[name]["properties"] for name in ("duplicates", "reasons", "rank")}
    items = {name: top[name] for name in ("areas", "forbid", "overrides")}
    items["parallel"] = sections["duplicates"]["parallel"]
    found = {"": top, **sections, **{name: schema["items"]["properties"] for name, schema in items.items()}}
    assert {name: tuple(keys) for name, keys in found.items()} == KEYS
    assert {name: (rule["default"], tuple(rule["enum"])) for name, rule in top["rules"]["properties"].items()} == {
        name: (rule.default, LEVELS) for name, rule in RULES.items()
    }
    numbers = (*(sections["duplicates"][key] for key in ("min_statements", "min_tokens")), sections["rank"]["timeout"])
    defaults = Settings()
    assert [one["default"] for one in numbers] == [defaults.min_statements, defaults.min_tokens, defaults.rank_timeout]
    assert json.loads(repo.theseus("schema").stdout) == SCHEMA


@pytest.mark.parametrize(
    "text",
    [
        *(FULL, "", "areas:\nrules:\n", "rank: {test: x, order: [lines], timeout: 5}", "rank: {order: [luck]}"),
        *("exlude: []", "rules: {knot: no}", "include_tests: 1", "duplicates: {min_tokens: 0}", "exclude: a"),
        *("areas: [{name: a}]", "areas: [{name: 1, paths: []}]", "duplicates: {parallel: [{paths: []}]}", "version: 2"),
    ],
)
def test_schema_and_code_accept_the_same_settings(text):
    try:
        parse_settings(text.encode())
    except TheseusError:
        assert not Draft7Validator(SCHEMA).is_valid(YAML(typ="safe").load(text))
    else:
        Draft7Validator(SCHEMA).validate(YAML(typ="safe").load(text))
