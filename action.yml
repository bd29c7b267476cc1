name: signalbox
description: Finds the docs, specs and issues that the code has left behind, reviews changes, and scans for bugs.
branding:
  icon: flag
  color: red

inputs:
  command:
    description: What follows `signalbox` on a command line. Quotes group words, and no shell reads it.
    default: check
  working-directory:
    description: A folder of the repository to run in.
    default: .
  github-token:
    description: For commands that read or write GitHub. With none given, none is used.
    default: ""
  sandbox:
    description: With true, installs bubblewrap and allows it user namespaces, which review and scan need for probes.
    default: "false"
  show-findings:
    description: With false, findings stay out of the log, the annotations and the job summary.
    default: "true"
  cache:
    description: With true, what check and recheck work out from each file is kept for the next run of the workflow.
    default: "true"

outputs:
  exit-code:
    description: 0 clean, 1 could not run, 2 needs attention, 3 incomplete.
    value: ${{ steps.run.outputs.exit-code }}
  reports:
    description: The folder that holds the files below. Each output is empty when there is no such file.
    value: ${{ steps.run.outputs.reports }}
  json:
    description: The path of signalbox.json.
    value: ${{ steps.run.outputs.json }}
  markdown:
    description: The path of signalbox.md.
    value: ${{ steps.run.outputs.markdown }}
  html:
    description: The path of signalbox.html.
    value: ${{ steps.run.outputs.html }}
  sarif:
    description: The path of signalbox.sarif.
    value: ${{ steps.run.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Build signalbox
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/build-once.sh"
    - name: Set up the sandbox
      if: inputs.sandbox == 'true' && runner.os == 'Linux'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/set-up-sandbox.sh"
    - name: Find the cache
      id: cache
      if: inputs.cache == 'true'
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js" --find-cache
    - name: Restore the cache
      id: restore
      if: steps.cache.outputs.folder != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.cache.outputs.folder }}
        key: signalbox-${{ runner.os }}-${{ github.sha }}
        restore-keys: signalbox-${{ runner.os }}-
    - name: Run signalbox
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_SHOW_FINDINGS: ${{ inputs.show-findings }}
      run: exec node "$GITHUB_ACTION_PATH/dist/action.js"
    # A check that finds something fails its step, and its cache is as good as any.
    - name: Save the cache
      if: ${{ !cancelled() && steps.cache.outputs.folder != '' && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.cache.outputs.folder }}
        key: signalbox-${{ runner.os }}-${{ github.sha }}
