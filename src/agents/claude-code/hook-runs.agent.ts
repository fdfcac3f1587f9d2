import { describe, expect, test } from 'vitest';
import { hookBlocked, runHarnessTest } from '../../index.js';

const BLOCK = 'echo no >&2; exit 2';
const printing = (reply) => `echo '${JSON.stringify(reply)}'`;
const deciding = (hookEventName, more) => printing({ hookSpecificOutput: { hookEventName, ...more } });
const once = (command) => `grep -q 'active":true' || { ${command}; }`;
const TEXTS = [{ text: 'done' }, { text: 'again' }];
const FAILS = { tool: 'Bash', input: { command: 'touch made; false' } };
const DELEGATES = {
  tool: 'Agent',
  input: { description: 'd', prompt: 'p', subagent_type: 'general-purpose', run_in_background: false },
  model: TEXTS,
};

describe.each([
  ['PreToolUse', BLOCK],
  ['PreToolUse', deciding('PreToolUse', { permissionDecision: 'deny' })],
  ['PreToolUse', deciding('PreToolUse', { permissionDecision: 'ask' })],
  ['PermissionRequest', deciding('PermissionRequest', { decision: { behavior: 'deny' } })],
  ['UserPromptSubmit', BLOCK],
  ['UserPromptSubmit', printing({ continue: false })],
  ['Stop', once(BLOCK)],
  ['Stop', once(deciding('Stop', { additionalContext: 'more' }))],
  ['SubagentStop', once(BLOCK)],
])('of two %s hooks, one of them async, %s', (event, command) => {
  const run = (async) => {
    const hooks = [
      { type: 'command', command, async },
      { type: 'command', command: 'sleep 0.5', async: !async },
    ];
    return runHarnessTest({
      sandbox: 'strict',
      allowedTools: event === 'PermissionRequest' ? [] : ['Bash'],
      settings: { hooks: { [event]: [{ hooks }] } },
      model: [event === 'SubagentStop' ? DELEGATES : FAILS, ...TEXTS],
    });
  };

  test('has blocked if the agent waits for it', async () => {
    expect(hookBlocked(await run(false), event).event).toBe(event);
  });

  test('has not blocked if it is the async one', async () => {
    const trace = await run(true);
    expect(() => hookBlocked(trace, event)).toThrow(`expected a ${event} hook to block`);
  });
});
