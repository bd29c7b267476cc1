# A script, since `language: node` cannot install a package whose build prints anything while it is packed.
- id: signalbox-check
  name: signalbox check
  description: Finds the docs and specs that the code has left behind.
  entry: scripts/pre-commit-hook.sh check
  language: script
  # A change to code can make any doc stale, and so can a commit that only deletes files.
  pass_filenames: false
  always_run: true
