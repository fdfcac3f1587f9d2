// Replies to suggest. Each is tried on the agents' rules first, so no advice can name one that does not work.
import type { Agent } from '../agents/agent.js';
import type { Goal } from '../agents/intent.js';
import { AGENTS } from '../agents/lookup.js';
import type { Reply } from '../agents/reply.js';
import type { Fields } from '../base/fields.js';
import type { Replied } from '../play/result.js';

/** Where a reply is given. */
interface Occasion {
  agent: Agent;
  event?: string;
  ownEvent?: string;
}

function candidates(hookEventName: string, goal: Goal): Reply[] {
  const json = (...replies: Fields[]): Reply[] =>
    replies.map((reply) => ({ code: 0, stdout: JSON.stringify(reply), stderr: '' }));
  const nested = (fields: Fields): Fields => ({ hookSpecificOutput: { hookEventName, ...fields } });
  const context = { additionalContext: '…' };
  if (goal === 'inform') return json(nested(context), context, { ...context, ...nested(context) });
  if (goal === 'rewrite') {
    const updatedInput = { command: '…' };
    return json(nested({ updatedInput }), nested({ permissionDecision: 'allow', updatedInput }));
  }
  const word = goal === 'block' ? 'deny' : goal;
  const permission = { permissionDecision: word, permissionDecisionReason: '…' };
  const behavior = { behavior: word, ...(goal === 'block' && { message: '…' }) };
  const replies = json(
    nested(permission),
    nested({ decision: behavior }),
    { decision: goal, reason: '…' },
    permission,
    behavior,
  );
  return goal === 'block'
    ? [...replies, { code: 2, stdout: '', stderr: '…' }, ...json({ continue: false })]
    : replies;
}

function works({ agent, event = '', ownEvent }: Occasion, goal: Goal, reply: Reply): boolean {
  const outcome = agent.judge(event, { ...reply, ownEvent });
  if (!outcome || outcome.discarded) return false;
  if (goal === 'rewrite') return outcome.updatedInput !== undefined;
  return goal === 'inform'
    ? outcome.decision === 'none' && outcome.modelSees.length > 0
    : outcome.decision === goal;
}

/** JSON by which a call that does nothing could have told the model something, unless its case expects the silence. */
export function missedChance(call: Replied): string | undefined {
  const { event, code, outcome, expected } = call;
  const isIdle =
    code === 0 &&
    outcome?.decision === 'none' &&
    !outcome.discarded &&
    !outcome.updatedInput &&
    outcome.modelSees.length === 0;
  return isIdle && event !== 'PreCompact' && expected?.model_sees === undefined
    ? exampleJson(call, 'inform')
    : undefined;
}

/** JSON that the agent honours here. */
export function exampleJson(occasion: Occasion, goal: Goal): string | undefined {
  return candidates(occasion.event ?? '', goal).find(
    (reply) => reply.code === 0 && works(occasion, goal, reply),
  )?.stdout;
}

/** Says how to block here with this reason, so that the reason arrives too. Undefined if no reply blocks. */
export function howToBlock(occasion: Occasion, reason: string): string | undefined {
  const { agent, event = '', ownEvent } = occasion;
  const byExit = agent.judge(event, { code: 2, stdout: '', stderr: reason.trim() || '…', ownEvent });
  if (byExit?.decision === 'block' && !byExit.unexplained)
    return 'exit 2 with the reason on stderr and nothing on stdout';
  const json = exampleJson(occasion, 'block');
  return json && `exit 0 and print ${json}`;
}

/** A sentence that gives a reply for these agents, and for as many of the others as one can serve. */
export function portableReply(agents: Agent[], event: string, goal: 'block' | 'inform'): string | undefined {
  const able = AGENTS.filter((agent) =>
    candidates(event, goal).some((reply) => works({ agent, event }, goal, reply)),
  );
  const served = (reply: Reply): Agent[] => able.filter((agent) => works({ agent, event }, goal, reply));
  const [best] = candidates(event, goal)
    .filter((reply) => agents.every((agent) => served(reply).includes(agent)))
    .toSorted((a, b) => served(b).length - served(a).length);
  if (!best) return undefined;
  const how =
    best.code === 2
      ? 'Exit 2 with the reason on stderr and nothing on stdout'
      : `Exit 0 and print ${best.stdout}`;
  const titles = served(best).map(({ title }) => title);
  return `${how}, which works under ${titles.length === AGENTS.length ? 'every agent' : titles.join(', ')}.`;
}
