// Plays each block again in the ways that the real agent differs from a case.
import type { AgentName } from '../../agents/agent.js';
import { isStopEvent } from '../../agents/events.js';
import { AGENTS } from '../../agents/lookup.js';
import { fieldsOf, textOf } from '../../base/fields.js';
import { toFindings, type Finding, type Note } from '../../findings/finding.js';
import type { Session } from '../../runner/play.js';
import type { PooledSession } from '../../runner/session.js';
import { realInput, replay, type Block } from './block.js';
import { failsOpen } from './fails-open.js';
import { needsCommand } from './needs-command.js';
import { throughRegistrations } from './registered.js';

export const STOP_LOOP: Note = {
  id: 'stop-loop',
  message: 'It blocks again when stop_hook_active is true, so it can keep the agent from stopping.',
  fix: 'Exit 0 at once when .stop_hook_active is true.',
};

/** `known` are the findings so far. A hook is not tried for what it has been found to have. */
export async function stress(
  session: PooledSession,
  blocks: Block[],
  chosen: AgentName | undefined,
  known: Finding[],
): Promise<Finding[]> {
  const found = new Set(known.map(({ id, hook }) => `${id} ${hook}`));
  // The costliest trials depend on the kind of call, and hardly on the single case.
  const kindOf = ({ hook, event, input }: Block): string =>
    JSON.stringify([hook.name, event, input.tool_name]);
  const firstOfKind = new Set(new Map(blocks.toReversed().map((block) => [kindOf(block), block])).values());

  const findings = await session.each(blocks, async (block) => {
    const has = (id: Note['id']): boolean =>
      found.has(`${id} ${block.hook.name}`) || block.settings.ignore_findings?.includes(id) === true;
    const isFirst = firstOfKind.has(block);
    const cannotStart = has('missing-script') || has('not-executable');
    const notes = [
      await underAgent(session, block, chosen),
      ...(cannotStart
        ? []
        : await throughRegistrations(
            session,
            block,
            chosen,
            isFirst && !has('unquoted-path') && !namesProject(block),
          )),
      has('stop-loop') ? undefined : await stopLoop(session, block),
      has('fails-open') ? undefined : await failsOpen(session, block),
      isFirst && !has('needs-command') ? await needsCommand(session, block) : undefined,
    ].filter((note) => note !== undefined);
    return toFindings(notes, { hook: block.hook.name, case: block.name }, block.settings.ignore_findings);
  });
  return findings.flat();
}

// With a space in it, the path in the command would make it another command.
function namesProject({ input }: Block): boolean {
  return /\/(?:project|repo)\b/.test(textOf(fieldsOf(input.tool_input).command));
}

async function underAgent(
  session: Session,
  block: Block,
  chosen: AgentName | undefined,
): Promise<Note | undefined> {
  const agent = AGENTS[chosen ?? block.agent.name];
  const variation = { settings: { agent: agent.name } };
  if (agent !== block.agent) {
    const { holds, why } = await replay(session, block, [block.input], variation);
    const fix =
      'Exit 2 with a reason on stderr, which blocks under both agents, and depend on no CLAUDE_ variable.';
    if (!holds)
      return {
        id: 'differs-when-registered',
        message: `It stops blocking under ${agent.title}: ${why}.`,
        fix,
      };
  }
  const real = realInput(block, agent);
  if (!real) return undefined;
  const { holds, why } = await replay(session, block, [real], {
    settings: { agent: agent.name, env: withoutInputVariables(block) },
  });
  if (holds) return undefined;
  const { hook_event_name, tool_name, tool_input } = real;
  const call =
    tool_name === undefined
      ? `the fields ${Object.keys(real).join(', ')}`
      : JSON.stringify({ hook_event_name, tool_name, tool_input }).slice(0, 300);
  return {
    id: 'dead-on-real-input',
    message: `It blocks the case's input, but not the same call as ${agent.title} sends it: ${why}.`,
    fix: `Read what the agent really sends: ${call}`,
  };
}

// Some hooks read the call from variables such as CLAUDE_TOOL_INPUT, which a case can set and no agent does.
function withoutInputVariables({ settings: { env = {} } }: Block): Record<string, string> {
  return Object.fromEntries(
    Object.keys(env).flatMap((name) =>
      /^(?:CLAUDE_)?TOOL_(?:INPUT|NAME)|^CLAUDE_FILE_PATH/.test(name) ? [[name, '']] : [],
    ),
  );
}

async function stopLoop(session: Session, block: Block): Promise<Note | undefined> {
  if (!isStopEvent(block.event)) return undefined;
  const again = await replay(session, block, [block.input, { ...block.input, stop_hook_active: true }]);
  return again.holds ? STOP_LOOP : undefined;
}
