import type { AgentName } from '../agents/agent.js';
import { toFindings, type Finding } from '../findings/finding.js';
import type { Project } from '../project/project.js';

/** One finding for each settings file from which the agent drops hooks. */
export function configFindings({ registry, config }: Project, agent: AgentName | undefined): Finding[] {
  const hasOwn = registry.registrations.some(({ source }) => source.agent === agent);
  const faults = registry.faults.filter(({ source }) => !hasOwn || source.agent === agent);
  return [...new Set(faults.map(({ source }) => source.file))].flatMap((file) => {
    const message = faults
      .flatMap((fault) => (fault.source.file === file ? `${fault.message}.` : []))
      .join(' ');
    const fix =
      'Correct the file; the agent gives no warning. Its shape is {"hooks": {"<Event>": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}}.';
    return toFindings([{ id: 'config-ignored', message, fix }], { hook: file }, config.ignore_findings);
  });
}
