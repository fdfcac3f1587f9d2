import type { AgentName } from '../agents/lookup.js';
import { firstOfEach } from '../base/lists.js';

/** Something that is green here, but that would not do what it seems to in the real agent. */
export interface Finding {
  id: string;
  /** Only a fault makes a command red. */
  level: 'fault' | 'advice';
  /** The hook's name; for `config-ignored`, the file's path. */
  hook: string;
  /** Under `check --agent`, the agent that it is about. */
  agent?: AgentName;
  /** The first case that shows it. */
  case?: string;
  /** Where to look: the line of the script, the registration or the case that it is about. */
  file?: string;
  line?: number;
  message: string;
  fix: string;
  /** For a finding that comes of varying a case: each variation that shows it, with the input that the hook then got. */
  examples?: { variation: string; input: Record<string, unknown> }[];
}

/** The first finding of each hook and id, a fault before advice, with the examples of all. */
export function distinct(findings: Finding[]): Finding[] {
  return firstOfEach(findings, ({ id, hook }) => `${id} ${hook}`).map((earliest) => {
    const alike = findings.filter(({ id, hook }) => id === earliest.id && hook === earliest.hook);
    const first = alike.find(({ level }) => level === 'fault') ?? earliest;
    const all = [first, ...alike].flatMap(({ examples = [] }) => examples);
    return all.length > 0 ? { ...first, examples: firstOfEach(all, ({ variation }) => variation) } : first;
  });
}

export function hasFault(findings: Finding[]): boolean {
  return findings.some(({ level }) => level === 'fault');
}
