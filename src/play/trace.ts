// Which files a hook looks for and which programs it starts, as strace sees it.
import { lstatSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { lookUp } from '../base/fields.js';
import { cached } from '../base/lists.js';
import { callerPath, findCommand } from '../base/paths.js';
import { PLACES, PROBES } from '../sandbox/spec.js';
import { altered, type Play } from './plan.js';
import type { Session } from './session.js';

/** Absolute paths, in the order in which they were first used. */
export interface Trace {
  /** What it looked for and did not find. */
  lacked: string[];
  found: string[];
  /** The folders whose entries it read. */
  listed: string[];
  /** What it started, or tried to. */
  started: string[];
  /** How many programs ran, each counted as often as it was started. */
  programs: number;
}

/** The name of strace's log, among the marks of the coverage probes. */
export const TRACE_FILE = 'trace';

// With -D the hook keeps its process id, and no child that it leaves behind is waited for. The status makes each line whole.
const FLAGS = [
  '-D',
  '-f',
  '-qq',
  '-y',
  '-s',
  '200',
  '--seccomp-bpf',
  '-e',
  'trace=%file,fchdir,connect,sendto,sendmmsg',
  '-e',
  'status=successful,failed',
  '-e',
  'signal=none',
];
const MOST_BYTES = 2 ** 25;
// Most of a log is an interpreter looking for its own parts. Of the system's files, only commands are of interest.
const SYSTEM = /^\/(?!(?:project|repo|home|tmp)\b)(?!.*\/s?bin\/[^/]+$)/;
const CALL =
  /^(?:(\d+) +)?(?!send)(\w+)\((?:(\w+)<([^>]*)>(?:, )?)?(?:(?<=fchdir\(.*)|"((?:\\.|[^"\\])+)")(.*)\) += (?:-1 (E\w+))?/gm;

const places = new WeakMap<Session, { strace?: string }>();

function straceIn(session: Session): string | undefined {
  return cached(places, session, () => ({
    strace: session.sandbox.confined ? findCommand('strace', callerPath()) : undefined,
  })).strace;
}

export function canTrace(session: Session): boolean {
  return straceIn(session) !== undefined;
}

/** The same play under strace. Undefined where there is none, or no sandbox. */
export function traced(session: Session, plan: Play): Play | undefined {
  const strace = straceIn(session);
  // With -D, strace takes the end of any child for that of its own, so it starts in a process that has none.
  const wrapper = [
    '/bin/sh',
    '-c',
    '"$@"; exit',
    'sh',
    strace ?? '',
    ...FLAGS,
    '-o',
    `${PROBES}/${TRACE_FILE}`,
  ];
  return strace === undefined ? undefined : altered(plan, { start: { wrapper }, records: { probes: true } });
}

/** The hook could have put anything in its place, so only a plain file is read. */
export function readTrace(folder: string): string | undefined {
  const file = posix.join(folder, TRACE_FILE);
  const stats = lstatSync(file);
  return stats.isFile() && stats.size <= MOST_BYTES ? readFileSync(file, 'latin1') : undefined;
}

/** One use of a path. */
export interface Access {
  process: string;
  path: string;
  /** Such as ENOENT. Absent if it went well. */
  error?: string;
  /** It makes, changes or removes what is there. */
  makes: boolean;
  /** That, or it writes to what is there. */
  changes: boolean;
  lists: boolean;
  /** Present if it starts a program. */
  argv?: string[];
}

/** Each use of a path in a log, in order. Of the system's files, only commands count by default. */
export function* accessesIn(log: string, { withSystem = false } = {}): Generator<Access> {
  const folders = new Map<string, string>();
  for (const [line, process = '', call = '', from, given, name = '', rest = '', error] of log.matchAll(
    CALL,
  )) {
    // Only some calls say where the process is.
    const folder = given ?? folders.get(process) ?? PLACES.project;
    if (from === 'AT_FDCWD') folders.set(process, folder);
    if (call.endsWith('chdir') && !error) folders.set(process, posix.resolve(folder, name));
    if (call === 'fchdir') continue;
    if (!withSystem && SYSTEM.test(name) && call !== 'execve' && !name.startsWith(PROBES)) continue;
    const words = call === 'execve' ? [...rest.matchAll(/"((?:\\.|[^"\\])*)"/g)] : undefined;
    const makes = /O_CREAT/.test(line) || /^(?:mkdir|unlink|rename|utime)/.test(call);
    const changes = makes || /O_WRONLY|O_RDWR/.test(line) || /^(?:f?ch(?:mod|own)|truncate|rmdir)/.test(call);
    const place = (path: string): string => posix.resolve(unescaped(folder), unescaped(path));
    const access = { process, error, makes, changes, lists: line.includes('O_DIRECTORY') };
    yield { ...access, path: place(name), argv: words?.map(([, word = '']) => unescaped(word)) };
    const [, second] = /^(?:rename|link|symlink)/.test(call) ? (/"((?:\\.|[^"\\])+)"/.exec(rest) ?? []) : [];
    if (second !== undefined) yield { ...access, path: place(second), makes: true, changes: true };
  }
}

