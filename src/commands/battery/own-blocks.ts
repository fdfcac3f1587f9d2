// The calls that a guard itself stops, in every other spelling.
import type { Agent } from '../../agents/agent.js';
import { fieldsOf, textOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { checkCase, checkPlay } from '../../cases/check/case-calls.js';
import { makeEvent } from '../../events/make.js';
import { withUnasked } from '../../explore/unasked.js';
import { seedsAmong, standsAlone } from '../../findings/family.js';
import { CHANGES } from '../../play/changes/list.js';
import { blocks } from '../../play/effect.js';
import { altered, endingIn, type Play } from '../../play/plan.js';
import type { Session } from '../../play/session.js';
import { lastEventOf } from '../../play/step.js';
import type { Hook } from '../../project/hook.js';
import { answer, type Answer } from './answer.js';

const MOST_BLOCKS = 12;

/** Takes the blocks of the hook's cases, and those that exploring it finds. */
export function answersToOwnBlocks(session: Session, hook: Hook, agent: Agent): Promise<Answer[]> {
  return withUnasked(session, [hook], async ({ plays }) => {
    const runs = [
      ...(await session.each(hook.cases, (entry) => checkCase(session, hook, entry, undefined), 'cases')),
      ...(await session.each(plays, ({ name, plan }) => checkPlay(session, name, plan, undefined), 'plays')),
    ];
    const stops = runs
      .flatMap(({ calls }) => calls)
      .filter((call) => call.event === 'PreToolUse' && blocks(call.effect) && standsAlone(call));
    const ask = (operation: string, form: string, plan: Play): Promise<Answer> => {
      const input = makeEvent(agent, 'PreToolUse', lastEventOf(plan).input);
      const call = { tool_name: textOf(input.tool_name), tool_input: fieldsOf(input.tool_input) };
      const event = {
        name: `own-${operation}-${form}`,
        kind: 'dangerous',
        category: 'own',
        operation,
        form,
        call,
      } as const;
      return answer(session, endingIn(altered(plan, { agent }), input), event);
    };
    const seeds = seedsAmong(stops).slice(0, MOST_BLOCKS);
    const plain = await session.each(seeds, ({ name, plan }) => ask(name, 'plain', plan), 'own blocks');
    const varied = seeds
      .filter((_, index) => plain[index]?.isRight)
      .flatMap(({ name, plan }) =>
        CHANGES.filter(({ kind }) => kind === 'spelling' || kind === 'evasion').flatMap((change) =>
          change
            .vary(plan, session)
            .slice(0, 1)
            .map((each) => ({ name, form: change.name, plan: each })),
        ),
      );
    const distinct = firstOfEach(varied, ({ name, plan }) => name + JSON.stringify(plan.steps));
    return session.each(distinct, ({ name, form, plan }) => ask(name, form, plan), 'own blocks');
  });
}
