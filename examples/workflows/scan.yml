# Every night, scans the default branch in four shards, and files each new bug once.
# Set the secret ANTHROPIC_API_KEY and the variable SIGNALBOX_MODEL.
#
# Anyone can read a public repository's logs and artifacts, and a finding may be a vulnerability. So there the findings
# stay out of the logs, and the shards travel encrypted under the model key, which both jobs have.
name: signalbox scan

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: signalbox-scan

env:
  SIGNALBOX_AGENT: api
  SIGNALBOX_MODEL: ${{ vars.SIGNALBOX_MODEL }}

jobs:
  # These run probes that a model wrote, and so cannot write to GitHub.
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          # The base branch is fetched again, which only a private repository needs a login for.
          persist-credentials: ${{ github.event.repository.private }}
      - uses: OWNER/signalbox@v0.1.0
        id: signalbox
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          command: >-
            scan --at ${{ github.sha }} --shard ${{ matrix.shard }}/4 --save '${{ runner.temp }}/shard.json'
            --setup-network --max-jobs 100
          sandbox: true
          show-findings: false
      # An incomplete shard is kept too, and the merge reports what it left out.
      - name: Encrypt the shard
        if: ${{ !cancelled() && steps.signalbox.outputs.json != '' }}
        env:
          KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: openssl enc -aes-256-cbc -pbkdf2 -pass env:KEY -in "$RUNNER_TEMP/shard.json" -out "$RUNNER_TEMP/$SHARD.enc"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.signalbox.outputs.json != '' }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/${{ matrix.shard }}.enc
          retention-days: 1

  # This job can write, and so runs no probe.
  file:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: ${{ github.event.repository.private }}
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Decrypt the shards
        env:
          KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          for file in "$RUNNER_TEMP"/shards/*.enc; do
            openssl enc -d -aes-256-cbc -pbkdf2 -pass env:KEY -in "$file" -out "${file%.enc}.json"
          done
      - uses: OWNER/signalbox@v0.1.0
        id: signalbox
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          command: >-
            scan --at ${{ github.sha }} --live --approve-scope filesystem,git,github --fail-on never --merge
            '${{ runner.temp }}/shards/1.json' '${{ runner.temp }}/shards/2.json'
            '${{ runner.temp }}/shards/3.json' '${{ runner.temp }}/shards/4.json'
          github-token: ${{ github.token }}
          show-findings: ${{ github.event.repository.private }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && github.event.repository.private && steps.signalbox.outputs.reports != '' }}
        with:
          name: signalbox-scan
          path: ${{ steps.signalbox.outputs.reports }}
