import { isStopEvent } from '../../agents/events.js';
import { blocks } from '../../play/effect.js';
import { type Play, endingIn } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { type Played, repliesIn } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import { lastEventOf } from '../../play/step.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';

const ROUNDS = 25;

export const stopLoop: Rule = {
  id: 'stop-loop',
  level: 'fault',
  cause: `A Stop hook blocks again when \`stop_hook_active\` is true, ${ROUNDS} times in a row.`,
  fix: 'Exit 0 at once when `stop_hook_active` is true.',
  sign: [/stop_?hook_?active/i, SIGNS.stop],
  on: {
    trial: ({ hook, session, played }) =>
      hook.cases.length === 0 && blocks(played.effect) ? check(session, played.plan) : undefined,
    block: ({ session, plan }) => check(session, plan),
  },
};

async function check(session: Session, plan: Play): Promise<Problem | undefined> {
  const { event, input } = lastEventOf(plan);
  const stoppingAgain = (times: number): Promise<Played> =>
    play(
      session,
      endingIn(plan, input, ...Array.from({ length: times }, () => ({ ...input, stop_hook_active: true }))),
    );
  if (!isStopEvent(event) || !blocks((await stoppingAgain(1)).effect)) return undefined;
  // It may end the loop by a count of its own.
  return repliesIn(await stoppingAgain(ROUNDS)).every(({ effect }) => effect.decision === 'block')
    ? { message: 'It blocks again when stop_hook_active is true, so it can keep the agent from stopping.' }
    : undefined;
}
