import { resolve } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { callerPath, findCommand, realPath } from '../base/paths.js';
import { UserError } from '../base/user-error.js';

export interface Binary {
  path: string;
  /** What a sandbox must show for it to start. */
  mount: string;
}

/** `given`, else the agent's variable, else PATH. */
export function findAgent(agent: Agent, given?: string): Binary {
  const { program: command, variable, npmPackage } = agent.cli;
  const chosen = given ?? (process.env[variable] || command);
  const found = chosen.includes('/')
    ? findCommand(resolve(chosen), ['/'])
    : findCommand(chosen, callerPath());
  const path = found && realPath(found);
  if (!path) {
    throw new UserError(
      chosen === command ? `${command} is not on PATH` : `the agent ${chosen} is no executable file`,
      {
        hint: `Install it with: npm install -g ${npmPackage}. Or give its path in agentPath or ${variable}.`,
      },
    );
  }
  // A package's launcher starts a binary from a package beside it.
  return { path, mount: /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path };
}
