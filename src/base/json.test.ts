import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from './json.js';
import { UserError } from './user-error.js';

const parse = (text) => parseJson(text, { file: 'f.json', line: 1 });

test('reads whatever JSON.stringify writes, in any layout', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.nat(4), fc.constantFrom('\n', '\r\n'), (value, indent, eol) => {
      const text = JSON.stringify(value, null, indent).replaceAll('\n', eol);
      expect(parse(text).value).toEqual(JSON.parse(text));
    }),
  );
});

test('damaged JSON is read as JSON.parse reads it, or refused with a place', () => {
  fc.assert(
    fc.property(
      fc.json(),
      fc.nat(),
      fc.constantFrom('', '"', ',', '}', '\\', '\n', ':'),
      (json, at, junk) => {
        const text = json.slice(0, at % json.length) + junk + json.slice((at % json.length) + 1);
        const attempt = (read, isRefusal) => {
          try {
            return read();
          } catch (error) {
            return isRefusal(error) ? 'refused' : error;
          }
        };
        const ours = attempt(
          () => parseJson(text, { file: 'f', line: 1 }, { repeatedKeys: true }).value,
          (error) => error instanceof UserError && error.location?.column,
        );
        expect(ours).toEqual(
          attempt(
            () => JSON.parse(text),
            (error) => error instanceof SyntaxError,
          ),
        );
      },
    ),
    { numRuns: 500 },
  );
});

test.each([
  ['{\n  "a": 1,\n}', 'f.json:2:9: invalid JSON: trailing comma'],
  ['{\r\n  "a": 1\r\n  "b": 2\r\n}', 'f.json:3:3: invalid JSON: comma expected'],
  ['{\n  // why\n}', 'f.json:2:3: invalid JSON: comments are not allowed'],
  ['{"a": "\\d"}', 'f.json:1:7: invalid JSON: invalid escape'],
  ['', 'f.json:1:1: invalid JSON: the file is empty'],
  ['{"a": 1,\n "a": 2}', 'f.json:2:2: the key "a" is given twice'],
  ['['.repeat(100_000), 'f.json:1:201: JSON is nested over 200 levels deep'],
])('error %#', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test('200 levels are allowed, and brackets in strings are no levels', () => {
  expect(parse(`${'['.repeat(200)}"\\"[[["${']'.repeat(200)}`).value).toBeInstanceOf(Array);
});

test('a value that a repeated key replaces is given with its path and place', () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), fc.integer(), (key, first, last) => {
      const [name, lost] = [JSON.stringify(key), JSON.stringify(first)];
      const text = `{"outer": [{\n${name}: ${lost}, ${name}: ${last}}]}`;
      const { replaced } = parseJson(text, { file: 'f.json', line: 1 }, { repeatedKeys: true });
      expect(
        replaced.map(({ path, value, location }) => [path, JSON.stringify(value), location.line]),
      ).toEqual([[['outer', 0, key], lost, 2]]);
    }),
  );
});
