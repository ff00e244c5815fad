"""The GitHub workflow that `theseus init` writes."""

import json
import re
from string import Template

from theseus_guard.cli.init.yaml_edit import scalar

_WORKFLOW = Template("""\
name: Theseus Guard

# No path filter: a required check that never starts blocks the merge.
on:
  pull_request:
    # A theseus: label declares a move, and an edit can change the target branch.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  pull_request_review:
    types: [submitted, dismissed] # for `acceptance: approved`
  merge_group:
  push:
    branches: [$branch]

permissions:
  contents: read
  pull-requests: write # for the comment and the inline comments
  ${rerun}actions: write # for `acceptance: approved`, so that a review can rerun the check

# No concurrency group: a run that is cancelled leaves the required check red.
jobs:
  theseus:
    name: Theseus Guard # the name of the required check
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          persist-credentials: false
$fetch      - uses: $action
""")

# `uses:` reaches only the GitHub that runs the job.
_FETCH = Template("""\
      - name: Fetch Theseus Guard
        env:
          URL: $url
          REV: $revision
        run: |
          git clone --quiet -- "$$URL" $folder
          git -C $folder checkout --quiet "$$REV" --
""")
_FOLDER = "./.theseus-guard"


def _workflow(action: str, default_branch: str, needs_approval: bool, fetch: str) -> str:
    pattern = re.sub(r"[+!]", r"\\\g<0>", default_branch)  # legal in a branch name, special in a filter
    rerun = "" if needs_approval else "# "
    return _WORKFLOW.substitute(action=scalar(action), branch=scalar(pattern), rerun=rerun, fetch=fetch)


def workflow_text(action: str, default_branch: str, needs_approval: bool) -> str:
    """`action` is a `uses:` value, such as `OWNER/theseus-guard@REF`."""
    return _workflow(action, default_branch, needs_approval, fetch="")


def fetching_workflow_text(url: str, revision: str, default_branch: str, needs_approval: bool) -> str:
    """Gives the workflow for an Action that lives on another host."""
    fetch = _FETCH.substitute(url=json.dumps(url), revision=json.dumps(revision), folder=_FOLDER)
    text = _workflow(_FOLDER, default_branch, needs_approval, fetch).removesuffix("\n")
    return f"{text} # zizmor: ignore[self-repository] the step above puts it there\n"
