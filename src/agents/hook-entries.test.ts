import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentNamed } from './lookup.js';

const readFile = (source, file) => agentNamed(source.agent).readHooks(source, file);
const SETTINGS = { file: 'f', agent: 'claude-code' };
const CODEX = { file: 'f', agent: 'codex' };
const group = (entry, more) => ({ hooks: [{ type: 'command', command: 'true', ...entry }], ...more });
const guard = (...groups) => ({ hooks: { PreToolUse: groups } });

// Each was measured on the real agent.
test.each([
  [SETTINGS, { ...guard(group()), model: 1 }, /model must be a string.*none of the hooks/],
  [SETTINGS, { ...guard(group()), permissions: { allow: 'Bash' } }, /permissions.allow must be an array/],
  [SETTINGS, guard(group({ timeout: 0 })), /timeout/],
  [SETTINGS, guard(group({}, { matcher: ['Bash'] })), /matcher must be a string/],
  [SETTINGS, guard(group({ type: undefined })), /type is missing/],
  [SETTINGS, guard({ type: 'command', command: 'true' }), /not inside a "hooks" array/],
  [SETTINGS, guard(group(), group({ type: 'prompt' })), /prompt is missing, so none/],
  [SETTINGS, { hooks: { preToolUse: [group()] } }, /spelt PreToolUse/],
  [SETTINGS, { hooks: { Stop: [group({ timeout: '5' })] } }, /so this hook is not loaded/],
  [SETTINGS, { PreToolUse: [group()] }, /outside "hooks"/],
  [SETTINGS, { ...guard(group()), disabled: [group()] }, /"disabled" stand in the wrong place/],
  [CODEX, guard(group({ async: true, onFailure: 'block' })), /refuses "async"/],
  [CODEX, { hooks: { SessionEnd: [group({ onFailure: 'block' })] } }, /on SessionEnd/],
  [CODEX, { ...guard(group()), model: 'x' }, /does not know the key "model"/],
  [CODEX, { hooks: { Stop: [group({ timeout: '5' })] } }, /none of the hooks/],
])('fault %#', (source, file, cause) => {
  expect(readFile(source, file).faults).toMatchObject([{ cause: expect.stringMatching(cause) }]);
});

test.each([
  [SETTINGS, { ...guard(group({ extra: 1, timeout: 0.5 })), theme: 1, unknown: 1, env: { A: 1 } }],
  [
    SETTINGS,
    {
      hooks: {
        ...guard(group(), { hooks: [{ type: 'prompt', prompt: 'ok?' }] }).hooks,
        Future: [group()],
        description: 'x',
      },
    },
  ],
  [CODEX, { ...guard(group({ timeout: 0 }, { matcher: null })), description: 'x' }],
])('tolerated %#', (source, file) => {
  expect(readFile(source, file)).toMatchObject({
    faults: [],
    registrations: expect.arrayContaining([
      expect.objectContaining({ event: 'PreToolUse', command: 'true' }),
    ]),
  });
});

test('whatever the entries are, a command is registered or a fault is named', () => {
  const junk = fc.dictionary(
    fc.constantFrom('type', 'timeout', 'args', 'if', 'async', 'matcher'),
    fc.jsonValue({ maxDepth: 1 }),
  );
  fc.assert(
    fc.property(junk, junk, fc.jsonValue({ maxDepth: 2 }), (entry, more, sibling) => {
      // A junk sibling is nearly always a fault itself, so the group is also read alone.
      for (const siblings of [[], [sibling]]) {
        const { registrations, faults } = readFile(SETTINGS, guard(group(entry, more), ...siblings));
        expect(registrations.length + faults.length).toBeGreaterThan(0);
      }
    }),
    { numRuns: 500 },
  );
});
