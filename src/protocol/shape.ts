export type Fields = Record<string, unknown>;

/** What a field must be. */
export interface Kind {
  wanted: string;
  fits(value: unknown): boolean;
}

export type Shape = Record<string, Kind>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const TEXT: Kind = { wanted: 'a string', fits: (value) => typeof value === 'string' };
export const FLAG: Kind = { wanted: 'true or false', fits: (value) => typeof value === 'boolean' };
export const NUMBER: Kind = { wanted: 'a number', fits: (value) => typeof value === 'number' };
export const OBJECT: Kind = { wanted: 'an object', fits: isFields };
export const LIST: Kind = { wanted: 'an array', fits: Array.isArray };
export const ANYTHING: Kind = { wanted: 'anything', fits: () => true };
export const TEXTS: Kind = {
  wanted: 'an array of strings',
  fits: (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
};

export function oneOf(...choices: string[]): Kind {
  return {
    wanted: choices.map((choice) => `"${choice}"`).join(' or '),
    fits: (value) => choices.some((choice) => choice === value),
  };
}

export function orNull(kind: Kind): Kind {
  return { wanted: kind.wanted, fits: (value) => value === null || kind.fits(value) };
}

/** Describes the first field that is present and does not fit, or that is `required` and absent. */
export function misfit(
  fields: Fields,
  shape: Shape,
  prefix = '',
  required: string[] = [],
): string | undefined {
  for (const [key, kind] of Object.entries(shape)) {
    const value = fields[key];
    if (value === undefined && required.includes(key)) return `${prefix}${key} is missing`;
    if (value !== undefined && !kind.fits(value)) {
      return `${prefix}${key} must be ${kind.wanted}, not ${(JSON.stringify(value) ?? typeof value).slice(0, 60)}`;
    }
  }
  return undefined;
}

export function unknownKey(fields: Fields, shape: Shape): string | undefined {
  return Object.keys(fields).find((key) => !Object.hasOwn(shape, key));
}

/** The entry of a table, for a key that a user chose and that may be `constructor`. */
export function lookUp<Value>(table: Record<string, Value>, key: unknown): Value | undefined {
  return typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** The parsed JSON, or undefined. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The known name that this one differs from only in case and separators. */
export function respelt(name: unknown, known: readonly string[]): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replaceAll(/[_ -]/g, '');
  return typeof name === 'string' && !known.includes(name)
    ? known.find((other) => letters(other) === letters(name))
    : undefined;
}

/** Every string in a JSON value, down to some depth. */
export function stringsIn(value: unknown, depth = 10): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null && depth > 0
    ? Object.values(value).flatMap((item) => stringsIn(item, depth - 1))
    : [];
}
