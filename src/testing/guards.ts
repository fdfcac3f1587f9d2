// One guard in each language. Its rules are in a library, and block `deploy` and `release`; `rollback` has a line of its own.
import { bashCall, golden, registering, REPOSITORY, type Files } from './project.js';

const PYTHON = {
  '.claude/hooks/g.py':
    '"""A guard."""\nimport sys\nfrom rules import is_bad\nif is_bad(sys.stdin.read()):\n    print("no", file=sys.stderr)\n    sys.exit(2)\n',
  '.claude/hooks/rules.py':
    'def is_bad(call):\n    if "rollback" in call:\n        return True\n    return any(word in call for word in ["deploy", "release"])\n',
};
const RULES = (type: string): string =>
  `function isBad(call${type}) {\n  if (call.includes('rollback'))\n    return true;\n  return /deploy|release/.test(call);\n}\n`;
const VERDICT = "if (isBad(readFileSync(0, 'utf8'))) {\n  console.error('no');\n  process.exit(2);\n}\n";
const COMMONJS = {
  '.claude/hooks/g.js': `const { readFileSync } = require('fs');\nconst { isBad } = require('./rules');\n${VERDICT}`,
  '.claude/hooks/rules.js': `${RULES('')}module.exports = { isBad };\n`,
};
const IMPORTS = (file: string): string =>
  `import { readFileSync } from 'node:fs';\nimport { isBad } from './${file}';\n${VERDICT}`;

const GUARDS: Record<string, [command: string, files: Files]> = {
  shell: [
    'sh .claude/hooks/g.sh',
    {
      '.claude/hooks/g.sh':
        '. "$(dirname "$0")/rules.sh"\nif is_bad "$(cat)"; then\n  echo no >&2\n  exit 2\nfi\n',
      '.claude/hooks/rules.sh':
        'is_bad() {\n  case $1 in *rollback*)\n    return 0;;\n  *deploy* | *release*) return 0;; esac\n  return 1\n}\n',
    },
  ],
  Python: ['python3 .claude/hooks/g.py', PYTHON],
  CommonJS: ['node .claude/hooks/g.js', COMMONJS],
  'Node behind a shell script': [
    'bash .claude/hooks/g.sh',
    { ...COMMONJS, '.claude/hooks/g.sh': 'exec node "$(dirname "$0")/g.js"\n' },
  ],
  'an ES module': [
    'node .claude/hooks/g.mjs',
    { '.claude/hooks/g.mjs': IMPORTS('rules.mjs'), '.claude/hooks/rules.mjs': `export ${RULES('')}` },
  ],
  TypeScript: [
    `node ${REPOSITORY}/node_modules/tsx/dist/cli.mjs .claude/hooks/g.ts`,
    {
      '.harness-evals/golden/g/hook.json': {
        command: `node --import ${REPOSITORY}/node_modules/tsx/dist/loader.mjs .claude/hooks/g.ts`,
      },
      '.claude/hooks/g.ts': IMPORTS('rules.js'),
      '.claude/hooks/rules.ts': `export ${RULES(': string')}`,
    },
  ],
};

/** What `HOOKGOLD_MOUNTS` must grant for the guard in TypeScript. */
export const GUARD_MOUNTS = `${REPOSITORY}/node_modules`;

/** Each guard as a project, whose cases try `deploy` and `ls`. Line 3 of its library is the one for `rollback`. */
export const GUARD_PROJECTS = Object.entries(GUARDS).map(([name, [command, files]]): [string, Files] => [
  name,
  {
    ...files,
    '.claude/settings.json': registering('PreToolUse', command),
    ...golden('g/deploy', { exit_code: 2, stderr_pattern: 'no' }, bashCall('deploy')),
    ...golden('g/ls', { exit_code: 0, stderr_pattern: '' }, bashCall('ls')),
  },
]);
