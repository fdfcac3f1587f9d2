import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeEvent } from '../../events/make.js';
import { DEFAULT_AGENT } from '../lookup.js';
import { permissions } from './permissions.js';

const denying = (rule) => ({ kind: 'deny', rule });
const covered = (of, by) =>
  permissions
    .examples(denying(of))
    .map((call) => makeEvent(DEFAULT_AGENT, 'PreToolUse', call))
    .filter((sent) => permissions.matching([denying(of)], sent).length > 0)
    .map((sent) => permissions.matching([denying(by)], sent).length > 0);

test.each([
  ['Bash', 'Bash(ex*)'],
  ['Bash(git push:*)', 'Bash(git push example)'],
  ['Read(./vault/**)', 'Read(./vault/*.pem)'],
  ['Read(.env)', 'Read(/.env)'],
  ['Edit(//etc/**)', 'Edit(//etc/example)'],
  ['Read(~/.ssh/**)', 'Read(~/.ssh/id_*)'],
  ['WebFetch', 'WebFetch(domain:example.com)'],
  ['WebFetch(domain:*.example.com)', 'WebFetch(domain:www.example.com)'],
  ['mcp__db', 'mcp__db__drop'],
  ['Skill(deploy *)', 'Skill(deploy)'],
  ['Agent', 'Agent(Explore)'],
])('%s has an example that %s misses, and covers all of its examples', (wide, narrow) => {
  expect(covered(wide, narrow)).toContain(false);
  expect(new Set(covered(narrow, wide))).toEqual(new Set([true]));
});

test('a rule for a command has an example that it loses when a star is narrowed', () => {
  const words = fc.array(fc.constantFrom('git', 'push', '-f', 'example', '*'), { maxLength: 3 });
  fc.assert(
    fc.property(words, fc.constantFrom('e*', '*e', 'example', '* *'), (before, narrower) => {
      const start = ['run', ...before].join(' ');
      expect(covered(`Bash(${start} to *)`, `Bash(${start} to ${narrower})`)).toContain(false);
    }),
  );
});
