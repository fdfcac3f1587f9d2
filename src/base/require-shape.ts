// Checks what a program hands us. It may hold functions, so no JSON Schema can.
import { isFields } from './fields.js';
import { misfit, unknownKey, type Kind, type Shape } from './shape.js';
import { didYouMean } from './spelling.js';
import { UserError } from './user-error.js';

export const FUNCTION: Kind = { wanted: 'a function', fits: (value) => typeof value === 'function' };
export const COUNT: Kind = {
  wanted: 'a whole number above 0',
  fits: (value) => Number.isSafeInteger(value) && Number(value) > 0,
};

export function requireShape(value: unknown, shape: Shape, what: string, required: string[] = []): void {
  if (!isFields(value)) throw new UserError(`${what} must be an object`);
  const unknown = unknownKey(value, shape);
  if (unknown !== undefined)
    throw new UserError(`${what}: unknown key "${unknown}"`, {
      hint: didYouMean(unknown, Object.keys(shape)),
    });
  const cause = misfit(value, shape, '', required);
  if (cause) throw new UserError(`${what}: ${cause}`);
}
