import type { Rule } from '../rule.js';

export const contextCut: Rule = {
  id: 'context-cut',
  level: 'fault',
  cause:
    'Its context is so long that the model gets only a part of it, and the case does not expect the cut.',
  fix: 'Send less, or write the rest to a file and name that first. Where the agent has `additionalContextLimit`, that raises the limit.',
  sign: /additionalContext|\bcat\b/,
  on: {
    hook: ({ known }) => {
      const call = known.find(
        ({ outcome, expected }) =>
          outcome?.cut &&
          !/persisted|truncat|too large|preview|omitted/i.test([expected?.model_sees].flat().join()),
      );
      const cut = call?.outcome?.cut;
      return (
        cut && {
          call,
          message: `It sends ${cut.from} characters, of which the model gets only ${cut.to}.`,
        }
      );
    },
  },
};
