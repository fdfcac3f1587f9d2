// scripts/build.ts writes the implementation, from formats.ts.
import type { ValidateFunction } from 'ajv';
import type { Formats } from './formats.js';

export const validators: { [Name in keyof Formats]: ValidateFunction<Formats[Name]> };
