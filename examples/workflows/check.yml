# Fails a pull request that makes a doc or a spec stale, with an annotation on each line. It needs no model and no secret.
name: signalbox check

on: pull_request

permissions:
  contents: read

concurrency:
  group: signalbox-check-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/signalbox@v0.1.0
        with:
          # The checkout is a merge into the base branch, so this is the drift that the pull request causes.
          command: check --since HEAD^1
