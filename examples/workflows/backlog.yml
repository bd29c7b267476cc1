# Every week, rechecks each open issue and keeps one comment on those that may no longer be true. It needs no model.
name: signalbox backlog

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

permissions:
  contents: read
  issues: write
  pull-requests: read

concurrency: signalbox-backlog

jobs:
  recheck:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          # The base branch is fetched again, which only a private repository needs a login for.
          persist-credentials: ${{ github.event.repository.private }}
      - uses: OWNER/signalbox@v0.1.0
        id: signalbox
        with:
          command: recheck --all --comment --fail-on never
          github-token: ${{ github.token }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.signalbox.outputs.reports != '' }}
        with:
          name: signalbox-backlog
          path: ${{ steps.signalbox.outputs.reports }}
