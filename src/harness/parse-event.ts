import { agentCalled, type AgentOrCommand } from '../agents/lookup.js';
import type { AgentEvent } from '../agents/stream.js';
import { isFields, tryJson } from '../base/fields.js';
import { UserError } from '../base/user-error.js';

/** The events in one line of an agent's stream: none for a line of no interest. A line that is no event throws. */
export function parseEvent(agent: AgentOrCommand, line: string): AgentEvent[] {
  const { stream } = agentCalled(agent);
  if (line.trim() === '') return [];
  const value = tryJson(line.trim());
  if (isFields(value) && typeof value.type === 'string') return stream.parse(value);
  throw new UserError(`${agent} printed a line that is no JSON event: ${JSON.stringify(line.slice(0, 200))}`);
}
