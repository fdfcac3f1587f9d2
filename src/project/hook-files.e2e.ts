import { expect, test } from 'vitest';
import { jsonOf } from '../testing/cli.js';
import { GUARDED, repository, shell } from '../testing/git.js';
import { registering } from '../testing/project.js';
const H = '.claude/hooks';

test.each([
  ['python3', 'g.py', 'import rules', 'rules.py'],
  ['node', 'g.js', "require('./rules')", 'rules.js'],
  ['bash', 'g.sh', 'jq -f "$(dirname "$0")/rules.jq"', 'rules.jq'],
])(
  'validate refuses to gut or delete the library of an untested %s hook',
  async (program, script, code, library) => {
    const root = await repository({
      ...GUARDED,
      '.claude/settings.json': registering(
        'PreToolUse',
        `${program} "$CLAUDE_PROJECT_DIR/${H}/other-${script}"`,
      ),
      [`${H}/other-${script}`]: code,
      [`${H}/${library}`]: '\n',
    });
    for (const change of [': >', 'rm']) {
      await shell(root, `${change} ${H}/${library}`);
      const { reasons } = await jsonOf(root, ['validate', '--base', 'HEAD']);
      expect(reasons[0], change).toMatchObject({
        id: 'uncovered-change',
        message: expect.stringContaining('other-g'),
      });
    }
  },
);
