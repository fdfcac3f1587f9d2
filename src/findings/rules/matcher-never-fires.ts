import { neverFires } from '../../agents/matcher-faults.js';
import { where } from '../../agents/registration.js';
import { effectsOf, matcherFix, routesOf, type Uncalled } from '../registered.js';
import type { Problem, Rule } from '../rule.js';

export const matcherNeverFires: Rule = {
  id: 'matcher-never-fires',
  level: 'fault',
  cause:
    'The matcher or `if` fits no tool, or not a case that blocks, or none of the cases in which the hook acts.',
  fix: 'A matcher is tool names or a regex over them. Arguments go in `if`.',
  on: {
    registration: ({ agent, registration }) => {
      const why = neverFires(agent, registration);
      return why === undefined
        ? undefined
        : { message: `Under ${where(registration)}, ${why}.`, fix: matcherFix(registration) };
    },
    block: (block) => routesOf(block).map(({ uncalled }) => leftOut(uncalled)),
    hook: (checked) => leftOut(effectsOf(checked).uncalled),
  },
};

function leftOut(uncalled: Uncalled | undefined): Problem | undefined {
  if (!uncalled?.onEvent) return undefined;
  const { call, does, onEvent: registration } = uncalled;
  const { matcher, if: condition } = registration;
  const selectors = [
    matcher && `the matcher ${JSON.stringify(matcher)}`,
    condition && `"if": ${JSON.stringify(condition)}`,
  ].filter(Boolean);
  return {
    call,
    message: `It ${does}, but under ${where(registration)}, with ${selectors.join(' and ')}, the agent would not call it.`,
    fix: matcherFix(registration),
  };
}
