import type { Agent } from '../../agents/agent.js';
import { agentNamed } from '../../agents/lookup.js';
import { neverFires, withLetterCase } from '../../agents/matcher-faults.js';
import { type Declared, where } from '../../agents/registration.js';
import { textOf } from '../../base/fields.js';
import { makeEvent } from '../../events/make.js';
import { blocks } from '../../play/effect.js';
import { selectorsOf } from '../../play/route.js';
import { onEveryHook } from '../every-hook.js';
import { waysOf, effectsOf, matcherFix, type Uncalled } from '../registered.js';
import type { Problem, Rule } from '../rule.js';

export const matcherNeverFires: Rule = {
  id: 'matcher-never-fires',
  level: 'fault',
  cause:
    'The matcher or `if` fits no tool, or not a case that blocks, or none of the cases in which the hook acts.',
  fix: 'A matcher is tool names or a regex over them. Arguments go in `if`.',
  harm: 'dead',
  on: {
    ...onEveryHook(fitsNothing),
    block: (block) => waysOf(block).map(({ uncalled }) => leftOut(uncalled)),
    hook: (checked) => leftOut(effectsOf(checked).uncalled),
  },
};

function fitsNothing(agent: Agent, hook: Declared): Problem | undefined {
  const why = neverFires(agent, hook);
  const matcher = withLetterCase(agent, hook);
  const [mend, spelt] = [{ values: { matcher } }, JSON.stringify(matcher)];
  if (why !== undefined)
    return {
      message: `Under ${where(hook)}, ${why}.`,
      ...(matcher ? { fix: `Letter case counts: write ${spelt}.`, mend } : { fix: matcherFix(hook) }),
    };
  return matcher === undefined
    ? undefined
    : {
        message: `Under ${where(hook)}, a name in the matcher ${JSON.stringify(hook.matcher)} matches nothing.`,
        fix: `Letter case counts: write ${spelt}.`,
        mend,
      };
}

function leftOut(uncalled: Uncalled | undefined): Problem | undefined {
  if (!uncalled?.onEvent) return undefined;
  const { call, onEvent: registration } = uncalled;
  const tool = textOf(makeEvent(agentNamed(registration.source.agent), call.event, call.input).tool_name);
  const does = `${blocks(call.effect) ? 'blocks' : 'acts on'} this ${tool || call.event} case`;
  return {
    call,
    message: `It ${does}, but under ${where(registration)}, with ${selectorsOf(registration, 'and')}, the agent would not call it.`,
    fix: matcherFix(registration),
  };
}
