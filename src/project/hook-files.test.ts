import { expect, test } from 'vitest';
import { project, registering } from '../testing/project.js';
import { filesOf } from './hook-files.js';
import { loadProject } from './project.js';

const filesOfHook = (command, files) => {
  const root = project({ '.claude/settings.json': registering('PreToolUse', command), ...files });
  return filesOf(root, loadProject(root).untested[0]).all.toSorted();
};
const H = '.claude/hooks';
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

test.each([
  [
    'a Python module, and what that imports',
    `python3 ${H}/g.py`,
    {
      [`${H}/g.py`]: 'import sys, rules as r',
      [`${H}/rules.py`]: 'from lib.words import (\n  bad,\n)',
      ...empty(`${H}/lib/__init__.py`, `${H}/lib/words.py`),
    },
  ],
  [
    'a module on a path of its own',
    `uv run ${H}/g.py`,
    {
      [`${H}/g.py`]: 'sys.path.insert(0, os.path.join(HERE, "utils"))\nimport rules',
      ...empty(`${H}/utils/rules.py`),
    },
  ],
  [
    'rules in a data file',
    `python3 ${H}/g.py`,
    { [`${H}/g.py`]: 'open(Path(__file__).parent / "deny.yaml")', ...empty(`${H}/deny.yaml`) },
  ],
  [
    'a required file, without its ending',
    `node ${H}/g.js`,
    {
      [`${H}/g.js`]: "require('../../lib/rules'); require('./more')",
      ...empty('lib/rules.js', `${H}/more/index.cjs`),
    },
  ],
  [
    'TypeScript, imported as .js',
    `npx tsx ${H}/g.ts`,
    { [`${H}/g.ts`]: "import { bad } from './rules.js';", ...empty(`${H}/rules.ts`) },
  ],
  [
    'a jq program, and its module',
    `${H}/g`,
    {
      [`${H}/g`]: '#!/bin/sh\njq -rf "$(dirname "$0")/rules.jq"',
      [`${H}/rules.jq`]: 'include "words";',
      ...empty(`${H}/words.jq`),
    },
  ],
  [
    'patterns for grep',
    `bash ${H}/g.sh`,
    { [`${H}/g.sh`]: 'grep -qf "$CLAUDE_PROJECT_DIR/policy/deny.txt"', ...empty('policy/deny.txt') },
  ],
  [
    'two scripts that source each other',
    `bash ${H}/g.sh`,
    { [`${H}/g.sh`]: '. "${0%/*}/lib"', [`${H}/lib`]: '#!/bin/sh\n. "${0%/*}/g.sh"' },
  ],
  ['a script behind a variable', `d=${H}; sh "$PWD/$d/../../tools/g.sh"`, empty('tools/g.sh')],
  [
    'a script in a folder that is in a variable',
    `bash ${H}/g.sh`,
    {
      [`${H}/g.sh`]: 'S="$CLAUDE_PROJECT_DIR/scripts"; CMD="bash $S/c.sh --strict"; $CMD',
      ...empty('scripts/c.sh'),
    },
  ],
  [
    'a script in a command of Python',
    `python3 ${H}/g.py`,
    {
      [`${H}/g.py`]: 'os.system(f"bash {d}/c.sh --strict"); run([os.path.join(d, "scripts", "d.sh")])',
      ...empty('scripts/c.sh', 'scripts/d.sh'),
    },
  ],
  [
    'libraries by a glob, and a list',
    `bash ${H}/g.sh`,
    {
      [`${H}/g.sh`]: 'for f in "$D"/lib/*.sh; do . "$f"; done < "$D/../rules.txt"',
      ...empty(`${H}/lib/a.sh`, '.claude/rules.txt'),
    },
  ],
  ['a module that is run', 'python3 -m guards.push', empty('guards/push.py')],
  ['a script behind a computed folder', 'd=$(realpath .); sh "$d/tools/g.sh"', empty('tools/g.sh')],
])('%s', (_, command, files) => {
  expect(filesOfHook(command, { ...files, ...empty(`${H}/other.py`, 'README.md') })).toEqual(
    Object.keys(files).toSorted(),
  );
});

test('a file that a guard protects, or that a comment mentions, is not its own', () => {
  const files = {
    [`${H}/g.sh`]:
      '# see old.sh\n[[ $1 == package.json || $1 == "README.md" || $1 == setup.py ]] # as "src/app.js"',
    ...empty(`${H}/old.sh`, 'package.json', 'README.md', `${H}/README.md`, 'setup.py', 'src/app.js'),
  };
  expect(filesOfHook(`bash ${H}/g.sh`, files)).toEqual([`${H}/g.sh`]);
});
