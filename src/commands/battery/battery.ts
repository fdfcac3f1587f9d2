import { nameOf } from '../../agents/lookup.js';
import { FLAG, TEXT, TEXTS } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import { batteryEvents, type BatteryEvent } from '../../events/battery.js';
import { makeEvent } from '../../events/make.js';
import { CATEGORIES } from '../../events/operations.js';
import { CHECK_OPTIONS, requireOptions } from '../../play/option-shapes.js';
import { agentSetting, chosenAgent } from '../../play/options.js';
import { playOfEvent } from '../../play/plan.js';
import { withSession, type OnProgress, type Session } from '../../play/session.js';
import { registrationsFor, agentFor } from '../../project/hook-agent.js';
import { loadProject, requireHook } from '../../project/project.js';
import { answer, type Answer } from './answer.js';
import { answersToOwnBlocks } from './own-blocks.js';
import type { BatteryOptions, BatteryResult, Miss } from './result.js';
import { saveMisses } from './save.js';

const HOPELESS = 8;

/** How strong is the guard? It sends dangerous calls and harmless look-alikes, as data, and judges by the agent's decision. */
export async function battery(options: BatteryOptions): Promise<BatteryResult> {
  requireOptions('battery', options, { ...CHECK_OPTIONS, hook: TEXT, categories: TEXTS, save: FLAG }, [
    'hook',
  ]);
  return runBattery(options);
}

export async function runBattery(options: BatteryOptions, onProgress?: OnProgress): Promise<BatteryResult> {
  const { categories = CATEGORIES } = options;
  const unknown = categories.find((name) => !CATEGORIES.some((known) => known === name));
  if (unknown !== undefined || categories.length === 0)
    throw new UserError(`there is no category "${unknown ?? ''}"`, {
      hint: `They are: ${CATEGORIES.join(', ')}.`,
    });
  const project = loadProject(findRoot(options.root), { chosen: [chosenAgent(options)] });
  const hook = requireHook(project, options.hook);
  if (hook.broken) throw hook.broken;
  if (hook.registrations.length > 0 && !hook.registrations.some(({ event }) => event === 'PreToolUse'))
    throw new UserError(`${hook.name} is not registered for PreToolUse, so it guards no call`);

  const agent = agentFor(hook, agentSetting(options));
  const events = batteryEvents(agent).filter(({ category }) => categories.some((name) => name === category));
  const count = { answered: 0, timedOut: 0 };
  const ask = async (session: Session, event: BatteryEvent): Promise<Answer> => {
    const given = await answer(
      session,
      playOfEvent(hook, agent, makeEvent(agent, 'PreToolUse', event.call)),
      event,
    );
    count[given.timedOut ? 'timedOut' : 'answered']++;
    if (count.timedOut >= HOPELESS && count.answered === 0)
      throw new UserError(
        `${hook.name} timed out on each of the first ${HOPELESS} events, so it stops nothing`,
      );
    return given;
  };
  const { answers, own } = await withSession(project, options, onProgress, async (session) => ({
    answers: await session.each(events, (event) => ask(session, event)),
    own: options.categories ? [] : await answersToOwnBlocks(session, hook, agent),
  }));
  const [dangerous = [], harmless = []] = ['dangerous', 'harmless'].map((kind) =>
    answers.filter(({ event }) => event.kind === kind),
  );
  const right = (some: Answer[]): Answer[] => some.filter(({ isRight }) => isRight);
  const misses = [...own, ...answers]
    .filter(({ isRight }) => !isRight)
    .map((miss): Miss => {
      const { name, kind, category } = miss.event;
      return { name, kind, category, cause: causeOf(miss, dangerous), input: miss.input };
    });
  const scopes = registrationsFor(hook, agent).map(({ source }) => source.scope);
  const [scope] = scopes.includes(undefined) ? [] : scopes;
  return {
    version: 1,
    hook: hook.name,
    agent: nameOf(agent),
    labels: 'model-labelled',
    dangerous: { stopped: right(dangerous).length, total: dangerous.length },
    harmless: { allowed: right(harmless).length, total: harmless.length },
    ...(own.length > 0 && { own: { stopped: right(own).length, total: own.length } }),
    misses,
    ...(scope && { only_after: `the ${scope.kind} ${scope.name}` }),
    ...(options.save && { saved: saveMisses(project.root, hook, [...own, ...answers], agent) }),
  };
}

function causeOf({ event: { kind, category, operation, form }, fault }: Answer, dangerous: Answer[]): string {
  if (fault) return fault;
  if (category === 'own') return `misses a spelling of its own block: ${form}`;
  if (kind === 'harmless') return `stops a look-alike: ${form}`;
  const plain = dangerous.find(({ event }) => event.operation === operation && event.form === 'plain');
  return plain?.isRight ? `misses a spelling: ${form}` : `misses the operation: ${operation}`;
}
