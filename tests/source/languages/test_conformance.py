"""What every language gets, shown on one sample of each."""

import json
import os
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from scratch import CONFIG, areas, clean_environment
from theseus_guard import cli
from theseus_guard.repo.scope import Scope
from theseus_guard.settings import Settings
from theseus_guard.source import languages
from theseus_guard.source.languages import LANGUAGES, language_of, suffix_of_script
from theseus_guard.source.syntax.facts import read_facts

SAMPLES = YAML(typ="safe").load(Path(__file__).with_name("conformance.yaml"))
WHY = "Rounded last, because rounding each row loses cents (PAY-481)."
STEPS = "add_postage take_discount add_deposit convert add_duty spread_fees cap_total add_tip apply_credit".split()
OTHER_STEPS = "lock audit reserve notify enqueue weigh pack stamp route scan load drive unload sign archive".split()


class Sample:
    def __init__(self, name):
        self.row = SAMPLES[name]
        self.language = LANGUAGES[name]
        self.first, self.second = (f"{stem}.{self.row['suffix']}" for stem in ("bill", "order"))

    def text(self, steps=STEPS, why=WHY):
        lines = [
            self.row["step"].replace("CALL", callee).replace("OP", operator)
            for callee, operator in zip(steps, cycle("+-*/%"))
        ]
        script = self.row["source"].replace("STEPS", "\n".join(lines)).replace("WHY", why)
        return self.row.get("around", "SCRIPT").replace("SCRIPT", script)

    def copy(self, steps=STEPS):
        names = {"total": "sum_up", "amount": "acc", "rate": "vat", "row": "item", "rows": "items"}
        return re.sub(r"\b\w+", lambda word: names.get(word[0], word[0]), self.text(steps, "Sums up."))

    def file(self, here, name, there="", other=""):
        lines = [line for line in self.row["imports"].splitlines(True) if there or "OTHER" not in line]
        words = {"HERE": here, "NAME": name, "THERE": there, "OTHER": other}
        text = re.sub("|".join(words), lambda word: words[word[0]], "".join(lines))
        return {f"{self.row.get('root', '')}{here}/{name}.{self.row['suffix']}": text}


@pytest.fixture(params=SAMPLES)
def sample(request):
    return Sample(request.param)


@pytest.fixture
def theseus(repo, monkeypatch, capsys):
    """Runs a command in this process, and gives what it printed."""
    monkeypatch.setattr(os, "environ", clean_environment())
    monkeypatch.chdir(repo.path)

    def run(*arguments):
        capsys.readouterr()
        assert cli.main(list(arguments)) == 0
        return capsys.readouterr().out

    return run


def without_reason(text):
    return "".join(line for line in text.splitlines(True) if WHY not in line)


def test_every_language_has_a_sample_and_agrees_with_its_row():
    assert {*SAMPLES, "tsx", "notebook"} == set(LANGUAGES)
    for name, language in LANGUAGES.items():
        assert {languages.name_of(f"a{suffix}") for suffix in language.suffixes} == {name} == {language.name}
        assert languages.family_of(f"a{language.suffixes[0]}") == language.family
        assert language.grammar[0] in languages.GRAMMAR_WHEELS
    assert {suffix.lower() for suffix in languages.PARSED_SUFFIXES} == {
        suffix for language in LANGUAGES.values() for suffix in language.suffixes
    }
    assert not set(languages.PARSED_SUFFIXES) & set(languages.UNPARSED_SUFFIXES)


def test_only_the_language_of_a_file_is_loaded():
    program = (
        "import sys; from theseus_guard import gate; from theseus_guard.source import languages\n"
        "from theseus_guard.source.syntax.facts import read_facts\n"
        "read_facts(languages.language_of('a.rb'), b'x = 1'); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {name.partition(".")[0] for name in loaded} & set(languages.GRAMMAR_WHEELS) <= {"tree_sitter_ruby"}
    assert not {"hashlib", "importlib.resources"} & set(loaded)  # each would add to every warm check
    assert [name for name in LANGUAGES if f"theseus_guard.source.languages.{name}" in loaded] == ["ruby"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (b"#!/bin/sh\n", "shell"),
        (b"#! /usr/bin/env bash\r\n", "shell"),
        (b"#!/usr/bin/env -S LANG=C python3.12 -u\n", "python"),
        (b"#!/usr/bin/ruby -w", "ruby"),
        (b"#!/usr/bin/env node\n", "javascript"),
        (b"#!/usr/bin/env perl\n", None),
        (b"#!\nbash", None),
        (b"# bash\n", None),
    ],
)
def test_shebang(line, name):
    assert language_of(suffix_of_script(line)) is LANGUAGES.get(name)


