import { registering, type Files } from './project.js';

export const TABLE = '.harness-evals/golden/guard/cases.yaml';

/** A guard that depends on the branch, with a table over two states. */
export const TABLED: Files = {
  '.gitignore': '.harness-evals/results/\n',
  '.claude/settings.json': registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', {
    matcher: 'Bash',
  }),
  '.claude/hooks/guard.sh': `cmd=$(jq -r .tool_input.command)
[ "$(git branch --show-current 2>/dev/null)" = main ] || exit 0
if [[ $cmd == *'git push'* || $cmd == *'git commit'* ]]; then
  echo "Not on main: $cmd" >&2
  exit 2
fi
`,
  '.harness-evals/config.json': { ignore_findings: ['bypassed', 'blocks-harmless'] },
  '.harness-evals/states/on-main/setup.sh': 'git init -q -b main\n',
  '.harness-evals/states/on-main/fixture/README.md': 'About.\n',
  '.harness-evals/states/on-topic/setup.sh': 'git init -q -b topic\n',
  [TABLE]: `# Never on the release branch.
- decision: block
  state: on-main
  model_sees: ["~Not on", "~main"] # both
  bash:
    - git push
    - 'git commit -m "fix: typo"'
- {decision: none, state: on-main, bash: git status}
- decision: none
  state: on-topic
  bash: git push
`,
};
