# A script, since `language: node` cannot install a package whose build prints anything while it is packed.
- id: signalbox-check
  name: signalbox check
  description: Finds the docs and specs that this commit leaves behind.
  entry: scripts/pre-commit-hook.sh check --staged
  language: script
  # A change to code can make any doc stale, and so can a commit that only deletes files.
  pass_filenames: false
  always_run: true
# `pre-commit run --all-files` has nothing staged, so CI takes this one.
- id: signalbox-check-all
  name: signalbox check (all of history)
  description: Finds the docs and specs that the code has left behind.
  entry: scripts/pre-commit-hook.sh check
  language: script
  pass_filenames: false
  always_run: true
