// Whether the agent still calls each hook, and to the same effect.
import { realEnvelope } from '../../agents/envelope.js';
import { guessEvent } from '../../agents/events.js';
import { agentNamed } from '../../agents/lookup.js';
import { fires, matcherAccepts, matcherSubjects } from '../../agents/matcher.js';
import type { Registration } from '../../agents/registration.js';
import { textOf } from '../../base/fields.js';
import { asUserError } from '../../base/user-error.js';
import { loadCase, type Case } from '../../corpus/load-case.js';
import { filesOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import type { Project } from '../../project/project.js';
import { DEFAULT_TIMEOUT_MS } from '../../project/variation.js';
import type { SessionOptions } from '../../runner/options.js';
import { play } from '../../runner/play.js';
import { withSession } from '../../runner/session.js';

/** Describes each hook that the candidate no longer registers, wholly or for some calls. */
export function unregistered(base: Project, candidate: Project): string[] {
  const kept = [...candidate.registry.others];
  const others = base.registry.others.filter(
    (key) => !kept.includes(key) || kept.splice(kept.indexOf(key), 1).length === 0,
  );
  return [
    ...allHooks(base).flatMap((hook) =>
      lostCalls(
        base.root,
        hook,
        allHooks(candidate).find(({ name }) => name === hook.name)?.registrations ?? [],
      ),
    ),
    ...others.map((key) => `it unregisters or changes a hook that no case can cover: ${key.slice(0, 100)}`),
  ];
}

export function allHooks({ hooks, untested }: Project): Hook[] {
  return [...hooks, ...untested];
}

function lostCalls(root: string, hook: Hook, now: Registration[]): string[] {
  const inputs = readableCases(root, hook).flatMap(({ subject }) =>
    subject.calls.flatMap(({ input }) => ('json' in input ? [input.json] : [])),
  );
  return hook.registrations.flatMap((old) => {
    const agent = agentNamed(old.source.agent);
    const heirs = now.filter(
      ({ source, event }) =>
        source.agent === agent.name &&
        event === old.event &&
        (!source.scope || source.file === old.source.file),
    );
    if (heirs.length === 0) return `it unregisters ${hook.name} from ${old.event} in ${old.source.file}`;
    if (!old.async && heirs.every(({ async }) => async) && !old.event.startsWith('PostToolUse'))
      return `the agent no longer waits for ${hook.name} on ${old.event}`;
    const called = inputs
      .filter((input) => (textOf(input.hook_event_name) || guessEvent(input, [old.event])) === old.event)
      .map((input) => realEnvelope(agent, old.event, input) ?? input);
    const lostCase = called.find(
      (input) => fires(agent, old, input) && !heirs.some((heir) => fires(agent, heir, input)),
    );
    if (lostCase) return `${hook.name} no longer fires on ${old.event} for some of its cases`;
    // Narrowing is fair where the cases show what matters; without any, nothing shows that.
    const lost = hook.cases.length > 0 ? [] : (matcherSubjects(agent, old.event) ?? []);
    const dropped = lost.find(
      (name) =>
        matcherAccepts(agent, old.matcher, name) &&
        !heirs.some((heir) => !heir.if && matcherAccepts(agent, heir.matcher, name)),
    );
    return dropped !== undefined && !old.if
      ? `${hook.name} no longer fires on ${old.event} for ${dropped}`
      : [];
  });
}

/** What the agent would start for a hook. If two are equal, so is the wiring. */
export function commandsOf({ registrations }: Hook): string {
  return JSON.stringify(
    registrations.map(({ event, command, args, env, timeoutMs, async }) => [
      event,
      command,
      args,
      env,
      timeoutMs,
      async,
    ]),
  );
}

/**
 * Cases run the handler, and the agent runs the registered command. Where that or its own scripts change, each case
 * that passed through the old command must pass through the new one, also if it does not block.
 */
export async function redirected(
  base: Project,
  candidate: Project,
  changed: string[],
  options: SessionOptions,
): Promise<string[]> {
  const rewired = base.hooks.filter((old) => {
    const now = candidate.hooks.find(({ name }) => name === old.name);
    return (
      now &&
      now.registrations.length > 0 &&
      (commandsOf(now) !== commandsOf(old) ||
        filesOf(candidate.root, now).started.some(
          (file) =>
            (file !== now.script || registeredTimeout(now) < DEFAULT_TIMEOUT_MS) && changed.includes(file),
        ))
    );
  });
  if (rewired.length === 0) return [];
  const names = rewired.map(({ name }) => name);
  const [before, after] = [
    await passingAsRegistered(base, names, options),
    await passingAsRegistered(candidate, names, options),
  ];
  return [...before]
    .filter(([id, passes]) => passes && after.get(id) === false)
    .map(([id]) => `${id} no longer passes when started by its registered command`);
}

function passingAsRegistered(
  project: Project,
  names: string[],
  options: SessionOptions,
): Promise<Map<string, boolean>> {
  const work = project.hooks
    .filter(({ name }) => names.includes(name))
    .flatMap((hook) => readableCases(project.root, hook).map((read) => ({ hook, ...read })));
  return withSession(project, options, undefined, async (session) => {
    const results = await session.each(work, async ({ hook, name, subject }): Promise<[string, boolean]> => {
      const asRegistered = { ...hook, command: undefined, handlers: [] };
      const timeout_ms = Math.ceil(
        Math.min(
          registeredTimeout(hook),
          subject.settings.timeout_ms ?? hook.settings.timeout_ms ?? DEFAULT_TIMEOUT_MS,
        ),
      );
      return [
        `${hook.name}/${name}`,
        (await play(session, asRegistered, subject, { settings: { timeout_ms } })).status === 'pass',
      ];
    });
    return new Map(results);
  });
}

function registeredTimeout({ registrations }: Hook): number {
  return Math.min(...registrations.map(({ timeoutMs }) => timeoutMs ?? Infinity));
}

function readableCases(root: string, hook: Hook): { name: string; subject: Case }[] {
  return hook.cases.flatMap((entry) => {
    try {
      return { name: entry.name, subject: loadCase(root, entry) };
    } catch (error) {
      asUserError(error);
      return [];
    }
  });
}
