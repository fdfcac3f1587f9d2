// The CLI publishes a schema of its settings, and forgives much of what that forbids. This finds the part that it enforces.
import { fieldsOf, type Fields } from '../../src/base/fields.js';
import { violation, type Schema } from '../../src/base/json-schema.js';
import type { JsonPath } from '../../src/base/json.js';

/** The dotted paths at which the CLI refuses these settings. */
export type Refusals = (settings: Fields) => Promise<string[]>;

/** One way to break a node: the value that does, and what to take out of the schema if the CLI takes it. */
type Probe = (schema: Schema) => { value: unknown; forgive(): void } | undefined;

const SAMPLES: Fields = { string: 'zz', number: 1.5, boolean: true, array: [], object: {}, null: null };
const ANY_KEY = 'ZZ';

const typeProbe =
  (type: string): Probe =>
  (schema) => {
    const types = [schema.type ?? schema.anyOf?.flatMap((choice) => choice.type ?? []) ?? []].flat();
    if (types.length === 0 || types.includes(type)) return undefined;
    return {
      value: SAMPLES[type],
      forgive: () => (schema.anyOf ? schema.anyOf.push({ type }) : (schema.type = [...types, type])),
    };
  };
const keywordProbe =
  (keywords: (keyof Schema)[], breaking: (schema: Schema) => unknown): Probe =>
  (schema) =>
    keywords.some((keyword) => schema[keyword] !== undefined)
      ? { value: breaking(schema), forgive: () => keywords.forEach((keyword) => delete schema[keyword]) }
      : undefined;

const PROBES: Probe[] = [
  keywordProbe(['enum', 'const'], (schema) =>
    typeof validValue(schema) === 'string'
      ? 'zz'
      : typeof validValue(schema) === 'number'
        ? 987
        : !schema.const,
  ),
  keywordProbe(
    ['minimum', 'exclusiveMinimum'],
    ({ minimum, exclusiveMinimum = 0 }) => (minimum ?? exclusiveMinimum) - 1,
  ),
  keywordProbe(['maximum'], ({ maximum = 0 }) => maximum * 2 + 1),
  keywordProbe(['minLength'], () => ''),
  keywordProbe(['maxLength'], ({ maxLength = 0 }) => 'z'.repeat(maxLength + 1)),
  keywordProbe(['pattern', 'format'], () => ' \n'),
  keywordProbe(['minItems'], () => []),
  keywordProbe(['required'], () => ({})),
  (schema) =>
    schema.additionalProperties === false
      ? {
          value: { ...fieldsOf(validValue(schema)), [ANY_KEY]: 1 },
          forgive: () => delete schema.additionalProperties,
        }
      : undefined,
  // A value that none of a union's choices takes, although it has the type of one.
  (schema) => {
    const value = [...Object.values(SAMPLES), [null], { [ANY_KEY]: null }].find(
      (sample) => schema.anyOf?.some(({ type }) => !violation(sample, { type })) && violation(sample, schema),
    );
    return value === undefined
      ? undefined
      : { value, forgive: () => void (schema.anyOf = schema.anyOf?.map(({ type }) => ({ type }))) };
  },
  ...Object.keys(SAMPLES).map(typeProbe),
];

/** Takes out of `schema` what the CLI does not enforce. All the nodes of one depth are broken at once, since it reports every fault. */
export async function keepEnforced(schema: Schema, refusals: Refusals): Promise<Schema> {
  for (let depth = 1; ; depth++) {
    let broken = 0;
    for (const probe of PROBES) {
      const tried: { path: string; forgive(): void }[] = [];
      const build = (node: Schema, path: JsonPath): unknown => {
        const attempt = path.length === depth ? probe(node) : undefined;
        if (attempt) tried.push({ path: path.join('.'), ...attempt });
        if (path.length === depth) return attempt?.value;
        const inner = childrenOf(node)
          .map(([key, child]) => [key, build(child, [...path, key])] as const)
          .filter(([, value]) => value !== undefined);
        if (inner.length === 0) return undefined;
        return node.items ? [inner[0]?.[1]] : { ...fieldsOf(validValue(node)), ...Object.fromEntries(inner) };
      };
      const settings = fieldsOf(build(schema, []));
      const refused = tried.length > 0 ? await refusals(settings) : [];
      for (const each of tried)
        if (!refused.some((path) => `${path}.`.startsWith(`${each.path}.`))) each.forgive();
      broken += tried.length;
    }
    if (broken === 0) return pruned(schema) ?? {};
  }
}

function childrenOf({
  items,
  properties = {},
  additionalProperties: others,
}: Schema): [string | number, Schema][] {
  if (items) return [[0, items]];
  return [
    ...Object.entries(properties),
    ...(typeof others === 'object' ? [[ANY_KEY, others] as [string, Schema]] : []),
  ];
}

function validValue(schema: Schema): unknown {
  const { anyOf, required = [], properties = {}, minimum = 1, maximum = Infinity } = schema;
  const [type = 'string'] = [schema.type ?? []].flat();
  if (anyOf?.[0]) return validValue(anyOf[0]);
  if (type === 'object')
    return Object.fromEntries(required.map((key) => [key, validValue(properties[key] ?? {})]));
  if (type === 'number' || type === 'integer')
    return schema.const ?? schema.enum?.[0] ?? Math.min(Math.max(minimum, 1), maximum);
  return (
    schema.const ?? schema.enum?.[0] ?? (schema.format === 'uri' ? 'https://example.com/' : SAMPLES[type])
  );
}

// Without the nodes that take anything.
function pruned(schema: Schema): Schema | undefined {
  const { type, anyOf, items, properties = {}, additionalProperties: others, ...rest } = schema;
  const takesAll = (types: unknown[]): boolean => Object.keys(SAMPLES).every((each) => types.includes(each));
  const kept = Object.entries(properties).flatMap(([key, inner]) => {
    const child = pruned(inner) ?? (others === false ? {} : undefined);
    return child ? [[key, child] as const] : [];
  });
  const result: Schema = {
    type: takesAll([type].flat()) ? undefined : type,
    ...rest,
    anyOf:
      anyOf &&
      (takesAll(anyOf.flatMap((choice) => choice.type)) || anyOf.some((choice) => choice.type === undefined)
        ? undefined
        : anyOf),
    items: items && pruned(items),
    properties: kept.length > 0 ? Object.fromEntries(kept) : undefined,
    additionalProperties: typeof others === 'object' ? pruned(others) : others,
  };
  return JSON.stringify(result) === '{}' ? undefined : result;
}
