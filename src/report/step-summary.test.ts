import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bashCall } from '../testing/project.js';
import { summaryOf } from './step-summary.js';

const MARKUP = [
  '|',
  '`',
  '\n',
  '\r',
  '</code>',
  '<img src=x>',
  '[a](b)',
  '**',
  '\\',
  '@team',
  '#1',
  'https://a.b',
  'www.a.b',
  '&lt;',
  '$x$',
  'a ',
];

test("a hook's text stays text, and in its own cell", () => {
  const text = fc.array(fc.constantFrom(...MARKUP), { minLength: 1 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (own) => {
      const changes = [{ hook: own, input: bashCall(own), before: 'block', after: 'none', when: own }];
      const summary = summaryOf({
        accepted: false,
        passed: 1,
        total: 1,
        changes,
        reasons: [{ id: 'weakened', message: own }],
      });
      const bare = summary.replaceAll(
        /<code>((?:&#\d+;|(?!:\/|www\.)[^\n\r&<>|`*_[\]\\~!$@#])*)<\/code>/g,
        'TEXT',
      );
      expect(bare.split('\n').slice(-4)).toEqual([
        '| TEXT | now lets through | TEXT | block | none |',
        '',
        '**weakened** TEXT',
        '',
      ]);
    }),
  );
});
