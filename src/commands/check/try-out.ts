// Starts a registered command on a harmless event, which needs no case.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { harmlessInput } from '../../agents/envelope.js';
import { isStopEvent } from '../../agents/events.js';
import type { FindingId } from '../../corpus/formats.js';
import type { Case } from '../../corpus/load-case.js';
import type { Note } from '../../findings/finding.js';
import { findMissing } from '../../findings/missing-dependency.js';
import { judgeRun, socketNote } from '../../findings/run-rules.js';
import { simpleCommands, unwrapped } from '../../languages/shell/command-line.js';
import type { Script } from '../../languages/shell/scripts.js';
import { existingScripts, registeredScripts, repositoryPath } from '../../project/command-paths.js';
import type { Hook } from '../../project/hook.js';
import { play, type Played, type Session } from '../../runner/play.js';
import { PLACES } from '../../sandbox/spec.js';
import { isSystem } from '../../sandbox/toolchains.js';
import { hostPath, isDependency, QUOTE_FIX } from './static-rules.js';
import { STOP_LOOP } from './stress.js';
import { where, type Wire } from './wired.js';

// An empty project with no network says nothing of how a hook exits in the real one, but these hold anywhere.
const HOLD_ANYWHERE: FindingId[] = ['reply-ignored', 'message-lost', 'stdio-is-socket', 'lingering-process'];

export async function tryOut(session: Session, hook: Hook, wire: Wire): Promise<Note[]> {
  const { registration, agent } = wire;
  const input = harmlessInput(agent, registration);
  const { plugin } = registration.source;
  // The sandbox lacks a script elsewhere on this machine, a package that is not installed, and the project of a plugin's user.
  const isAway = ({ path, role }: Script): boolean =>
    repositoryPath(path) === undefined
      ? !isSystem(path)
      : (isDependency(path) && !existsSync(hostPath(session.root, path))) ||
        (plugin !== undefined && role !== 'argument' && path.startsWith(PLACES.project));
  if (
    registeredScripts(session.root, registration).some(isAway) ||
    (/\bvenv\//.test(registration.command) &&
      !['.venv', 'venv'].some((name) => existsSync(join(session.root, name))))
  )
    return [];
  const inputs =
    isStopEvent(registration.event) && hook.cases.length === 0
      ? [input, { ...input, stop_hook_active: true }]
      : [input];
  const subject: Case = { calls: inputs.map((json) => ({ input: { json } })), settings: {} };
  const variation = { through: registration, settings: { agent: agent.name } };

  let wholeRepository = false;
  let played = await play(session, hook, subject, variation);
  let cause = startFailure(session.root, played, registration.command);
  if (cause && !plugin) {
    wholeRepository = true;
    played = await play(session, hook, subject, { ...variation, wholeRepository });
    cause = startFailure(session.root, played, registration.command);
  }
  if (cause) {
    const id = /Permission denied/.test(cause) ? 'not-executable' : 'missing-script';
    return [
      {
        id,
        message: `The command for ${where(registration)} cannot start: ${cause}.`,
        fix: 'Correct the command, or install what it lacks. If only other machines have it, use ignore_findings.',
      },
    ];
  }

  const finished = played.calls.flatMap((call) => call.finished ?? []);
  const notes = finished
    .flatMap(judgeRun)
    .filter(
      ({ id, message }) => HOLD_ANYWHERE.includes(id) || /could not find (?:\[\[|source),/.test(message),
    );
  if (finished[1]?.outcome?.decision === 'block') notes.push(STOP_LOOP);
  if (await unreadOnSockets(session, hook, subject, wire))
    notes.push(socketNote('It reads its input only when stdin is a pipe'));
  if (played.status !== 'pass') return notes;
  const spaced = startFailure(
    session.root,
    await play(session, hook, subject, { ...variation, wholeRepository, spaced: true }),
    registration.command,
  );
  if (spaced)
    notes.push({
      id: 'unquoted-path',
      message: `When the project's path holds a space, ${spaced}.`,
      fix: QUOTE_FIX,
    });
  return notes;
}

// The interpreter's own complaint; a missing program that the command line starts with; or a missing file of the hook's.
function startFailure(
  root: string,
  { failures: [failure], calls: [call] }: Played,
  command: string,
): string | undefined {
  if (failure?.check === 'handler') return failure.message;
  if (!call?.finished) return undefined;
  const [crash] =
    /^(?:NameError|ReferenceError): .*/m.exec(call.finished.code === 1 ? call.finished.stderr : '') ?? [];
  if (crash) return `it crashes with ${crash}`;
  const [program] = unwrapped(simpleCommands(command)[0] ?? []);
  const missing = findMissing(call.finished).find(
    (name) =>
      (name === program?.text && call.finished?.code === 127 && !/^(?:\[\[|source)$/.test(name)) ||
      name === '/my' ||
      isLost(root, name),
  );
  return missing && `${missing} was not found`;
}

function isLost(root: string, name: string): boolean {
  const path = resolve(PLACES.project, name);
  return (
    name.includes('/') &&
    repositoryPath(path) !== undefined &&
    !isDependency(path) &&
    !existsSync(hostPath(root, path))
  );
}

// A hook may hide the error. What gives it away is that it reads its input from a pipe, and not from a socket.
async function unreadOnSockets(
  session: Session,
  hook: Hook,
  subject: Case,
  { registration, agent }: Wire,
): Promise<boolean> {
  const code = existingScripts(session.root, registeredScripts(session.root, registration)).map((script) =>
    join(session.root, script),
  );
  const mentions = [
    registration.command,
    ...code.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'utf8')),
  ];
  if (agent.stdio !== 'socket' || registration.args || !mentions.some((text) => text.includes('/dev/stdin')))
    return false;
  const through = { ...registration, command: `(${registration.command}\n) >/dev/null 2>&1; cat` };
  const leftOver = async (stdio: 'socket' | 'pipe'): Promise<string | undefined> =>
    (await play(session, hook, subject, { through, settings: { agent: agent.name, stdio } })).calls[0]
      ?.finished?.stdout;
  return Boolean(await leftOver('socket')) && (await leftOver('pipe')) === '';
}
