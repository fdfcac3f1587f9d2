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
  /** In `check`, where to look: the line at fault, or else the hook's registration. */
  file?: string;
  line?: number;
  message: string;
  fix: string;
}

/** The first finding of each hook and id. */
export function distinct(findings: Finding[]): Finding[] {
  return firstOfEach(findings, ({ id, hook }) => `${id} ${hook}`);
}

export function hasFault(findings: Finding[]): boolean {
  return findings.some(({ level }) => level === 'fault');
}
