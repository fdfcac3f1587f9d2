// What a project's hooks and permission rules make of one event together.
import { makeEvent } from '../events/make.js';
import { allHooks } from '../project/project.js';
import { playAsAgent } from './as-agent.js';
import { blocks } from './effect.js';
import { type Play, playOfEvent } from './plan.js';
import type { Played } from './result.js';
import { missOf, ownedBy } from './route.js';
import type { Session } from './session.js';
import { lastEventOf } from './step.js';

/** Plays a play's last event, in its state, through each hook that the agent calls for it. */
export async function playAllHooks(session: Session, plan: Play): Promise<Played[]> {
  const { agent, state } = plan;
  const { event, input } = lastEventOf(plan);
  const sent = makeEvent(agent, event, input);
  const all = await Promise.all(
    allHooks(session.project)
      .filter(({ registrations }) => registrations.length > 0)
      .map((hook) => playAsAgent(session, { ...playOfEvent(hook, agent, sent), state }, { invoked: true })),
  );
  return all.flatMap((played) => played ?? []);
}

/** Whether a call goes ahead for certain: no permission rule and no hook stops it, and none of them is unknown. */
export async function getsThrough(session: Session, plan: Play): Promise<boolean> {
  const { agent } = plan;
  const { event, input } = lastEventOf(plan);
  const sent = makeEvent(agent, event, input);
  const { permissions, others } = session.project.registry;
  const rules = agent.permissions?.matching(ownedBy(agent, permissions), sent) ?? [];
  if (rules.some(({ kind }) => kind !== 'allow')) return false;
  if (ownedBy(agent, others).some((other) => other.event === event && !missOf(agent, other, sent)))
    return false;
  return (await playAllHooks(session, plan)).every(
    ({ effect }) => !blocks(effect) && effect.decision !== 'unknown',
  );
}
