import { existsSync } from 'node:fs';
import type { Server } from 'node:net';
import { basename } from 'node:path';
import picomatch from 'picomatch';
import type { Agent } from '../agents/agent.js';
import { type AgentCli, MCP_FILE, type CliRun, type Reading } from '../agents/cli.js';
import type { AskCli } from '../agents/confirming.js';
import { where, type Registration } from '../agents/registration.js';
import { fieldsOf, jsonLines, textOf, tryJson, isFields } from '../base/fields.js';
import { asUserError, UserError } from '../base/user-error.js';
import { readRegistry } from '../project/registry.js';
import type { Exit } from '../sandbox/process.js';
import { withSandbox } from '../sandbox/sandbox.js';
import { PLACES } from '../sandbox/spec.js';
import type { Workspace } from '../sandbox/workspace.js';
import { writeAll } from '../sandbox/write-files.js';
import { findAgent } from './binary.js';
import type { Setup } from './formats.js';
import { KeptFiles } from './kept-files.js';
import { layer, type Fixture, type Layers } from './layers.js';
import { setUpAgent, runAgent } from './run-agent.js';
import { ScriptedModel } from './scripted-model.js';

export interface Drive extends Setup, Pick<CliRun, 'allowedTools' | 'tools' | 'args' | 'script'> {
  agent: Agent;
  agentPath?: string;
  /** Each goes on from the one before. */
  prompts: string[];
  confined: boolean;
  timeoutMs: number;
  /** More host paths to show read-only. */
  mounts?: string[];
  /** Fills the working directory, under everything else. */
  fixture?: Fixture;
  /** For a real model, in place of `script`. With them the agent shares the host's network. */
  credentials?: Record<string, string>;
  /** Servers for its hooks to call, each on a socket of this name in /tmp. */
  servers?: Record<string, Server>;
  /** False leaves the hooks' commands as they are, even where the trace then lacks them. */
  recordHooks?: boolean;
  /** More variables for the CLI. */
  env?: Record<string, string>;
  /** Ask the CLI which of the settings it drops. */
  asksWhatLoaded?: boolean;
  signal?: AbortSignal;
}

export interface Driven extends Reading, Pick<AgentCli, 'refusals'> {
  /** Null after a timeout. */
  exitCode: number | null;
  stream: string;
  stderr: string;
  model: Pick<ScriptedModel, 'requests' | 'used' | 'overran'>;
  files: KeptFiles;
  /** The command lines of its hooks. */
  commands?: string[];
  /** The deny rules of the settings that it ran with. */
  denied?: string[];
  /** What the CLI dropped, and the scripted subagents that had turns left. */
  dropped?: string[];
  unfinished?: string[];
}

const NETWORK_FILES = ['/etc/resolv.conf', '/etc/ssl/certs', '/etc/pki/ca-trust/extracted'];

/** Runs a real agent CLI in a fresh working directory and HOME, and leaves no process or folder. */
export async function drive(spec: Drive): Promise<Driven> {
  const { agent, confined, signal } = spec;
  const binary = findAgent(agent, spec.agentPath);
  const layers = layer(agent, spec);
  const guarded = layers.pluginDir === undefined ? [] : [layers.pluginDir];
  const options = {
    repo: layers.plugin,
    confined,
    signal,
    guarded,
    mounts: [
      binary.mount,
      ...guarded,
      ...(spec.mounts ?? []),
      ...(spec.credentials ? NETWORK_FILES.filter((path) => existsSync(path)) : []),
    ],
  };
  try {
    return await withSandbox(options, (sandbox) =>
      sandbox.withWorkspace(
        {
          included: layers.included,
          fixture: typeof spec.fixture === 'string' ? [spec.fixture] : undefined,
          nests: true,
          network: spec.credentials !== undefined,
        },
        async (workspace) => {
          const { exit, ...driven } = await driveIn(workspace, spec, layers, binary.path);
          if (exit.kind === 'not-started') await sandbox.probe();
          if (exit.kind === 'not-started')
            throw new UserError(`the agent's sandbox did not start: ${exit.cause}`);
          if (exit.kind === 'over-limit') throw new UserError(`the agent was ended: ${exit.limit}`);
          if (exit.kind === 'exited' && driven.stream === '') {
            const error = new UserError(
              `${binary.path} exited ${exit.code} without a word on stdout: ${driven.stderr.trim().slice(-1000)}`,
            );
            throw Object.assign(error, { cause: jsonLines(driven.stderr) });
          }
          return driven;
        },
      ),
    );
  } catch (error) {
    signal?.throwIfAborted();
    throw asUserError(error);
  }
}

