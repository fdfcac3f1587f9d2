import type { Rule } from '../rule.js';

export const unregisteredHook: Rule = {
  id: 'unregistered-hook',
  level: 'advice',
  cause: 'It has cases, and the repository registers only other hooks.',
  fix: 'Register it beside the other hooks.',
  on: {
    hook: ({ project, hook: { cases, registrations } }) =>
      cases.length > 0 && registrations.length === 0 && project.registry.registrations.length > 0
        ? { message: 'It has cases, but nothing here registers it, so the agent never calls it.' }
        : undefined,
  },
};