/** The hosts that a log shows being looked up or connected to. The sandbox has no network, so each attempt has failed. */
export function hostsIn(log: string): string[] {
  const lookups = [...log.matchAll(/^(?:\d+ +)?send(?:to|mmsg)\(.*?"((?:\\.|[^"\\])+)"/gm)].flatMap(
    ([, query = '']) => {
      // A query has 12 bytes of header, and then each part of the name behind its length.
      const [bytes, parts] = [bytesOf(query), [] as string[]];
      if (bytes.length < 17 || bytes.readUInt16BE(4) !== 1 || bytes.readUInt16BE(6) !== 0) return [];
      for (let at = 12; bytes[at]; at += (bytes[at] ?? 0) + 1)
        parts.push(bytes.toString('latin1', at + 1, at + 1 + (bytes[at] ?? 0)));
      return /^[\w.-]+$/.test(parts.join('.')) ? parts.join('.') : [];
    },
  );
  const connections = [
    ...log.matchAll(
      /^(?:\d+ +)?(?:connect|sendto)\(.*?(?:port=htons\((\d+)\).*?"([\da-f.:]+)"|sun_path="(.*?)")/gm,
    ),
  ].flatMap(([, port, address = '', socket]) => {
    if (socket !== undefined) return /nscd|systemd|\/dev\/log/.test(socket) ? [] : socket;
    const host = /^(?:::ffff:)?127\.0\.0\.1$|^::1$/.test(address) ? 'localhost' : address;
    // The resolver asks this machine, and tries each address that it gets on a port of no meaning.
    return port === '0' || (host === 'localhost' && /^(?:53|65535)$/.test(port ?? ''))
      ? []
      : host === 'localhost'
        ? `${host}:${port}`
        : host;
  });
  return [...new Set([...lookups, ...connections])];
}

// An interpreter, git or jq looks for these by itself.
const ROUTINE =
  /(?:^|\/)(?:__pycache__|node_modules|site-packages|pyvenv\.cfg|package\.json|\.node_\w+|\.jq|\.git\w*|HEAD|git\/\w+|\.local\/lib|\.cache|\.(?:curl|wget)rc|\.config\/curlrc|\.python-version|sh-thd\.\w+)(?:\/|$)/;

/** Whether a program looks for this path at its own business, and the hook does not name it. */
export function isRoutine(path: string, names: (name: string) => boolean): boolean {
  return ROUTINE.test(path) && !(names(posix.basename(path)) && !/git\/|HEAD$/.test(path));
}

function unescaped(text: string): string {
  return bytesOf(text).toString();
}

function bytesOf(text: string): Buffer {
  const bytes = text.replaceAll(/\\([0-7]{1,3}|.)/g, (_, code: string) =>
    /\d/.test(code)
      ? String.fromCodePoint(Number.parseInt(code, 8))
      : (lookUp({ n: '\n', t: '\t', r: '\r', v: '\v', f: '\f' }, code) ?? code),
  );
  return Buffer.from(bytes, 'latin1');
}

export function parseTrace(log: string): Trace {
  const all = [...accessesIn(log)].filter(({ path }) => !path.startsWith(PROBES));
  const pathsOf = (some: Access[]): string[] => [...new Set(some.map(({ path }) => path))];
  // A file that it makes is none that it needs.
  const [needed, started] = [all.filter(({ makes }) => !makes), all.filter(({ argv }) => argv)];
  return {
    lacked: pathsOf(needed.filter(({ error }) => error === 'ENOENT')),
    found: pathsOf(needed.filter(({ error }) => !error)),
    listed: pathsOf(needed.filter(({ lists }) => lists)),
    started: pathsOf(started),
    programs: started.filter(({ error }) => !error).length,
  };
}
