"""The GitHub workflows that `theseus init` writes."""

import json
import re
from string import Template

from theseus_guard.cli.init.yaml_edit import scalar

_GATE = Template("""\
name: Theseus Guard

# No path filter: a required check that never starts blocks the merge.
on:
  pull_request:
    # A theseus: label declares a move, and an edit can change the target branch.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  ${if_approved}pull_request_review: {types: [dismissed, submitted]} # for `acceptance: approved`
  merge_group:
  push:
    branches: [$branch]

permissions:
  contents: read
  pull-requests: write # for the comment and the inline comments
  ${if_approved}actions: write # for `acceptance: approved`, so that a run can replace the verdict of an earlier one

# No concurrency group: a run that is cancelled leaves the required check red.
jobs:
  theseus:
    name: Theseus Guard # the name of the required check
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: $checkout
        with:
          persist-credentials: false
$action_steps
""")

_MEASURES = Template("""\
name: Theseus Guard measures

# A workflow of its own, since these runs always pass and must not count as the required check.
on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  measures:
    name: Standing measures
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: $checkout
        with:
          fetch-depth: 0
          persist-credentials: false
$action_steps
        id: theseus
      - uses: $upload
        with:
          name: theseus-survey
          path: $${{ steps.theseus.outputs.survey-path }}
""")
_CHECKOUT = "actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0"
_UPLOAD = "actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1"

# `uses:` reaches only the GitHub that runs the job.
_FETCH = Template("""\
      - name: Fetch Theseus Guard
        env:
          URL: $url
          REV: $revision
        run: |
          git clone --quiet -- "$$URL" $folder
          git -C $folder checkout --quiet "$$REV" --
      - uses: $folder # zizmor: ignore[self-repository] the step above puts it there""")


def using(action: str) -> str:
    """Gives the step that runs the Action, from a `uses:` value such as `OWNER/theseus-guard@REF`."""
    return f"      - uses: {scalar(action)}"


def fetching(url: str, revision: str) -> str:
    """Gives the steps that run an Action which lives on another host."""
    return _FETCH.substitute(url=json.dumps(url), revision=json.dumps(revision), folder="./.theseus-guard")


def gate_workflow(action_steps: str, default_branch: str, needs_approval: bool) -> str:
    """Every review starts a run with a verdict of its own, so reviews start one only where they can change it."""
    pattern = re.sub(r"[+!]", r"\\\g<0>", default_branch)  # legal in a branch name, special in a filter
    if_approved = "" if needs_approval else "# "
    return _GATE.substitute(
        action_steps=action_steps, branch=scalar(pattern), if_approved=if_approved, checkout=_CHECKOUT
    )


def with_approval(workflow: bytes) -> bytes:
    """Switches on the lines that `gate_workflow` left as comments."""
    return re.sub(rb"(?m)^( +)# (?=.* # for `acceptance: approved`)", rb"\1", workflow)


def measures_workflow(action_steps: str) -> str:
    return _MEASURES.substitute(action_steps=action_steps, checkout=_CHECKOUT, upload=_UPLOAD)
