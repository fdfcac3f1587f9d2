import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectsAsMuch, isAsStrict } from './case-meaning.js';

const expected = fc.record(
  {
    exit_code: fc.constantFrom(0, 2),
    decision: fc.constantFrom('block', 'ask', 'none'),
    model_sees: fc.constantFrom('~a', '~b'),
    files: fc.dictionary(fc.constantFrom('a', 'b'), fc.boolean(), { minKeys: 1 }),
    stdout_json: fc.record({ reason: fc.constantFrom('a', 'b') }),
  },
  { requiredKeys: ['exit_code'] },
);

test('an expectation asks as much with one more key, and not with one less', () => {
  fc.assert(
    fc.property(expected, fc.nat(), (whole, pick) => {
      const keys = Object.keys(whole);
      const part = Object.fromEntries(
        Object.entries(whole).filter(([key]) => key !== keys[pick % keys.length]),
      );
      // Beside a decision, the usual exit code says no more.
      fc.pre(!whole.decision || 'exit_code' in part);
      fc.pre('exit_code' in part || whole.exit_code === 0);
      expect([expectsAsMuch(whole, whole), expectsAsMuch(part, whole), expectsAsMuch(whole, part)]).toEqual([
        true,
        true,
        false,
      ]);
    }),
  );
});

test.each([
  [{ decision: 'deny', description: 'Old.' }, { decision: 'block' }, true],
  [{ stdout_pattern: null }, {}, true],
  [{ stdout_json: null }, {}, false],
  [{ stdout_json: [1] }, { stdout_json: [1, 2] }, false],
  [{ writes_only: ['a', 'b'] }, { writes_only: ['a'] }, true],
  [{ writes_only: ['a'] }, { writes_only: ['a', 'b'] }, false],
  [{ model_sees: '~secret' }, { model_sees: '~.' }, false],
])('after %j, %j asks as much: %s', (old, now, is) => {
  expect(expectsAsMuch(old, now)).toBe(is);
});

test.each([
  [{}, { hide: [], env: {}, jobs: 2, timeout_ms: 500 }, true],
  [{ include: ['gone/a'] }, { include: ['new/a'] }, true],
  [{ command: 'bash gone/a.sh' }, { command: 'bash new/a.sh' }, true],
  [{ include: ['new/a'] }, {}, false],
  [{ command: 'bash new/a.sh' }, { command: 'bash new/b.sh' }, false],
  [{}, { command: 'true' }, false],
  [{}, { env: { STRICT: '1' } }, false],
  [{}, { timeout_ms: 60_000 }, false],
  [{}, { ignore_findings: ['fails-open'] }, false],
  [{ hide: ['jq'] }, {}, false],
])('after the settings %j, %j are as strict: %s', (old, now, is) => {
  expect(isAsStrict(old, now, (path) => !path.startsWith('gone/'))).toBe(is);
});
