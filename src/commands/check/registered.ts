import { stops, type AgentName } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { fires } from '../../agents/matcher.js';
import { textOf, type Fields } from '../../base/fields.js';
import type { Case } from '../../corpus/load-case.js';
import type { Note } from '../../findings/finding.js';
import type { Hook } from '../../project/hook.js';
import { play, type Session, type Variation } from '../../runner/play.js';
import { realInput, replay, type Block } from './block.js';
import { matcherFix, QUOTE_FIX } from './static-rules.js';
import { registrationsUnder, timeoutUnder, where, type Wire } from './wired.js';

/** Does the block still happen when each agent that registers the hook calls it in its own way? */
export async function throughRegistrations(
  session: Session,
  block: Block,
  chosen: AgentName | undefined,
  trySpace: boolean,
): Promise<Note[]> {
  const wires = registrationsUnder(block.hook, chosen);
  const notes: Note[] = [];
  for (const agent of new Set(wires.map((wire) => wire.agent))) {
    const real = realEnvelope(agent.name, block.event, block.input) ?? block.input;
    const own = wires.filter((wire) => wire.agent === agent);
    const onEvent = own.filter(({ registration }) => registration.event === block.event);
    const firing = onEvent.filter(({ registration }) => fires(agent, registration, real));
    // A hook that serves two agents has cases for events and tools that only one of them has.
    const tool = textOf(real.tool_name);
    const canHappen =
      agent.events.includes(block.event) &&
      (tool === '' || tool.startsWith('mcp__') || agent.tools.includes(tool));
    // Under the case's agent or the chosen one, what the real envelope changes is dead-on-real-input.
    const input = agent === block.agent || chosen ? block.input : (realInput(block, agent) ?? real);
    if (firing.length > 0) notes.push(...(await throughAny(session, block, firing, input, trySpace)));
    else if (canHappen) notes.push(notCalled(own, block.event, `blocks this ${tool || block.event} case`));
  }
  return notes;
}

/** Why none of these registrations calls the hook for a case, of which `does` says what the hook does. */
export function notCalled(wires: Wire[], event: string, does: string): Note {
  const registration = wires.find((wire) => wire.registration.event === event)?.registration;
  if (!registration) {
    const events = [...new Set(wires.map((wire) => where(wire.registration)))].join(' and ');
    return differs(
      `The case is a ${event} event, but the hook is registered for ${events}.`,
      `Register it for ${event}.`,
    );
  }
  const { matcher, if: condition } = registration;
  const selectors = [
    matcher && `the matcher ${JSON.stringify(matcher)}`,
    condition && `"if": ${JSON.stringify(condition)}`,
  ].filter(Boolean);
  return {
    id: 'matcher-never-fires',
    message: `It ${does}, but under ${where(registration)}, with ${selectors.join(' and ')}, the agent would not call it.`,
    fix: matcherFix(registration),
  };
}

async function throughAny(
  session: Session,
  block: Block,
  wires: Wire[],
  input: Fields,
  trySpace: boolean,
): Promise<Note[]> {
  const notes: Note[] = [];
  for (const wire of wires) {
    const result = await through(session, block, wire, input, trySpace);
    if (result?.id !== 'differs-when-registered') return result ? [result] : [];
    notes.push(result);
  }
  return notes.slice(0, 1);
}

async function through(
  session: Session,
  block: Block,
  { registration, agent }: Wire,
  input: Fields,
  trySpace: boolean,
): Promise<Note | undefined> {
  // After a tool has run, an async hook's reason still reaches the model, which is all that a block does there.
  if (registration.async && !block.event.startsWith('PostToolUse')) {
    return differs(
      `Under ${where(registration)} it is "async": true, and an async hook never blocks.`,
      'Remove "async".',
    );
  }
  const timeout_ms = timeoutUnder(registration.timeoutMs, block.settings);
  const inputs = [input];
  let variation: Variation = { through: registration, settings: { agent: agent.name, timeout_ms } };
  const first = await replay(session, block, inputs, variation);
  if (first.status === 'timeout') {
    if (registration.blocksOnFailure) return undefined;
    return differs(
      `It is ${first.why}, its timeout under ${where(registration)}, and the action then goes ahead.`,
      'Raise "timeout", which is in seconds.',
    );
  }
  if (!first.holds) {
    // In the real project, all of the repository is beside the script.
    variation = { ...variation, wholeRepository: !registration.source.plugin };
    if (!(await replay(session, block, inputs, variation)).holds) {
      const said = first.finished?.stderr.trim().split('\n')[0]?.slice(0, 200);
      return differs(
        `It stops blocking when ${agent.title} starts it by \`${registration.command}\`: ${first.why}${said ? ` (${said})` : ''}.`,
        agent === block.agent
          ? `Make the registered command start it as its cases do. The agent runs it with ${agent.shell}.`
          : `Reply in a way that ${agent.title} honours, and set "agent": "${agent.name}" for its cases.`,
      );
    }
  }
  const spaced = trySpace ? await replay(session, block, inputs, { ...variation, spaced: true }) : undefined;
  if (!spaced || spaced.holds || spaced.status === 'timeout') return undefined;
  return {
    id: 'unquoted-path',
    message: `It stops blocking when the project's path holds a space: ${spaced.why}.`,
    fix: QUOTE_FIX,
  };
}

/** For a failing case that is started by its registration: does the script pass by itself? */
export async function spoiltByRegistration(session: Session, hook: Hook, subject: Case): Promise<Note[]> {
  const {
    script,
    command,
    handlers,
    registrations: [registration],
  } = hook;
  if (
    !registration ||
    command !== undefined ||
    handlers.length > 0 ||
    !script ||
    !/\.(?:sh|[cm]?js|py)$/.test(script)
  )
    return [];
  const { status, calls } = await play(session, { ...hook, handlers: [script] }, subject);
  if (status !== 'pass' || !stops(calls.at(-1)?.finished?.outcome?.decision)) return [];
  return [
    differs(
      `${script} blocks this case, but not when it is started by \`${registration.command}\`.`,
      'Register it with its own interpreter, and keep its exit code.',
    ),
  ];
}

export function differs(message: string, fix: string): Note {
  return { id: 'differs-when-registered', message, fix };
}
