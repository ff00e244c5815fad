"""What `init` adds to a user's YAML: every other byte stays, and the reader that matters reads it as before."""

import json
import random

import pytest
import yaml
from pre_commit.yaml import yaml_load

from theseus_guard.cli.init.precommit import CONFIG_PATH, with_hook
from theseus_guard.cli.init.source import Source
from theseus_guard.model import TheseusError

ADDED = {"repo": "https://example.invalid/guard.git", "rev": "1.10", "hooks": [{"id": "theseus"}]}
ENTRY = (CONFIG_PATH, Source(ADDED["repo"], ADDED["rev"]))
ITEMS = [
    ["- repo: meta", "  hooks: [{id: identity}]"],
    ["-   repo: local  # ours: - [x]", "    hooks:", "    -   id: é", "        args: ['--color', \"no\"]"],
    ["-", "  repo: local", "  hooks:", "  - id: x", "    entry: |", "      # not a comment", "      echo"],
    ["- repo: local", "  hooks:", "    - id: x", "      entry: >+", "        kept", "", ""],
    ["- repo: local", "  hooks:", "    - id: x", '      name: "two', '        # lines"', "      files:"],
    ["- {repo: meta,", "   hooks: []}"],
    ["- repo: meta", "  hooks:", "    - id: a", "    # - id: b"],
]
EMPTY = [[" []"], [" [ ]  # none"], ["", "  []"], [""], ["  # none"], [" ~"], [" null # x"], [" [  # none", "  ]"]]
FLOW = [[" [{repo: meta, hooks: []}]"], [" [", "  {repo: 'meta'},  # keep ]", "  ]"], ["", "  [{repo: a}, {repo: b} ]"]]
OTHERS = [["fail_fast: yes"], ["exclude: |", "  (?x)^(", "    repos: a", "  )$"], ["ci:", "  skip: [x]"], ["files:"]]
FILLERS = [[], [], [""], ["# repos:"], ["", "# 🙂 note", ""]]


def repos_lines(pick):
    key = pick.choice(["repos:", "repos:", '"repos":', "repos :"])
    if pick.random() < 0.4:
        first, *rest = pick.choice(EMPTY + FLOW)
        return [key + first, *rest]
    indent = pick.choice(["", "  ", "    "])
    items = [line for item in pick.sample(ITEMS, pick.randint(1, 3)) for line in item + pick.choice(FILLERS)]
    return [key + pick.choice(["", "  # all", " &all"]), *(indent + line if line else "" for line in items)]


def config(pick):
    parts = pick.sample(OTHERS, pick.randint(0, 3)) + ([repos_lines(pick)] if pick.random() < 0.85 else [])
    pick.shuffle(parts)
    margin = pick.choice(["", "", "", "  "])
    lines = [margin + line if line else "" for part in parts for line in part + pick.choice(FILLERS)]
    if pick.random() < 0.1:
        lines = json.dumps(yaml_load("\n".join(lines)) or {}, indent=pick.choice([None, 2])).split("\n")
    lines = pick.choice([[], ["# top"], ["---"], ["%YAML 1.1", "--- # top"]]) + lines
    lines += pick.choice([[], [], ["..."], ["...", "# after"]]) if lines else []
    endings = pick.choice([["\n"], ["\n"], ["\r\n"], ["\n", "\r\n"]])
    text = "".join(line + pick.choice(endings) for line in lines)
    return pick.choice(["", "", "\ufeff"]) + (text.rstrip("\r\n") if pick.random() < 0.3 else text)


def replaced_part(before, after):
    """What is left of `before` once the start and the end that it shares with `after` are taken off."""
    start = next((n for n, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), len(before))
    rest = before[start:]
    return next(rest[:n] for n in range(len(rest) + 1) if after[start:].endswith(rest[n:]))


def is_valid(text):
    try:
        yaml_load(text)
    except yaml.YAMLError:
        return False
    return True


@pytest.mark.parametrize("seed", range(4))
def test_hook_is_one_insertion_and_pre_commit_reads_the_rest_as_before(seed):
    pick = random.Random(seed)
    configs = list(filter(is_valid, (config(pick) for _ in range(60))))
    assert len(configs) > 50
    for before in configs:
        after = with_hook(before.encode(), *ENTRY).decode()
        old, new = yaml_load(before) or {}, yaml_load(after)
        new["repos"].remove(ADDED)
        assert new == old | {"repos": old.get("repos") or []}, before
        if gone := replaced_part(before, after):
            # Only the mark of an empty list makes way. A comment after it stays.
            mark, _, comment = gone.partition("#")
            assert (mark.strip() in ("[]", "[ ]", "~", "null"), comment in after) == (True, True), before
        assert with_hook(after.encode(), *ENTRY) is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x: &x [{repo: meta}]\nrepos: *x\n", "add by hand"),
        (b"x: &x {repos: [{repo: meta}]}\n<<: *x\n", "add by hand"),
        (b"- repo: meta\n", "expected a mapping"),
        ("repos: []\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_cannot_be_added_to_safely_is_refused(content, cause):
    with pytest.raises(TheseusError, match=cause):
        with_hook(content, *ENTRY)
