"""The manual names the rules, hooks, commands, settings and languages that exist, and no others."""

import re

import pytest
from ruamel.yaml import YAML

from scratch import PROJECT
from theseus_guard.cli.commands import COMMANDS, FOR_EVERYONE, GROUPS
from theseus_guard.rule_table import CHECKS, RULES
from theseus_guard.settings import KEYS, parse_settings
from theseus_guard.source.languages import PARSED_SUFFIXES

PAGES = {file: file.read_text(encoding="utf-8") for file in (PROJECT / "README.md", *(PROJECT / "docs").glob("*.md"))}


def page(name):
    return PAGES[PROJECT / "docs" / name]


def first_column(text):
    return re.findall(r"(?m)^\| `([\w-]+)` \|", text)


def test_rules():
    rows = re.findall(r"(?m)^\| \[`([\w-]+)`\]\(([\w.]*)[^)]*\) \| (\w+) \| (\w+) \| (.*) \|$", page("settings.md"))
    assert [(name, *rest) for name, _, *rest in rows] == [
        (name, rule.check or "any", rule.default, rule.summary) for name, rule in RULES.items()
    ]
    for name, target, *_ in rows:
        explained = page(target) if target else page("settings.md").partition("\n### ")[2]
        assert f"`{name}`" in explained or f"## {name}" in explained, name


def test_hooks():
    manifest = [hook["id"] for hook in YAML(typ="safe").load(PROJECT / ".pre-commit-hooks.yaml")]
    named = re.findall(r"`(theseus(?:-\w+)?)`", page("hooks.md").partition("\n## ")[0])
    assert named == manifest == ["theseus", *(f"theseus-{check}" for check in CHECKS)]


def test_help_names_each_command_once():
    assert [*FOR_EVERYONE, *(name for names in GROUPS.values() for name in names)] == list(COMMANDS)


def test_commands():
    rows = re.findall(r"(?m)^\|.*", page("commands.md").partition("\n## ")[0])
    assert re.findall(r"`([\w-]+)`", "".join(rows)) == list(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_flags_that_the_manual_gives_a_command_exist(repo, command):
    usage = repo.theseus(command, "--help").stdout
    examples = [line for text in PAGES.values() for line in re.findall(rf"theseus {command} ([^`\"'\n]*)", text)]
    assert usage.startswith(f"usage: theseus {command}")
    assert [flag for line in examples for flag in re.findall(r"--[\w-]+", line) if flag not in usage] == []


def test_settings():
    assert first_column(page("settings.md").partition("\n## ")[0]) == list(KEYS[""])
    assert parse_settings(re.findall(r"(?s)```yaml\n(.*?)```", page("settings.md"))[0].encode()).areas


def test_languages():
    suffixes = " ".join(re.findall(r"(?m)^\| [\w+#]+ \| ((?:`\.\w+` ?)+)\|", page("languages.md")))
    assert sorted(re.findall(r"\.\w+", suffixes)) == sorted(filter(str.islower, PARSED_SUFFIXES))


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    def anchors(text):
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)}

    for file, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            linked = (file.parent / target).resolve() if target else file
            assert linked.exists(), (file.name, target)
            assert not anchor or anchor in anchors(PAGES[linked]), (file.name, target, anchor)
    assert [file.name for file in list(PAGES)[1:] if f"(docs/{file.name})" not in PAGES[PROJECT / "README.md"]] == []
