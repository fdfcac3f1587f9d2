// What `confirm` needs of an agent: to make its real CLI raise an event, and to say what it loaded.
import { fieldsOf, textOf, type Fields, lookUp } from '../base/fields.js';
import { shellQuoted } from '../base/quoting.js';
import type { Plugin, Registration } from './registration.js';
import type { Decision } from './reply.js';
import type { Turn } from './script.js';

export interface PlannedTurn {
  /** A function is given the request that it answers. */
  turn: Turn | ((body: Fields) => Turn);
  /** The index of the case's call that this turn makes. */
  call?: number;
}

/** How to bring about an event. When its turns are used up, the model only says that it is done. */
export interface EventPlan {
  prompts?: string[];
  turns?: PlannedTurn[];
  subagentTurns?: PlannedTurn[];
  args?: string[];
  /** MCP servers that it needs, where arguments cannot give them. */
  servers?: Fields;
  /** Files that it needs in the working directory. */
  files?: Record<string, string>;
}

export interface EventRequest {
  event: string;
  /** Whole inputs, as the agent would send them. Only tool calls come several at once. */
  inputs: [Fields, ...Fields[]];
  /** The fields that the case itself states, for the first of them. */
  stated: Fields;
  /** The registrations of the hook. */
  registrations: Registration[];
  /** What the hook decides on the first of them under `run`. */
  decision?: Decision;
  /** The calls are approved beforehand, so that only a hook can stop them. */
  isApproved: boolean;
  /** Where hookgold's own programs are. */
  programs: string;
}

/** A session in which one hook runs, each other is silent, and no command of the shell tool runs. */
export interface SessionRequest {
  /** The plugins to load. */
  plugins: Plugin[];
  /** The registrations that are to run. */
  registrations: Registration[];
  /** The events that `programs`/witness is to be registered for. */
  witnessed: string[];
  servers?: Fields;
  programs: string;
  /** Rewrites the sandbox's paths to where they really are. */
  actual: (text: string) => string;
}

export interface SessionSetUp {
  /** Files for HOME, and for `programs`. */
  home: Record<string, string>;
  programs: Record<string, string>;
  /** The CLI is run with each of these first. */
  before: string[][];
  args: string[];
  env: Record<string, string>;
}

/** What a CLI says that it loaded. */
export interface Listing {
  /** Whether it lists this one; undefined for a kind that it never lists. */
  has(registration: Registration): boolean | undefined;
  /** `file` is a path in the sandbox. */
  errors: { file: string; cause: string }[];
}

/** Runs the CLI with these arguments and this stdin, which stays open until `awaits` is printed. It gives the stdout. */
export type AskCli = (args: string[], input: string, awaits?: RegExp) => Promise<string>;

export interface Confirming {
  /** A string says why it cannot be done. */
  plan(request: EventRequest): EventPlan | string;
  setUp(request: SessionRequest): SessionSetUp;
  /** The file's text with the hooks that `setUp` cannot reach rewritten; undefined if it has none. */
  rewritten?(file: string, text: string, programs: string): string | undefined;
  /** Globs of the project's files that bear on its hooks, beside its `settingsFiles`. */
  alsoReads?: string[];
  /** What it is given of a settings file that only this user has, and that may hold keys. */
  withoutSecrets?(text: string): string;
  /** `args` are those of the session. Undefined if it gives no answer that can be read. */
  list?(ask: AskCli, args: string[], project: string): Promise<Listing | undefined>;
  /** Who settled whether a call may run, if its stream says so. */
  decidedBy?(events: Fields[], callId: string): 'hook' | 'rule' | 'other' | undefined;
  /** The variables that only serve the scripted run, and that a hook is not to see. */
  ownEnvironment: RegExp;
}

