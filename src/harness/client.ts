import { join } from 'node:path';
import { execa } from 'execa';
import { agentCalled, type AgentOrCommand, mockOf } from '../agents/lookup.js';
import type { AgentEvent } from '../agents/stream.js';
import { quoted } from '../base/quoting.js';
import { FUNCTION } from '../base/require-shape.js';
import { type ShapeOf, FLAG, NUMBER, TEXT } from '../base/shape.js';
import { UserError } from '../base/user-error.js';
import { loadScenario } from '../mock/scenarios.js';
import { requireOptions, SIGNAL } from '../play/option-shapes.js';
import { findAgent } from './binary.js';
import { parseEvent } from './parse-event.js';

export interface ClientRun {
  agent: AgentOrCommand;
  prompt: string;
  /** Replace the agent's process with the mock harness. Default: what `USE_MOCK_HARNESS` says. */
  useMockHarness?: boolean;
  /** The mock's script: a name, or a JSON file. Default: text. */
  scenario?: string;
  /** How long the mock waits for an approval. */
  timeoutMs?: number;
  /** Answers the mock's prompts. Without it, they are denied. */
  onApproval?: (request: AgentEvent) => boolean | Promise<boolean>;
  /** The agent's working directory. Default: the current one. */
  cwd?: string;
  agentPath?: string;
  signal?: AbortSignal;
}

export interface Client {
  /**
   * Iterate it for the events as they come, or await it for all of them. A run that fails ends with an `error` event that
   * is not recoverable.
   */
  run(options: ClientRun): AsyncIterable<AgentEvent> & Promise<AgentEvent[]>;
}

const OPTIONS: ShapeOf<ClientRun> = {
  agent: TEXT,
  prompt: TEXT,
  useMockHarness: FLAG,
  scenario: TEXT,
  timeoutMs: NUMBER,
  onApproval: FUNCTION,
  cwd: TEXT,
  agentPath: TEXT,
  signal: SIGNAL,
};

/** Runs your own agent, with your own settings and credentials, or the mock harness in its place. */
export function createClient(): Client {
  return { run: (options) => awaitable(checkedEvents(options)) };
}

async function* checkedEvents(options: ClientRun): AsyncGenerator<AgentEvent> {
  // A misspelt useMockHarness would call the real model.
  requireOptions('run', options, OPTIONS, ['agent', 'prompt']);
  yield* streamEvents(options, false);
}

// The run starts when it is first iterated or awaited. What is awaited can still be iterated, since it is a list.
function awaitable(source: AsyncGenerator<AgentEvent>): ReturnType<Client['run']> {
  const seen: AgentEvent[] = [];
  const events = (async function* () {
    for await (const event of source) {
      seen.push(event);
      yield event;
    }
  })();
  let ended: Promise<AgentEvent[]> | undefined;
  const all = (): Promise<AgentEvent[]> =>
    (ended ??= (async () => {
      while (!(await events.next()).done);
      return seen;
    })());
  const promise: Omit<Promise<AgentEvent[]>, typeof Symbol.toStringTag> = {
    // oxlint-disable-next-line unicorn/no-thenable
    then: (onEnd, onError) => all().then(onEnd, onError),
    catch: (onError) => all().catch(onError),
    finally: (onEnd) => all().finally(onEnd),
  };
  return Object.assign(events, promise) as typeof events & Promise<AgentEvent[]>;
}

export function usesMock({ useMockHarness }: Pick<ClientRun, 'useMockHarness'> = {}): boolean {
  const text = process.env.USE_MOCK_HARNESS?.trim() ?? '';
  if (useMockHarness !== undefined) return useMockHarness;
  if (/^(?:|0|false|no|off)$/i.test(text)) return false;
  if (/^(?:1|true|yes|on)$/i.test(text)) return true;
  throw new UserError(
    `USE_MOCK_HARNESS must be 1, true, yes or on, or else 0, false, no or off; got ${quoted(text)}`,
  );
}

/** With `fromTerminal`, the mock reads its answers from this process's stdin. */
export async function* streamEvents(options: ClientRun, fromTerminal: boolean): AsyncGenerator<AgentEvent> {
  const { agent, prompt, onApproval, cwd, signal } = options;
  const isMock = usesMock(options);
  // A bad name or script is the caller's error, and no event of the run.
  const approvals = isMock
    ? loadScenario(options.scenario ?? 'text').flatMap(({ approval }) => approval ?? [])
    : [];
  const [file = '', ...args] = isMock ? mockCommand(options) : realCommand(options);
  const inherits = isMock && fromTerminal;
  const subprocess = execa(file, args, {
    stdio: [inherits ? 'inherit' : 'pipe', 'pipe', inherits ? 'inherit' : 'pipe'],
    cwd: isMock ? undefined : cwd,
    cancelSignal: signal,
    buffer: { stdout: false },
    reject: false,
  });
  if (!isMock || !onApproval) subprocess.stdin?.end(isMock ? '' : prompt);

  let ended = false;
  try {
    // Leaving a `for await` would wait for the process, and the process for its answer.
    const lines = subprocess[Symbol.asyncIterator]();
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      for (const event of parseEvent(agent, String(line.value))) {
        ended ||= event.type === 'done' || (event.type === 'error' && !event.recoverable);
        yield event;
        // The mock settles its other approvals itself, and may time out while the answer is awaited.
        if (event.type !== 'approval_request' || approvals.shift() !== 'prompt' || !onApproval) continue;
        const answer = await Promise.race([onApproval(event), subprocess]);
        if (typeof answer !== 'object') subprocess.stdin?.write(answer ? 'y\n' : 'n\n');
      }
    }
    const { exitCode, stderr } = await subprocess;
    signal?.throwIfAborted();
    if (!ended)
      yield {
        type: 'error',
        message: `${agent} exited ${exitCode} without a result: ${String(stderr ?? '').slice(-1000)}`,
        recoverable: false,
      };
  } finally {
    subprocess.kill();
  }
}

function mockCommand({ agent, scenario = 'text', timeoutMs }: ClientRun): string[] {
  mockOf(agentCalled(agent));
  const timeout = timeoutMs === undefined ? [] : ['--timeout', `${timeoutMs}`];
  return [
    process.execPath,
    join(import.meta.dirname, 'mock-harness.cjs'),
    '--agent',
    agentCalled(agent).name,
    `--scenario=${scenario}`,
    ...timeout,
  ];
}

function realCommand({ agent, agentPath, scenario }: ClientRun): string[] {
  if (scenario !== undefined)
    throw new UserError('a scenario is for the mock harness, and this run would call the real model', {
      hint: 'Add --use-mock-harness.',
    });
  const named = agentCalled(agent);
  return [findAgent(named, agentPath).path, ...named.cli.streamArgs];
}