async function driveIn(
  workspace: Workspace,
  spec: Drive,
  layers: Layers,
  binary: string,
): Promise<Driven & { exit: Exit }> {
  const { agent, script = [] } = spec;
  const { cli, settingsFile: file } = agent;
  const { folders, actual } = workspace;
  const settings = layers.settings(actual(PLACES.repo));
  const files = new Map(layers.files);
  if (settings) files.set(file, JSON.stringify(settings));
  const written = (name: string): unknown =>
    tryJson(
      files
        .get(name)
        ?.toString()
        .replace(/^\uFEFF/, '') ?? '{}',
    );
  const settingsFiles = [...files.keys()].filter((name) => picomatch.isMatch(name, cli.settingsFiles));
  const readAll = (): Registration[] =>
    settingsFiles.flatMap(
      (name) => agent.readHooks({ file: name, agent: agent.name }, written(name)).registrations,
    );
  const hasSettings = settingsFiles.some(
    (name) => !/^\{(?:"hooks":\{\})?\}$/.test(JSON.stringify(written(name)) ?? ''),
  );
  for (const name of spec.recordHooks === false ? [] : settingsFiles) {
    const value = written(name);
    if (cli.instrument && isFields(value)) files.set(name, JSON.stringify(cli.instrument(value)));
  }
  writeAll(folders.project, files);
  const ask = setUpAgent(workspace, agent, binary, fieldsOf(fieldsOf(written(MCP_FILE)).mcpServers));

  const loaded = readAll();
  const registrations = [
    ...loaded,
    ...(layers.pluginDir === undefined
      ? []
      : readRegistry(layers.pluginDir).registrations.filter(
          ({ source }) => source.agent === agent.name && source.plugin?.root === '.',
        )),
  ];
  const dropped = spec.asksWhatLoaded && hasSettings ? await droppedIn(workspace, agent, ask, loaded) : [];

  const model = new ScriptedModel(script);
  const { exit, stream, stderr, events } = await runAgent(workspace, {
    ...spec,
    binary,
    model,
    pluginDir: layers.pluginDir,
  });
  return {
    ...cli.read({ agent, events, calls: model.calls, requests: model.requests, workspace, registrations }),
    exit,
    exitCode: exit.kind === 'exited' ? exit.code : null,
    stream,
    stderr,
    model,
    dropped,
    refusals: cli.refusals,
    unfinished: model.unfinished,
    commands: registrations.map(({ command, args = [] }) => [command, ...args].join(' ')),
    denied: [fieldsOf(fieldsOf(written(file)).permissions).deny].flat().map(textOf),
    files: KeptFiles.from(workspace.files),
  };
}

async function droppedIn(
  workspace: Workspace,
  agent: Agent,
  ask: AskCli,
  registrations: Registration[],
): Promise<string[]> {
  const listing = await agent.confirming.list?.(ask, [], workspace.actual(PLACES.project));
  // A CLI that cannot be asked is judged by our rules.
  const unlisted = registrations.filter((registration) =>
    listing ? listing.has(registration) === false : registration.isDropped,
  );
  return [
    ...(listing?.errors ?? []).map(
      ({ file, cause }) => `${agent.title} drops settings in ${basename(file)}: ${cause}`,
    ),
    ...new Set(unlisted.map((each) => `${agent.title} did not load a hook for ${where(each)}`)),
  ];
}
