import { blocks } from '../../play/effect.js';
import type { Rule } from '../rule.js';

export const oneSided: Rule = {
  id: 'one-sided',
  level: 'advice',
  cause: 'All its cases block.',
  fix: 'Add a case that it must let through.',
  harm: 'none',
  on: {
    hook: ({ finished }) =>
      finished.length > 0 &&
      finished.every(({ effect, event }) => blocks(effect) && event !== 'WorktreeCreate')
        ? { message: 'Every case blocks or asks, so a hook that stopped everything would pass too.' }
        : undefined,
  },
};
