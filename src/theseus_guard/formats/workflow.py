"""The GitHub workflow that `theseus init` writes."""

import json
import re
from string import Template

_WORKFLOW = Template("""\
name: Theseus Guard

# No path filter: a required check that never starts blocks the merge.
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled] # a theseus: label declares a move
  merge_group:
  push:
    branches: [$branch]

permissions:
  contents: read
  pull-requests: write # for the comment and the inline comments

# An older run must not overwrite the comment of a newer one.
concurrency:
  group: theseus-$${{ github.event_name }}-$${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  theseus:
    name: Theseus Guard # the name of the required check
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
      - uses: $action
""")


def _scalar(text: str) -> str:
    """Quoted unless YAML is sure to read it as this string."""
    is_plain = re.fullmatch(r"(?!(true|false|null|yes|no|on|off|y|n)$)([a-z]|\./)[\w./@-]*", text, re.IGNORECASE)
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def workflow_text(action: str, default_branch: str) -> str:
    """`action` is a `uses:` value, such as `OWNER/theseus-guard@REF`."""
    pattern = re.sub(r"[+!]", r"\\\g<0>", default_branch)  # legal in a branch name, special in a filter
    return _WORKFLOW.substitute(action=_scalar(action), branch=_scalar(pattern))
