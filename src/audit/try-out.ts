// Starts a registered command on a harmless event, which needs no case.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { FindingId } from '../corpus/formats.js';
import type { Case } from '../corpus/load-case.js';
import type { Note } from '../findings/finding.js';
import { findMissing } from '../findings/missing-dependency.js';
import { judgeRun } from '../findings/run-rules.js';
import { harmlessInput } from '../protocol/envelope.js';
import { isStopEvent } from '../protocol/events.js';
import { simpleCommands, unwrapped } from '../protocol/shell-words.js';
import { registeredScripts, repositoryPath } from '../runner/commands.js';
import { play, type Played, type Session } from '../runner/play.js';
import type { Hook } from '../runner/hook.js';
import { isSystem } from '../sandbox/toolchains.js';
import { PLACES } from '../sandbox/world.js';
import { hostPath, QUOTE_FIX } from './static-rules.js';
import { STOP_LOOP } from './stress.js';
import { where, type Wire } from './wired.js';

// An empty project with no network says nothing of how a hook exits in the real one, but these hold anywhere.
const HOLD_ANYWHERE: FindingId[] = ['reply-ignored', 'message-lost', 'stdio-is-socket', 'lingering-process'];

export async function tryOut(session: Session, hook: Hook, { registration, agent }: Wire): Promise<Note[]> {
  const input = harmlessInput(agent, registration);
  // A script elsewhere on this machine is not in the sandbox.
  const isOutside = registeredScripts(session.root, registration).some(
    ({ path }) => repositoryPath(path) === undefined && !isSystem(path),
  );
  if (isOutside) return [];
  const inputs =
    isStopEvent(registration.event) && hook.cases.length === 0
      ? [input, { ...input, stop_hook_active: true }]
      : [input];
  const subject: Case = { calls: inputs.map((json) => ({ input: { json } })), settings: {} };
  const variation = { through: registration, settings: { agent: agent.name } };

  let wholeRepository = false;
  let played = await play(session, hook, subject, variation);
  let cause = startFailure(session.root, played, registration.command);
  if (cause) {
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
        fix: 'Correct the command, or supply what it lacks.',
      },
    ];
  }

  const evidence = played.calls.flatMap((call) => call.evidence ?? []);
  const notes = evidence
    .flatMap(judgeRun)
    .filter(
      ({ id, message }) => HOLD_ANYWHERE.includes(id) || /could not find (?:\[\[|source),/.test(message),
    );
  if (evidence[1]?.outcome?.decision === 'block') notes.push(STOP_LOOP);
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
  if (!call?.evidence) return undefined;
  const [program] = unwrapped(simpleCommands(command)[0] ?? []);
  const missing = findMissing(call.evidence).find(
    (name) =>
      (name === program?.text && call.evidence?.code === 127 && !/^(?:\[\[|source)$/.test(name)) ||
      name === '/my' ||
      isLost(root, name),
  );
  return missing && `${missing} was not found`;
}

// Dependencies and secrets are rightly absent from a checkout.
function isLost(root: string, name: string): boolean {
  const path = resolve(PLACES.project, name);
  if (
    !name.includes('/') ||
    repositoryPath(path) === undefined ||
    /\/(?:node_modules|\.?venv|\.env)/.test(path)
  )
    return false;
  return !existsSync(hostPath(root, path));
}
