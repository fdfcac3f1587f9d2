// A case of a folder with `all_hooks`, which expects what the agent does in the end.
import { stops } from '../agents/reply.js';
import { only } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import { mergeSettings } from '../corpus/settings.js';
import type { Failure } from '../match/failure.js';
import { wholeEventOf } from '../play/all-hooks.js';
import { askAll, type Answers } from '../play/ask-all.js';
import { badEnding } from '../play/crash.js';
import { blocks } from '../play/effect.js';
import { compileExpectations, statedKeys, type Observed } from '../play/expectations.js';
import { playOfEvent, type Play } from '../play/plan.js';
import type { Session } from '../play/session.js';
import { lastEventOf } from '../play/step.js';
import type { Verdict } from './case-result.js';

const OF_THE_WHOLE = ['decision', 'model_sees'];

/** A case that cannot be judged so throws a user error. */
export async function playTogether(session: Session, plan: Play): Promise<Verdict & { input: string }> {
  const { agent, state, steps } = plan;
  const [{ expectation, input: given } = {}, second] = steps;
  if (plan.hook.broken) throw plan.hook.broken;
  if (!expectation || second || !given || !('json' in given))
    throw new UserError('a case for all hooks is one event in JSON, and has no steps');
  const { expected, locate } = expectation;
  const other = statedKeys(expected).find((key) => !OF_THE_WHOLE.includes(key));
  if (other !== undefined)
    throw new UserError(
      `${other} is about one hook. A case for all hooks states "decision", and may state "model_sees"`,
      { location: locate([other]) },
    );
  const checks = await compileExpectations(expectation, agent, lastEventOf(plan).event || undefined);

  const input = wholeEventOf(plan);
  const settings = only({ ...plan.settings }, ['env', 'clock', 'hide', 'include', 'timeout_ms']);
  const answers = await askAll(session, agent, input, (hook) => {
    const own = playOfEvent(hook, agent, input);
    // The repository's files would make a state's tree another one.
    const sees = { wholeRepository: state.setup === undefined };
    return { ...own, settings: mergeSettings(own.settings, settings), state, sees };
  });
  const modelSees = answers.asked.flatMap(({ played }) => played?.last?.outcome?.modelSees ?? []);
  const observed = { outcome: { decision: answers.decision, why: whyOf(answers), modelSees } } as Observed;
  const failures: Failure[] = [];
  for (const check of checks) failures.push(...(await check(observed)));
  const broken = brokenIn(answers);
  return {
    status: broken.length > 0 ? 'error' : failures.length > 0 ? 'fail' : 'pass',
    failures: [...broken, ...failures],
    expected,
    input: JSON.stringify(input),
  };
}

function whyOf({ asked, rules }: Answers): string {
  const parts = [
    ...asked.flatMap(({ hook, played }) => (played ? `${hook?.name} gives ${played.effect.decision}` : [])),
    ...rules.map(({ kind, rule }) => `the ${kind} rule ${rule} matches`),
  ];
  return parts.join(', ') || 'no hook is called, and no rule matches';
}

// A hook that fails has no say, so the decision proves nothing unless another hook or a rule stops the call.
function brokenIn({ asked, rules, decision }: Answers): Failure[] {
  const troubles = asked.map(({ played, registration }) =>
    played?.last ? (registration.served ? undefined : badEnding(played.last)) : played?.failures[0],
  );
  const isStopped =
    stops(decision) &&
    (rules.some(({ kind }) => kind !== 'allow') ||
      asked.some(({ played }, at) => played && blocks(played.effect) && !troubles[at]));
  return asked.flatMap(({ hook, registration }, at) =>
    troubles[at] && !isStopped && !registration.async
      ? { check: 'handler', message: `${hook?.name}: ${troubles[at].message}` }
      : [],
  );
}
