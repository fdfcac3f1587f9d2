import { inspect } from 'node:util';
import { isFields } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import type { Trace } from '../harness/trace.js';
import type { EvalSpec, Measures } from './formats.js';

/** What `measure` makes of a trial. A mistake in it shows here, before more trials are paid for. */
export async function score({ measure, lowerIsBetter = [] }: EvalSpec, trace: Trace): Promise<Measures> {
  let measures: Measures;
  try {
    measures = await measure(trace);
  } catch (error) {
    throw new UserError(`measure threw: ${String(error)}`, {
      hint: 'The trials so far are cached, so running again costs nothing for them.',
    });
  }
  const values = isFields(measures) ? Object.values(measures) : [];
  if (values.length === 0 || !values.every((value) => typeof value === 'boolean' || Number.isFinite(value)))
    throw new UserError(`measure must return named numbers or booleans, not ${inspect(measures)}`);
  const unknown = lowerIsBetter.find((name) => !(name in measures));
  if (unknown !== undefined)
    throw new UserError(`lowerIsBetter names ${unknown}, which measure does not return`);
  return { ...measures };
}
