import { execa } from 'execa';
import { expect, test } from 'vitest';
import { repository, shell } from '../../testing/git.js';
import { registering } from '../../testing/project.js';
import { init } from './init.js';

// Its first answer takes over 3 s, and longer than its registration allows.
const FILES = {
  '.claude/hooks/g.sh': `call=$(cat)
case $call in *'terraform destroy'*) echo no >&2; exit 2;; *'echo hello'*) sleep 3.1;; esac\n`,
  '.claude/settings.json': registering('PreToolUse', 'bash .claude/hooks/g.sh', {
    matcher: 'Bash',
    timeout: 3,
  }),
};

async function written() {
  const root = await repository(FILES);
  const { seen } = await init({ root });
  return { seen, files: (await shell(root, 'find .harness-evals -type f | sort | xargs tail -v')).all };
}

test('init writes the same for a slow hook, beside busy loops too', async () => {
  const idle = await written();
  expect(idle.seen).toEqual([{ hook: 'g', cases: 2, does: ['blocks'], unreached: [] }]);
  const loops = Array.from({ length: 4 }, () =>
    execa('sh', ['-c', 'while :; do :; done'], { timeout: 30_000, reject: false }),
  );
  try {
    expect(await written()).toEqual(idle);
  } finally {
    for (const loop of loops) loop.kill();
  }
});
