import { AGENTS } from '../agents/lookup.js';
import { stringsIn } from '../base/fields.js';
import type { Trace } from './trace.js';

/** The text that the agent sent the model, in any role. The model's own turns are left out, or a script would find itself. */
export function textSent({ modelRequests }: Pick<Trace, 'modelRequests'>): string {
  const told = modelRequests.flatMap((body) => AGENTS.flatMap(({ cli }) => cli.modelApi.toldParts(body)));
  const structure = ['type', 'role', 'id', 'tool_use_id', 'call_id', 'cache_control', 'output_config'];
  const content: unknown = JSON.parse(
    JSON.stringify(told, (key, value: unknown) => (structure.includes(key) ? undefined : value)),
  );
  return [...new Set(stringsIn(content))].join('\n');
}
