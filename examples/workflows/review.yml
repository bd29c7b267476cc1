# Reviews each pull request, and posts the findings on it. Set the secret ANTHROPIC_API_KEY and the variable SIGNALBOX_MODEL.
#
# A fork's pull request gets no model key by itself, so a maintainer asks for its review: with
# `gh workflow run review.yml -f pr=NUMBER`, or with the label `signalbox`. In a public repository the label works only
# where an Actions policy allows pull_request_target.
#
# Both ways give a fork's review the model key. So never check out the pull request here: signalbox fetches it, takes
# its rules from the base, and runs its code only in a sandbox that has no secret.
name: signalbox review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]
  pull_request_target:
    types: [labeled]
  workflow_dispatch:
    inputs:
      pr:
        description: The pull request's number
        type: number
        required: true

env:
  PR: ${{ github.event.pull_request.number || inputs.pr }}

permissions: {}

jobs:
  review:
    # Dependabot's pull requests get no secrets either.
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event.action == 'labeled' && github.event.label.name == 'signalbox') ||
      (github.event.action != 'labeled' && !github.event.pull_request.draft && github.actor != 'dependabot[bot]' &&
      github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency:
      group: signalbox-review-${{ github.event.pull_request.number || inputs.pr }}
      cancel-in-progress: true
    permissions:
      contents: read
      pull-requests: read
    env:
      IS_OURS: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
    outputs:
      json: ${{ steps.signalbox.outputs.json }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: ${{ env.IS_OURS }}
      # Set up here whatever your build and tests need, such as actions/setup-python. Use no cache.
      - uses: OWNER/signalbox@v0.1.0
        id: signalbox
        env:
          SIGNALBOX_AGENT: api
          SIGNALBOX_MODEL: ${{ vars.SIGNALBOX_MODEL }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          command: review --pr ${{ env.PR }} --setup-network --max-jobs 60
          sandbox: true
          # No token where a fork's code runs.
          github-token: ${{ env.IS_OURS == 'true' && github.token || '' }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.signalbox.outputs.reports != '' }}
        with:
          name: signalbox-review
          path: ${{ steps.signalbox.outputs.reports }}

  # This job can write, and so runs none of the pull request's code.
  post:
    needs: review
    if: ${{ !cancelled() && needs.review.outputs.json != '' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v8
        with:
          name: signalbox-review
          path: ${{ runner.temp }}/review
      - uses: OWNER/signalbox@v0.1.0
        with:
          command: review post '${{ runner.temp }}/review/signalbox.json' --pr ${{ env.PR }}
          github-token: ${{ github.token }}
