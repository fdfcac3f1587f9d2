import type { Problem, Rule } from '../rule.js';
import type { ExploredHook } from '../subjects.js';

// No state of a project makes these go away.
const OF_THE_CODE = /\b(?:ReferenceError|NameError|UnboundLocalError)\b|is not a function|is not defined/;

export const alwaysCrashes: Rule = {
  id: 'always-crashes',
  level: 'advice',
  cause:
    'A hook without cases crashed on a plain call, or caught and logged its own crash, and did its job on no other. It is a fault where the error is a wrong name.',
  fix: 'Mend the error. If the hook only lacks some state, write a case that has it.',
  on: { explored: check },
};

function check({ crash }: ExploredHook): Problem | undefined {
  if (crash === undefined) return undefined;
  return {
    message: `On ${crash.on}, whatever the input, ${crash.message}`,
    ...(OF_THE_CODE.test(crash.message) && { level: 'fault' }),
  };
}
