name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/set-up-sandbox.sh
      - run: .ci/run

  # .ci/run needs Debian or Ubuntu. Elsewhere the tests skip what needs a program that is missing.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            tests: --exclude 'test/package/**'
          # The other tests run POSIX shell lines, or need the sandbox.
          - os: windows-latest
            tests: test/check test/drift test/syntax test/github test/recheck test/runs/answers test/runs/host test/system
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: node dist/cli.js check
      - run: npm test -- ${{ matrix.tests }}

  # The action as its users get it, on our own docs.
  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
