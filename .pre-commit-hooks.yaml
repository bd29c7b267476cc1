- id: signalbox-check
  name: signalbox check
  entry: signalbox check
  language: node
  pass_filenames: false
  always_run: true