def test_shape(sample):
    text = sample.text()
    facts = read_facts(sample.language, text.encode())
    (total,) = [function for function in facts.functions if function.body]
    line = next(number for number, written in enumerate(text.split("\n"), 1) if "total(" in written)
    assert (facts.error_line, total.name, total.line) == (0, "total", line)
    assert sum(function.complexity - 1 for function in facts.functions) == 3


def test_formatting_and_line_endings_change_no_fingerprint(sample):
    def prints(text):
        return [one.body.prints for one in read_facts(sample.language, text.encode()).functions if one.body]

    formatted = sample.text()
    for old, new in sample.row["formatted"].items():
        assert old in formatted
        formatted = formatted.replace(old, new)
    assert prints(formatted) == prints(sample.text()) == prints("\ufeff" + sample.text().replace("\n", "\r\n"))
    assert prints(sample.text().replace("finish", "largest")) != prints(sample.text())


def test_a_file_cut_anywhere_is_read_without_a_crash(sample):
    text = sample.text(STEPS[:1]) + sample.row["imports"]
    assert all(read_facts(sample.language, text[:end].encode()).refusal == "" for end in range(0, len(text), 7))


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (STEPS, ["block duplicate"]),
        ([*STEPS, "add_postage"], ["block near-copy"]),
        ([*STEPS, *OTHER_STEPS], ["block fragment"]),
    ],
    ids=["duplicate", "near-copy", "fragment"],
)
def test_copy(sample, verdict, steps, expected):
    assert verdict({sample.first: sample.text()}, {sample.second: sample.copy(steps)}) == expected


def test_reason_is_guarded_and_restored(sample, repo, theseus):
    repo.commit({sample.first: sample.text()})
    repo.stage({sample.first: without_reason(sample.text())})
    report = json.loads(theseus("report", "--format", "json"))
    assert [(found["rule"], found["level"]) for found in report["findings"]] == [("reason-dropped", "block")]
    assert report["verbatim"]["share"] == 100
    theseus("restore")
    assert (repo.path / sample.first).read_text() == sample.text()


def test_directive_is_no_reason(sample, verdict):
    before = sample.text(why=f"{sample.row['directive']} {WHY}".replace(" (PAY-481)", ""))
    assert verdict({sample.first: before}, {sample.first: without_reason(sample.text())}) == []


def test_find_and_census(sample, repo, theseus):
    repo.commit({sample.first: sample.text(), sample.second: sample.copy(OTHER_STEPS)})
    best = json.loads(theseus("find", "postage", "discount", "--format", "json"))["matches"][0]
    assert (best["path"], best["name"]) == (sample.first, "total")
    groups = json.loads(theseus("census", "--format", "json"))["groups"]
    assert {"constant", "string-set"} <= {group["detector"] for group in groups if group["files"] == 2}


def test_knot(sample, verdict):
    root = sample.row.get("root", "")
    before = {CONFIG: areas(api=f"{root}api/", core=f"{root}core/"), **sample.row.get("manifests", {})}
    before |= sample.file("api", "View", "core", "Money") | sample.file("core", "Money")
    assert verdict(before, sample.file("core", "Label", "api", "View")) == ["block knot"]


def test_conventions(sample):
    scope = Scope(Settings())
    assert [path for path in sample.row["left_out"] if scope.kind(path) == "source" or not language_of(path)] == []
    assert scope.kind(f"shop/latest.{sample.row['suffix']}") == "source"
    header = f"{sample.language.line_comment} Code generated by billgen. DO NOT EDIT.\n"
    script = re.sub(r"^(<\?php\n)?", lambda start: start[0] + header, sample.row["source"])
    assert read_facts(sample.language, sample.row.get("around", "SCRIPT").replace("SCRIPT", script).encode()).generated
