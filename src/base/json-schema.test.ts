import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { violation } from './json-schema.js';

const key = fc.constantFrom('a', 'b');
const scalar = fc.constantFrom(null, true, 0, 1, 1.5, -1, '', 'a', 'ab');
const { value, schema } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
  schema: fc.oneof(
    { maxDepth: 2 },
    fc.record(
      {
        type: fc.constantFrom('string', 'number', 'integer', 'boolean', ['null', 'string']),
        minimum: fc.nat(1),
        maxLength: fc.nat(1),
        pattern: fc.constant('^a'),
      },
      { requiredKeys: [] },
    ),
    fc.record({ type: fc.constant('string'), enum: fc.constant(['a', '']) }),
    fc.record(
      { type: fc.constant('array'), items: tie('schema'), minItems: fc.nat(1) },
      { requiredKeys: [] },
    ),
    fc.record(
      {
        properties: fc.dictionary(key, tie('schema')),
        required: fc.uniqueArray(key),
        additionalProperties: fc.boolean(),
      },
      { requiredKeys: [] },
    ),
    fc.record({ anyOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }) }),
  ),
}));

test('a value fits a schema exactly where ajv says so', () => {
  const ajv = new Ajv({ strict: false });
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (own, values) => {
      const fits = ajv.compile(own);
      expect(values.map((each) => violation(each, own) === undefined)).toEqual(
        values.map((each) => fits(each)),
      );
    }),
  );
});
