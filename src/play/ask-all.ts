// Sends one event to every hook that is registered for it, and to the permission rules, as the agent does.
import type { Agent } from '../agents/agent.js';
import type { PermissionRule } from '../agents/registration.js';
import type { Decision } from '../agents/reply.js';
import type { Fields } from '../base/fields.js';
import type { Hook } from '../project/hook.js';
import { everyHook } from '../project/project.js';
import { decisionOn, rulesOn } from './all-hooks.js';
import { playInRepository } from './as-agent.js';
import type { Play } from './plan.js';
import type { Played } from './result.js';
import { ownedBy, routes, type Route } from './route.js';
import type { Session } from './session.js';

export interface Asked extends Route {
  hook?: Hook;
  /** Absent if the hook was not called. */
  played?: Played;
}

export interface Answers {
  /** In the order of their registrations. */
  asked: Asked[];
  /** The deny rule that refuses the call before any hook is asked. */
  refusal?: PermissionRule;
  rules: PermissionRule[];
  decision: Decision;
}

/** `planFor` gives the play of this event for each hook. */
export async function askAll(
  session: Session,
  agent: Agent,
  input: Fields,
  planFor: (hook: Hook) => Play,
): Promise<Answers> {
  const { project } = session;
  const hooks = everyHook(project);
  const served = hooks.flatMap(({ registrations }) => registrations.filter((each) => each.served));
  const routed = routes(agent, ownedBy(agent, [...project.registry.registrations, ...served]), input);
  const refusal = rulesOn(project, agent, input).find((rule) =>
    agent.permissions?.comesBeforeHooks(rule, input),
  );
  const asked = await Promise.all(
    routed
      .filter(({ skipped }) => skipped !== 'event')
      .map(async (route): Promise<Asked> => {
        const { registration, skipped, onlyAfter } = route;
        const hook = hooks.find(({ registrations }) => registrations.includes(registration));
        const isCalled = hook && !skipped && !onlyAfter && !refusal;
        return {
          ...route,
          hook,
          played: isCalled ? await playInRepository(session, planFor(hook), registration) : undefined,
        };
      }),
  );
  return {
    asked,
    refusal,
    ...decisionOn(
      project,
      agent,
      input,
      asked.flatMap(({ played }) => played ?? []),
    ),
  };
}
