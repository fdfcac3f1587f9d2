import type { Agent } from '../agents/agent.js';
import { AGENTS } from '../agents/lookup.js';
import type { Reply } from '../agents/reply.js';
import type { Fields } from '../base/fields.js';

// Replies to suggest. Each is tried on the agents' rules first, so no advice can name one that does not work.

type Goal = 'block' | 'inform';

function candidates(hookEventName: string, goal: Goal): Reply[] {
  const json = (...replies: Fields[]): Reply[] =>
    replies.map((reply) => ({ code: 0, stdout: JSON.stringify(reply), stderr: '' }));
  const nested = (fields: Fields): Fields => ({ hookSpecificOutput: { hookEventName, ...fields } });
  const context = { additionalContext: '…' };
  if (goal === 'inform') return json(nested(context), context, { ...context, ...nested(context) });
  const [deny, behavior, block] = [
    { permissionDecision: 'deny', permissionDecisionReason: '…' },
    { behavior: 'deny', message: '…' },
    { decision: 'block', reason: '…' },
  ];
  return [
    ...json(nested(deny), nested({ decision: behavior }), block, deny, behavior),
    { code: 2, stdout: '', stderr: '…' },
    ...json({ continue: false }),
  ];
}

function works(agent: Agent, event: string, goal: Goal, reply: Reply): boolean {
  const outcome = agent.judge(event, reply);
  return goal === 'block'
    ? outcome?.decision === 'block'
    : outcome?.decision === 'none' && outcome.modelSees.length > 0;
}

/** JSON that this agent honours. */
export function exampleJson(agent: Agent, event: string, goal: Goal, ownEvent?: string): string | undefined {
  return candidates(event, goal).find(
    (reply) => reply.code === 0 && works(agent, event, goal, { ...reply, ownEvent }),
  )?.stdout;
}

/** A sentence that gives a reply for these agents, and for as many of the others as one can serve. */
export function portableReply(agents: Agent[], event: string, goal: Goal): string | undefined {
  const able = AGENTS.filter((agent) =>
    candidates(event, goal).some((reply) => works(agent, event, goal, reply)),
  );
  const served = (reply: Reply): Agent[] => able.filter((agent) => works(agent, event, goal, reply));
  const [best] = candidates(event, goal)
    .filter((reply) => agents.every((agent) => served(reply).includes(agent)))
    .toSorted((a, b) => served(b).length - served(a).length);
  if (!best) return undefined;
  const how =
    best.code === 2
      ? 'Exit 2 with the reason on stderr and nothing on stdout'
      : `Exit 0 and print ${best.stdout}`;
  return `${how}, which works under ${
    served(best).length === AGENTS.length
      ? 'every agent'
      : served(best)
          .map(({ title }) => title)
          .join(', ')
  }.`;
}
