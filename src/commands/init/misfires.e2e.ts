import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { write, project, registering } from '../../testing/project.js';
import { check } from '../check/check.js';
import { run } from '../run/run.js';
import { init } from './init.js';

const guard = (reply) => `grep -q 'frob --all' || exit 0\n${reply}`;
const prints = (value) => `echo '${JSON.stringify(value)}'`;
const DENY = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'No.' };
const PYTHON =
  "import json, sys\nif 'frob --all' in sys.stdin.read():\n    print(json.dumps({'action': 'block'}))\n";
const NODE =
  "if (require('fs').readFileSync(0, 'utf8').includes('frob --all')) console.log(JSON.stringify({ block: true }));";

function adopted(script, { event = 'PreToolUse', program = 'sh', file = 'g.sh', ...entry } = {}) {
  const matcher = event === 'PreToolUse' ? 'Bash' : undefined;
  return project({
    [`.claude/hooks/${file}`]: script,
    '.claude/settings.json': registering(event, `${program} "$CLAUDE_PROJECT_DIR/.claude/hooks/${file}"`, {
      matcher,
      ...entry,
    }),
  });
}

test.each([
  ['a verdict at the top', guard(prints({ permissionDecision: 'deny' }))],
  ['no event name', guard(prints({ hookSpecificOutput: { permissionDecision: 'deny' } }))],
  ['a word that is no decision', guard(prints({ decision: 'deny' }))],
  ['capitals', guard(prints({ hookSpecificOutput: { ...DENY, permissionDecision: 'DENY' } }))],
  ['a stray line', guard(`echo Checking.; ${prints({ hookSpecificOutput: DENY })}`)],
  ['a missing brace', guard(`echo '{"decision": "block"'`)],
  ['stderr', guard(`${prints({ hookSpecificOutput: DENY })} >&2`)],
  ['a consent that is false', guard(prints({ allow: false }))],
  ['a key of its own, in Python', PYTHON, { program: 'python3', file: 'g.py' }],
  ['a flag of its own, in JavaScript', NODE, { program: 'node', file: 'g.js' }],
  ['context at the top', guard(prints({ additionalContext: 'Careful.' })), { event: 'UserPromptSubmit' }],
  ['exit 1', guard('echo No. >&2; exit 1'), {}, 'exit-does-not-block'],
  ['an async exit 2', guard('echo No. >&2; exit 2'), { async: true }, 'differs-when-registered'],
  ['an async deny', guard(prints({ hookSpecificOutput: DENY })), { async: true }, 'differs-when-registered'],
])('init finds a hook that tries to act with %s', async (_, script, how = {}, id = 'reply-ignored') => {
  const root = adopted(script, how);
  const { seen, findings, written } = await init({ root });
  expect(seen[0].does).toContain('tries-in-vain');
  for (const found of [findings, (await run({ root })).findings, (await check({ root })).findings])
    expect(found).toContainEqual(expect.objectContaining({ id, level: 'fault' }));
  const rows = parse(readFileSync(join(root, written.at(-1)), 'utf8'));
  expect(rows.map(({ decision }) => decision)).not.toContain('block');
});

test.each([
  ['sleep 900', {}, 'fault'],
  ['yes', {}, 'fault'],
  ['sleep 900', { async: true }, 'advice'],
])('check reports a registered hook that runs %s, with %j', async (script, entry, level) => {
  const root = adopted(script, entry);
  write(root, { '.harness-evals/config.json': { timeout_ms: 1000 } });
  expect((await check({ root })).findings).toContainEqual(
    expect.objectContaining({ id: 'never-ends', level }),
  );
});
