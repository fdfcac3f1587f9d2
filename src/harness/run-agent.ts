import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import type { Server } from 'node:net';
import { basename, join } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { MODEL_SOCKET, type CliRun } from '../agents/cli.js';
import type { AskCli } from '../agents/confirming.js';
import { jsonLines, type Fields } from '../base/fields.js';
import { foldersUpFrom } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import type { Exit } from '../sandbox/process.js';
import { PLACES } from '../sandbox/spec.js';
import type { Workspace } from '../sandbox/workspace.js';
import { writeAll } from '../sandbox/write-files.js';
import type { ScriptedModel } from './scripted-model.js';

export interface AgentRun extends Omit<CliRun, 'prompt' | 'resumes'> {
  agent: Agent;
  model: ScriptedModel;
  /** Each goes on from the one before. */
  prompts: string[];
  /** The first goes on from an earlier run in this workspace. */
  resumes?: boolean;
  timeoutMs: number;
  /** More variables for the CLI. */
  env?: Record<string, string>;
  credentials?: Record<string, string>;
  /** Servers for its hooks to call, each on a socket of this name in /tmp. */
  servers?: Record<string, Server>;
}

export interface AgentOutput {
  /** Of the first prompt that did not end by itself, or else of the last. */
  exit: Exit;
  stream: string;
  stderr: string;
  /** The JSON objects of the stream. */
  events: Fields[];
}

/** Sets up a real agent to start in this workspace and to take it for the project. Returns a way to run the CLI's own subcommands there. */
export function setUpAgent(workspace: Workspace, agent: Agent, binary: string, mcpServers?: Fields): AskCli {
  const { folders, actual } = workspace;
  const project = actual(PLACES.project);
  writeAll(folders.home, Object.entries(agent.cli.homeFiles(project, mcpServers)));
  // Unconfined, it would look for its settings beside a .git above the scratch folder. An empty one ends its search, and git ignores it.
  const nearest = foldersUpFrom(project).find((folder) => existsSync(join(folder, '.git')));
  if (project !== PLACES.project && nearest !== undefined && nearest !== project)
    mkdirSync(join(project, '.git'));
  return askerIn(workspace, agent, binary);
}

function askerIn(workspace: Workspace, { cli }: Agent, binary: string): AskCli {
  return async (args, input, awaits) => {
    const { env } = cli.command({ binary, prompt: '', resumes: false, confined: true, script: [] });
    const command = {
      argv: [binary, ...args],
      env,
      input: Buffer.from(input),
      timeoutMs: 60_000,
      plain: true,
      awaits,
    };
    return workspace.actual((await workspace.run(command)).stdout.toString());
  };
}

/** Runs an agent's CLI in a workspace, once for each prompt. */
export async function runAgent(workspace: Workspace, run: AgentRun): Promise<AgentOutput> {
  const { agent, model, prompts, timeoutMs, credentials: secrets } = run;
  const socket = (name: string): string => {
    const path = join(workspace.folders.tmp, name);
    rmSync(path, { force: true, recursive: true });
    return path;
  };
  const servers = Object.entries(run.servers ?? {});
  const exits: Exit[] = [];
  await model.listen({ path: socket(basename(MODEL_SOCKET)) });
  try {
    for (const [name, server] of servers) await once(server.listen(socket(name)), 'listening');
    for (const prompt of prompts) {
      const { argv, env, input } = agent.cli.command({
        ...run,
        prompt,
        resumes: run.resumes === true || exits.length > 0,
      });
      exits.push(
        await workspace.run({
          argv,
          env: { ...env, ...run.env },
          input: Buffer.from(input),
          timeoutMs,
          secrets,
          plain: true,
        }),
      );
    }
  } finally {
    model.close();
    for (const [, server] of servers) server.close();
  }
  const exit = exits.find(({ kind }) => kind !== 'exited') ?? exits.at(-1);
  if (!exit) throw new UserError('there is no prompt');
  const stream = exits.map(({ stdout }) => stdout.toString()).join('');
  return {
    exit,
    stream,
    stderr: exits.map(({ stderr }) => stderr.toString()).join(''),
    events: jsonLines(stream),
  };
}
