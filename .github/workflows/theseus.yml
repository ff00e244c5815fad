name: Theseus Guard

# No path filter: a required check that never starts blocks the merge.
on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled] # a theseus: label declares a move
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # for the comment and the inline comments

# An older run must not overwrite the comment of a newer one.
concurrency:
  group: theseus-${{ github.event_name }}-${{ github.event.pull_request.number || github.sha }}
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
      - uses: ./ # zizmor: ignore[self-repository] older runners know only this form
