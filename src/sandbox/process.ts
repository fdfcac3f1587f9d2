import { spawn, type ChildProcessByStdio, type SpawnOptions, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { exceededCap, WATCH_MS, type Room } from './caps.js';
import { withoutInheritedDescriptors } from './descriptors.js';
import { graceFor, TICK_MS } from './grace.js';
import type { Janitor } from './janitor.js';
import { STARTED } from './launcher.js';

/** How a command ended. A death by signal is an exit with 128 plus its number, as in a shell. */
export type Ending =
  | { kind: 'exited'; code: number; /** A child kept the output open. */ lingering: boolean }
  | { kind: 'timeout' }
  | { kind: 'over-limit'; limit: string }
  | { kind: 'not-started'; cause: string };

export type Exit = Ending & {
  stdout: Buffer;
  stderr: Buffer;
  /** From the start until it exited and its output closed. */ elapsedMs: number;
};

/** A host command line that ends in the launcher. */
export interface Invocation {
  argv: string[];
  env: Record<string, string>;
  cwd: string;
  confined: boolean;
}

/** Streams that stay joined to a command while it runs. Its output is then neither kept nor limited. */
export interface Attached {
  stdin: Readable;
  stdout: (chunk: Buffer) => void;
  stderr: (chunk: Buffer) => void;
}

export interface Supervision {
  attached?: Attached;
  input: Buffer;
  timeoutMs: number;
  awaits?: RegExp;
  room: Room;
  janitor: Janitor;
  signal: AbortSignal | undefined;
}

const STREAM_LIMIT = 8 * 1024 * 1024;
// A command's own time starts once its sandbox is up.
const START_MS = 10_000;
const GO = Buffer.from('\n');

/** Runs a process group to its end, and leaves none of it alive. Rejects only when aborted. */
export async function supervise(
  { argv, env, cwd, confined }: Invocation,
  supervision: Supervision,
): Promise<Exit> {
  const { input, timeoutMs, awaits, attached, room, janitor, signal } = supervision;
  signal?.throwIfAborted();
  const started = performance.now();
  let finished: number | undefined;
  const [file = '', ...args] = withoutInheritedDescriptors(argv);
  // Node's pipes are sockets, as Claude Code's are. This is the one hot path, where execa would double the cost of a start.
  const subprocess = start(file, args, { env, cwd });
  if (typeof subprocess === 'string' || subprocess.pid === undefined) {
    const cause =
      typeof subprocess === 'string' ? subprocess : String((await once(subprocess, 'error'))[0].message);
    return { kind: 'not-started', cause, stdout: Buffer.alloc(0), stderr: Buffer.alloc(0), elapsedMs: 0 };
  }
  const group = subprocess.pid;
  const reaped = once(subprocess, 'exit');
  janitor.watch(group);
  // A hook need not read its input.
  subprocess.stdin.on('error', () => {});
  subprocess.stdin[(awaits ?? attached) ? 'write' : 'end'](Buffer.concat([GO, input]));
  attached?.stdin.pipe(subprocess.stdin);

  let end: (ending: Ending) => void;
  const ended = new Promise<Ending>((resolve) => (end = resolve));
  const control = collect(subprocess.stderr, () => {});
  const flooded = (stream: string): void =>
    end({ kind: 'over-limit', limit: `${stream} is over the limit of ${STREAM_LIMIT / 2 ** 20} MiB` });
  const stdout = collect(subprocess.stdio[3], () => flooded('stdout'), attached?.stdout);
  const stderr = collect(subprocess.stdio[4], () => flooded('stderr'), attached?.stderr);
  if (awaits)
    subprocess.stdio[3].on('data', () => awaits.test(stdout.bytes().toString()) && subprocess.stdin.end());
  const stop = (): void => end({ kind: 'timeout' });
  let timer = setTimeout(
    () => end({ kind: 'not-started', cause: `${file} did not start within ${START_MS} ms` }),
    START_MS,
  );
  let over = false;
  let hasExited = false;
  let watch: NodeJS.Timeout | undefined;
  const keepWatch = (): void => {
    const began = performance.now();
    const ending = overCap(room, confined ? group : undefined);
    if (ending) end(ending);
    // Measuring a big fixture takes long, and must leave time for the other calls.
    else watch = setTimeout(keepWatch, Math.max(WATCH_MS, 10 * (performance.now() - began)));
  };
  subprocess.stderr.on('data', () => {
    if (over || hasExited || !control.bytes().includes(STARTED)) return;
    clearTimeout(timer);
    timer = setTimeout(stop, timeoutMs);
    watch ??= setTimeout(keepWatch, WATCH_MS);
  });
  signal?.addEventListener('abort', stop);

  subprocess.once('exit', (status, signalName) => {
    if (over) return;
    hasExited = true;
    const code = status ?? 128 + constants.signals[signalName ?? 'SIGKILL'];
    const exited = (): void => {
      const said = control.bytes().toString().trim();
      if (said.includes(STARTED))
        end({ kind: 'exited', code, lingering: stdout.isOpen() || stderr.isOpen() });
      else end({ kind: 'not-started', cause: said || `${file} exited with ${code}` });
    };
    void Promise.all([stdout.closed, stderr.closed]).then(() => (finished = performance.now()));
    clearTimeout(timer);
    const isGraceOver = graceFor(group);
    timer = setInterval(() => {
      // After a busy spell, timers fire before waiting output is read.
      if (isGraceOver()) setImmediate(() => setImmediate(exited));
    }, TICK_MS);
    void Promise.all([stdout.closed, stderr.closed, control.closed]).then(async () => {
      // Unconfined, no init process holds the control stream for the children.
      // oxlint-disable-next-line no-unmodified-loop-condition
      while (!over && !confined && signalGroup(group, 0)) await sleep(10);
      exited();
    });
  });

  const ending = await ended;
  const elapsedMs = (finished ?? performance.now()) - started;
  over = true;
  clearTimeout(watch);
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  signalGroup(group, 'SIGKILL');
  await control.closed;
  for (const stream of subprocess.stdio) stream?.destroy();
  await reaped;
  janitor.forget(group);
  signal?.throwIfAborted();
  // A quick call can end between two looks.
  return { ...(overCap(room) ?? ending), elapsedMs, stdout: stdout.bytes(), stderr: stderr.bytes() };
}

function overCap(room: Room, bubblewrap?: number): Ending | undefined {
  const limit = exceededCap(room, bubblewrap);
  return limit === undefined ? undefined : { kind: 'over-limit', limit };
}

type Subprocess = ChildProcessByStdio<Writable, null, Readable> & {
  stdio: [Writable, null, Readable, Readable, Readable];
};

// Some failures, such as arguments that are too long, are thrown and not emitted.
function start(file: string, args: string[], options: SpawnOptions): Subprocess | string {
  try {
    const stdio: StdioOptions = ['pipe', 'ignore', 'pipe', 'pipe', 'pipe'];
    return spawn(file, args, { ...options, stdio, detached: true }) as Subprocess;
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

interface Collected {
  closed: Promise<void>;
  isOpen(): boolean;
  bytes(): Buffer;
}

function collect(stream: Readable, onFlood: () => void, passOn?: (chunk: Buffer) => void): Collected {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('error', () => {});
  stream.on('data', (chunk: Buffer) => {
    if (passOn) return passOn(chunk);
    if (size <= STREAM_LIMIT) chunks.push(chunk);
    size += chunk.length;
    if (size > STREAM_LIMIT) onFlood();
  });
  return {
    closed: new Promise((resolve) => stream.once('end', resolve).once('close', resolve)),
    isOpen: () => !stream.readableEnded,
    bytes: () => Buffer.concat(chunks, Math.min(size, STREAM_LIMIT)),
  };
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
