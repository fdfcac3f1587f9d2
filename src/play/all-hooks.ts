// What a project's hooks and permission rules make of one event together.
import type { Agent } from '../agents/agent.js';
import type { PermissionRule } from '../agents/registration.js';
import { stops, type Decision } from '../agents/reply.js';
import { only, type Fields } from '../base/fields.js';
import { makeEvent } from '../events/make.js';
import type { Hook } from '../project/hook.js';
import { everyHook, type Project } from '../project/project.js';
import { playAsAgent } from './as-agent.js';
import { weightiest } from './effect.js';
import { altered, type Play, playOfEvent } from './plan.js';
import type { Played } from './result.js';
import { missOf, ownedBy } from './route.js';
import type { Session } from './session.js';
import { lastEventOf } from './step.js';

const OF_RULES = { deny: 'block', ask: 'ask', allow: 'allow' } as const;

/** The permission rules that match an event. */
export function rulesOn({ registry }: Project, agent: Agent, sent: Fields): PermissionRule[] {
  const rules = sent.hook_event_name === 'PreToolUse' ? ownedBy(agent, registry.permissions) : [];
  return agent.permissions?.matching(rules, sent) ?? [];
}

/** What the agent does in the end, given its hooks' replies in their order. The rules see a rewritten call as what it has become. */
export function decisionOn(
  project: Project,
  agent: Agent,
  sent: Fields,
  replies: Played[],
): { decision: Decision; rules: PermissionRule[] } {
  const rewritten = replies.map(({ last }) => last?.outcome?.updatedInput).findLast(Boolean);
  const rules = rulesOn(project, agent, { ...sent, tool_input: rewritten ?? sent.tool_input });
  const [overAll, overEarlier] = ['all', 'earlier'].map((whom) =>
    replies.findLastIndex(({ last }) => last?.outcome?.overrules === whom),
  );
  const heeded =
    overAll === -1 ? replies.slice(Math.max(overEarlier ?? 0, 0)) : replies.filter((_, at) => at === overAll);
  const decisions = [
    ...heeded.flatMap(({ effect: { decision } }) => (decision === 'unknown' ? [] : decision)),
    ...rules.map(({ kind }) => OF_RULES[kind]),
  ];
  return { decision: weightiest(decisions, (each) => each) ?? 'none', rules };
}

/** A play's last event, with all the fields that the agent sends. */
export function wholeEventOf(plan: Play): Fields {
  const { event, input } = lastEventOf(plan);
  return makeEvent(plan.agent, event, input);
}

/** Plays a play's last event, in its state and with its variables, through each of these hooks that the agent calls for it. */
export async function playAllHooks(
  session: Session,
  plan: Play,
  hooks: Hook[] = everyHook(session.project),
): Promise<Played[]> {
  const { agent, state } = plan;
  const sent = wholeEventOf(plan);
  const settings = only({ ...plan.settings }, ['env', 'clock', 'hide']);
  const all = await Promise.all(
    hooks
      .filter(({ registrations }) => registrations.length > 0)
      .map((hook) =>
        playAsAgent(
          session,
          { ...altered(playOfEvent(hook, agent, sent), { settings }), state },
          { invoked: true },
        ),
      ),
  );
  return all.flatMap((played) => played ?? []);
}

/** Whether a call goes ahead for certain: no permission rule and no hook stops it, and none of them is unknown. */
export async function getsThrough(session: Session, plan: Play): Promise<boolean> {
  const [{ project }, { agent }, sent] = [session, plan, wholeEventOf(plan)];
  const isStopped = (replies: Played[]): boolean => stops(decisionOn(project, agent, sent, replies).decision);
  const isAsked = ownedBy(agent, project.registry.others).some(
    (other) => other.event === sent.hook_event_name && !missOf(agent, other, sent),
  );
  if (isAsked || isStopped([])) return false;
  const replies = (await playAllHooks(session, plan)).filter(({ effect }) => !effect.isAccident);
  return !isStopped(replies) && replies.every(({ effect }) => effect.decision !== 'unknown');
}
