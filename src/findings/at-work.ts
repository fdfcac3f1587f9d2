import { playVariant } from '../play/change.js';
import { acts } from '../play/effect.js';
import type { CaseCall } from './subjects.js';

/** Whether the hook does anything in one of these calls. Only where none shows a sign of it are their files recorded. */
export async function isAtWork(calls: CaseCall[]): Promise<boolean> {
  if (calls.some(({ effect }) => acts(effect))) return true;
  for (const call of calls)
    if ((await playVariant(call, call.plan)).results.some(({ effect }) => acts(effect))) return true;
  return false;
}
