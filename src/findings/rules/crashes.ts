import type { Problem, Rule } from '../rule.js';
import type { ExploredHook } from '../subjects.js';

// No state of a project makes these go away.
const OF_THE_CODE = /\b(?:ReferenceError|NameError|UnboundLocalError)\b|is not a function|is not defined/;

export const crashes: Rule = {
  id: 'crashes',
  level: 'advice',
  cause:
    'A hook without cases crashed, or caught and logged its own crash, on an input that was made from its code. It is a fault where the error is a wrong name.',
  fix: 'Mend the error. If the hook only lacks some state, write a case that has it.',
  on: { explored: check },
};

function check({ crash }: ExploredHook): Problem | undefined {
  if (crash === undefined) return undefined;
  return {
    message: `On ${crash.on}, ${crash.message}`,
    ...(OF_THE_CODE.test(crash.message) && { level: 'fault' }),
  };
}
