- id: hookgold
  name: hookgold
  description: Test the staged coding-agent hooks
  # The project's own copy, so that a commit and CI are judged by the same version.
  entry: npx --no hookgold run --staged
  language: system
  pass_filenames: false
  always_run: true
