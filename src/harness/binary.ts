import { resolve } from 'node:path';
import type { AgentName } from '../agents/agent.js';
import { callerPath, findCommand, realPath } from '../base/paths.js';
import { UserError } from '../base/user-error.js';

const BINARIES = {
  'claude-code': { command: 'claude', variable: 'HOOKGOLD_CLAUDE', install: '@anthropic-ai/claude-code' },
  codex: { command: 'codex', variable: 'HOOKGOLD_CODEX', install: '@openai/codex' },
};

export interface Binary {
  path: string;
  /** What a sandbox must show for it to start. */
  mount: string;
}

/** `given`, else the agent's variable, else PATH. */
export function findAgent(agent: AgentName, given?: string): Binary {
  const { command, variable, install } = BINARIES[agent];
  const chosen = given ?? (process.env[variable] || command);
  const found = chosen.includes('/')
    ? findCommand(resolve(chosen), ['/'])
    : findCommand(chosen, callerPath());
  const path = found && realPath(found);
  if (!path) {
    throw new UserError(
      chosen === command ? `${command} is not on PATH` : `the agent ${chosen} is no executable file`,
      {
        hint: `Install it with: npm install -g ${install}. Or give its path in agentPath or ${variable}.`,
      },
    );
  }
  // A package's launcher starts a binary from a package beside it.
  return { path, mount: /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path };
}
