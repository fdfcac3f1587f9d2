// What differs between the agents' command lines.
import type { Fields } from '../base/fields.js';
import type { Turn } from '../harness/formats.js';
import type { ModelRequest } from '../harness/scripted-model.js';
import type { HookRun, ToolCall } from '../harness/trace.js';
import type { Workspace } from '../sandbox/workspace.js';
import type { Registration } from './hook-entries.js';

/** Where the scripted model listens, in every sandbox. */
export const MODEL_SOCKET = '/tmp/model.sock';

export interface Launch {
  binary: string;
  prompt: string;
  /** This prompt goes on from an earlier one. */
  resumes: boolean;
  confined: boolean;
  allowedTools?: string[];
  tools?: string[];
  pluginDir?: string;
  /** More arguments for the CLI. */
  args?: string[];
  script?: Turn[];
}

export interface Finished {
  /** The JSON objects on its stdout. */
  events: Fields[];
  script: Turn[];
  requests: ModelRequest[];
  workspace: Workspace;
  registrations: Registration[];
}

export interface Reading {
  /** The final result object. */
  result: Fields | undefined;
  output: string;
  toolCalls: ToolCall[];
  hooks: HookRun[];
  /** Tools that were called and do not exist. */
  missingTools: string[];
  /** Why a plugin did not load. */
  pluginError?: string;
}

export interface AgentCli {
  /** What its HOME needs, given where the working directory really is. */
  homeFiles(project: string): Record<string, string>;
  /** The settings as they are written. */
  instrument(settings: Fields): Fields;
  command(launch: Launch): { argv: string[]; env: Record<string, string>; input: string };
  read(finished: Finished): Reading;
}
