// The part of JSON Schema that an agent's settings use. Compiling so large a schema would cost each start more than reading it does.
import { isFields, lookUp } from './fields.js';
import type { JsonPath } from './json.js';
import { tryRegex } from './regex.js';
import { FLAG, LIST, NUMBER, OBJECT, TEXT, type Kind } from './shape.js';

export interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  minItems?: number;
  items?: Schema;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
}

export interface Violation {
  path: JsonPath;
  cause: string;
}

const TYPES: Record<string, Kind> = {
  string: TEXT,
  number: NUMBER,
  integer: { wanted: 'a whole number', fits: Number.isInteger },
  boolean: FLAG,
  array: LIST,
  object: OBJECT,
  null: { wanted: 'null', fits: (value) => value === null },
};

/** The first thing in a value that does not fit. */
export function violation(value: unknown, schema: Schema, path: JsonPath = []): Violation | undefined {
  const wanted = unmet(value, schema);
  if (wanted)
    return { path, cause: `${path.join('.')} must be ${wanted}, not ${JSON.stringify(value).slice(0, 60)}` };
  if (schema.anyOf) {
    const all = schema.anyOf.map((choice) => violation(value, choice, path));
    // The choice that it gets furthest in is the one that was meant.
    const meant = all.find((each) => each && each.path.length > path.length && each.path.at(-1) !== 'type');
    return all.includes(undefined) ? undefined : (meant ?? all[0]);
  }
  const { items = {}, required = [], properties = {}, additionalProperties: others = true } = schema;
  if (Array.isArray(value))
    return value.map((item, index) => violation(item, items, [...path, index])).find(Boolean);
  if (!isFields(value)) return undefined;
  for (const [key, item] of Object.entries(value)) {
    const inner = lookUp(properties, key) ?? others;
    if (inner === false) return { path: [...path, key], cause: `${[...path, key].join('.')} is not known` };
    const found = inner === true ? undefined : violation(item, inner, [...path, key]);
    if (found) return found;
  }
  const absent = required.find((key) => value[key] === undefined);
  return absent === undefined ? undefined : { path, cause: `${[...path, absent].join('.')} is missing` };
}

function unmet(value: unknown, schema: Schema): string | undefined {
  const {
    minimum,
    exclusiveMinimum,
    maximum,
    minLength = 0,
    maxLength = Infinity,
    pattern,
    minItems = 0,
  } = schema;
  const kinds = [schema.type ?? []].flat().flatMap((type) => TYPES[type] ?? []);
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  const fitsType = kinds.length === 0 || kinds.some((kind) => kind.fits(value));
  if (choices && !choices.includes(value) && (!fitsType || typeof value === typeof choices[0]))
    return choices.map((choice) => JSON.stringify(choice)).join(' or ');
  if (!fitsType) return kinds.map(({ wanted }) => wanted).join(' or ');
  if (typeof value === 'number') {
    if (value <= (exclusiveMinimum ?? -Infinity)) return `above ${exclusiveMinimum}`;
    if (value < (minimum ?? -Infinity)) return `at least ${minimum}`;
    if (value > (maximum ?? Infinity)) return `at most ${maximum}`;
  } else if (typeof value === 'string') {
    if (value.length < minLength)
      return minLength === 1 ? 'text that is not empty' : `at least ${minLength} characters`;
    if (value.length > maxLength) return `at most ${maxLength} characters`;
    if (pattern !== undefined && tryRegex(pattern)?.(value) === false) return `text that matches ${pattern}`;
    if (schema.format === 'uri' && !URL.canParse(value)) return 'a URL';
  }
  return Array.isArray(value) && value.length < minItems ? `an array of at least ${minItems}` : undefined;
}

/** A schema as the kind of a field. */
export function kindOfSchema(schema: Schema): Kind {
  const inner =
    schema.items ?? (typeof schema.additionalProperties === 'object' ? schema.additionalProperties : {});
  const wanted = schema.format === 'uri' ? 'a URL' : unmet(undefined, schema);
  return {
    wanted: `${wanted}${inner.type === 'string' ? ' of strings' : ''}`,
    fits: (value) => !violation(value, schema),
  };
}
