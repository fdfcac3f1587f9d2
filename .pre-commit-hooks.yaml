- id: hookgold
  name: hookgold
  description: Test the coding-agent hooks
  # The project's own copy, so that a commit and CI are judged by the same version.
  # Git names its index only during a commit. Otherwise, as under --all-files, everything is tested.
  entry: sh -c 'if [ -n "$GIT_INDEX_FILE" ]; then npx --no hookgold run --staged; else npx --no hookgold run && npx --no hookgold check; fi'
  language: system
  # The older name of this stage, which every release of pre-commit takes.
  stages: [commit]
  pass_filenames: false
  always_run: true
