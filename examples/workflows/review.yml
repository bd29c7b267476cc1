# Reviews each pull request, and posts the findings on it. A fork's is reviewed when a maintainer labels it `signalbox`.
# Set the secret ANTHROPIC_API_KEY and the variable SIGNALBOX_MODEL.
#
# pull_request_target gives a fork's review the model key. So never check out the pull request here: signalbox fetches
# it, takes its rules from the base, and runs its code only in a sandbox that has no secret.
name: signalbox review

on:
  pull_request_target:
    types: [opened, synchronize, reopened, ready_for_review, labeled]

permissions: {}

jobs:
  review:
    if: >-
      (github.event.action == 'labeled' && github.event.label.name == 'signalbox') ||
      (github.event.action != 'labeled' && !github.event.pull_request.draft &&
      github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency:
      group: signalbox-review-${{ github.event.pull_request.number }}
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
          command: review --pr ${{ github.event.pull_request.number }} --setup-network --max-jobs 60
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
          command: review post '${{ runner.temp }}/review/signalbox.json' --pr ${{ github.event.pull_request.number }}
          github-token: ${{ github.token }}
