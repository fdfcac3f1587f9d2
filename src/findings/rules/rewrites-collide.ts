import { isDeepStrictEqual } from 'node:util';
import { playAllHooks } from '../../play/all-hooks.js';
import type { Played } from '../../play/result.js';
import { describeCall, seedsAmong } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import type { CheckedHook } from '../subjects.js';

export const rewritesCollide: Rule = {
  id: 'rewrites-collide',
  level: 'fault',
  cause:
    'Two hooks rewrite one call in different ways. Each is given the call as the model made it, so the agent keeps only one of the rewrites.',
  fix: 'Make both changes in one hook.',
  harm: 'conditional',
  sign: /updatedInput/,
  on: { hook: check },
};

const rewriteIn = (played: Played | undefined): unknown => played?.last?.outcome?.updatedInput;

async function check({ hook, known }: CheckedHook): Promise<Problem | undefined> {
  const rewriting = seedsAmong(known).filter(({ effect, agent }) => effect.rewrites && !agent.callsInTurn);
  for (const call of rewriting.slice(0, 5)) {
    const all = (await playAllHooks(call.session, call.plan)).filter(rewriteIn);
    const own = all.find(({ plan }) => plan.hook.name === hook.name);
    const other = own && all.find((each) => !isDeepStrictEqual(rewriteIn(each), rewriteIn(own)));
    if (other)
      return {
        call,
        message: `It rewrites ${describeCall(call.plan)}, and ${other.plan.hook.name} does so in another way. One of the two is lost.`,
      };
  }
  return undefined;
}
