import { fieldsOf, type Fields } from '../../base/fields.js';

const STATUSES: unknown[] = [429, 529];
const KINDS: unknown[] = ['rate_limit', 'rate_limit_error', 'overloaded', 'overloaded_error'];

/** Whether a thrown error, a result or an event of the stream says so, in a field of its own. Text is never searched: a task may be about 429. */
export function isRateLimit(thing: unknown, depth = 3): boolean {
  if (depth === 0) return false;
  if (Array.isArray(thing)) return thing.some((item) => isRateLimit(item, depth));
  const { status, api_error_status, error_status, type, error, cause, rate_limit_info }: Fields =
    fieldsOf(thing);
  return (
    [status, api_error_status, error_status].some((value) => STATUSES.includes(value)) ||
    [type, error].some((value) => KINDS.includes(value)) ||
    (fieldsOf(rate_limit_info).status === 'rejected' && fieldsOf(rate_limit_info).isUsingOverage !== true) ||
    [error, cause].some((inner) => isRateLimit(inner, depth - 1))
  );
}
