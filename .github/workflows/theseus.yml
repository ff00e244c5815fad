name: Theseus Guard

# No path filter: a required check that never starts blocks the merge.
on:
  pull_request:
    # A theseus: label declares a move, and an edit can change the target branch.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  # pull_request_review: {types: [dismissed, submitted]} # for `acceptance: approved`
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # for the comment and the inline comments
  # actions: write # for `acceptance: approved`, so that a run can replace the verdict of an earlier one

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
      - uses: ./ # zizmor: ignore[self-repository] older runners know only this form
