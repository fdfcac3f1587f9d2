// A public function refuses an option that it does not know: ignoring a misspelt one could turn a red run green.
import { isFields } from '../base/fields.js';
import { COUNT, requireShape } from '../base/require-shape.js';
import { FLAG, TEXT, type Kind, type ShapeOf } from '../base/shape.js';
import type { CheckOptions, SessionOptions } from './options.js';

export const SIGNAL: Kind = { wanted: 'an AbortSignal', fits: (value) => value instanceof AbortSignal };
export const SHARD: Kind = { wanted: '{index, count}', fits: isFields };

export const ROOT_OPTIONS: ShapeOf<Pick<SessionOptions, 'root' | 'signal'>> = { root: TEXT, signal: SIGNAL };
export const SESSION_OPTIONS: ShapeOf<SessionOptions> = { ...ROOT_OPTIONS, jobs: COUNT, sandbox: FLAG };
export const CHECK_OPTIONS: ShapeOf<CheckOptions> = { ...SESSION_OPTIONS, agent: TEXT };

export function requireOptions<Options>(
  functionName: string,
  options: Options,
  shape: ShapeOf<Options>,
  required: (keyof Options & string)[] = [],
): void {
  requireShape(options, shape, `the options of ${functionName}`, required);
}