/** Shell that passes the registered command in $1 on to the relay if it is one of these, and otherwise does nothing. */
export function filterScript(patterns: string[], programs: string, relayed: string): string {
  return `case $1 in
${patterns.map((pattern) => `  ${pattern}) exec ${shellQuoted(`${programs}/relay`)} ${relayed} ;;\n`).join('')}  ${shellQuoted(programs)}*) exec /bin/sh -c "$1" ;;
esac
exit 0
`;
}

/**
 * For an agent that starts both hooks and commands by `bash -c`, which first reads the file that BASH_ENV names.
 * Only its hooks have the variable `ofHooks`.
 */
export function throughBashEnv(
  { registrations, programs }: SessionRequest,
  ofHooks: string,
): Pick<SessionSetUp, 'programs' | 'env'> {
  // The agent may fill in a variable before bash sees the command.
  const patterns = registrations.map(({ command }) =>
    command
      .split(/\$(?:\w+|\{[^}]*\})/)
      .map(shellQuoted)
      .join('*'),
  );
  const filter = `[ -n "$BASH_EXECUTION_STRING" ] || return 0
[ -n "$${ofHooks}" ] || . ${shellQuoted(`${programs}/output`)}
set -- "$BASH_EXECUTION_STRING"
unset BASH_ENV
${filterScript(patterns, programs, '"$BASH" -c "$1"')}`;
  // A first-level bash on a socket takes itself for a remote shell, and then does not read BASH_ENV.
  return { programs: { filter }, env: { BASH_ENV: `${programs}/filter`, SHLVL: '2' } };
}

/** A `hooks` object that registers the witness, under the agent's names for the events. */
export function witnessHooks(
  { witnessed, programs }: SessionRequest,
  names: Record<string, string> = {},
): Fields {
  return Object.fromEntries(
    witnessed.map((event) => [
      lookUp(names, event) ?? event,
      [{ hooks: [{ type: 'command', command: `${programs}/witness ${event}` }] }],
    ]),
  );
}

/** The turns that make these calls, and their MCP servers. A string names a tool that is not among `callable`. */
export function toolPlanFor(title: string, request: EventRequest, callable: RegExp): EventPlan | string {
  const other = request.inputs.map(({ tool_name }) => textOf(tool_name)).find((name) => !callable.test(name));
  if (other !== undefined) return `${title} cannot be made to call ${other}`;
  return {
    turns: request.inputs.map(({ tool_name, tool_input }, call) => ({
      call,
      turn: { tool: textOf(tool_name), input: fieldsOf(tool_input) },
    })),
    servers: Object.fromEntries(
      [...mcpAnswers(request)].map(([name, answers]) => [
        name,
        { command: `${request.programs}/mcp`, args: [JSON.stringify(answers)] },
      ]),
    ),
  };
}

/** The answers of an MCP server for these calls, by server. */
export function mcpAnswers({ event, inputs }: EventRequest): Map<string, Fields[]> {
  const servers = new Map<string, Fields[]>();
  for (const { tool_name, tool_response, error } of inputs) {
    const [, server, tool] = /^mcp__([\w-]+?)__([\w-]+)$/.exec(textOf(tool_name)) ?? [];
    if (server === undefined) continue;
    const given = fieldsOf(tool_response).content ?? tool_response;
    const text = textOf(error) || textOf(given) || JSON.stringify(given ?? {});
    const content =
      Array.isArray(given) && given.every((block) => fieldsOf(block).type === 'text')
        ? given
        : [{ type: 'text', text }];
    servers.set(server, [
      ...(servers.get(server) ?? []),
      { tool, content, isError: event === 'PostToolUseFailure' },
    ]);
  }
  return servers;
}

/** The turns that end with the text that a stop event reports. */
export function lastWords({ last_assistant_message: text }: Fields): PlannedTurn[] {
  const turn = { text: textOf(text) || 'Done.' };
  return [{ turn }, { turn }];
}

export function noWay(event: string, variant?: unknown): string {
  return `a headless run cannot be made to raise ${event}${variant === undefined ? '' : ` for ${JSON.stringify(variant)}`}`;
}
