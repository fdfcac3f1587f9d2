import { fieldsOf, stringsIn } from '../base/fields.js';
import type { Trace } from './trace.js';

/** The text that the agent sent the model, in any role. The model's own turns are left out, or a script would find itself. */
export function textSent({ modelRequests }: Pick<Trace, 'modelRequests'>): string {
  const parts = modelRequests.flatMap(({ system, instructions, messages, input }) =>
    [system, instructions, messages, input].flat(),
  );
  const told = parts.filter(
    (part) => fieldsOf(part).role !== 'assistant' && fieldsOf(part).type !== 'function_call',
  );
  const structure = ['type', 'role', 'id', 'tool_use_id', 'call_id', 'cache_control', 'output_config'];
  const content: unknown = JSON.parse(
    JSON.stringify(told, (key, value: unknown) => (structure.includes(key) ? undefined : value)),
  );
  return [...new Set(stringsIn(content))].join('\n');
}
