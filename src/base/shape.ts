import { isFields, type Fields } from './fields.js';

/** What a field must be. */
export interface Kind {
  wanted: string;
  fits(value: unknown): boolean;
}

export type Shape = Record<string, Kind>;

/** One kind for each option, so that the type checker keeps the two in step. */
export type ShapeOf<Options> = Record<keyof Options, Kind>;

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
