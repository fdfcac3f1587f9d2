import type { Agent } from '../../agents/agent.js';
import { harmlessInput, realEnvelope } from '../../agents/envelope.js';
import { EVENTS, isToolEvent } from '../../agents/events.js';
import { matcherAccepts } from '../../agents/matcher.js';
import { lookUp, type Fields } from '../../base/fields.js';
import { didYouMean } from '../../base/spelling.js';
import { UserError } from '../../base/user-error.js';
import type { Hook } from '../../project/hook.js';

export interface InputChoice {
  /** A command for the Bash tool. It is only ever data. */
  bash?: string;
  event?: string;
  tool?: string;
}

const EVENT_BY_NAME: [RegExp, string][] = [
  [/post[-_]?(?:tool|edit|write)/i, 'PostToolUse'],
  [/prompt/i, 'UserPromptSubmit'],
  [/(?:^|[-_])stop(?:$|[-_]hook)/i, 'Stop'],
];

/** A realistic input for the hook: what was asked for, and otherwise something harmless that it is registered for. */
export function sampleInput(hook: Hook, agent: Agent, { bash, event: wanted, tool }: InputChoice): Fields {
  const tool_name = tool ?? (bash === undefined ? undefined : 'Bash');
  if (bash !== undefined && tool_name !== 'Bash')
    throw new UserError(`--bash makes a Bash call, and cannot go with --tool ${tool_name}`);
  if (
    tool_name !== undefined &&
    !agent.tools.includes(tool_name) &&
    !tool_name.startsWith('mcp__') &&
    lookUp(agent.foreignTools, tool_name) !== 'translated'
  ) {
    throw new UserError(`${tool_name} is no tool of ${agent.title}`, {
      hint: didYouMean(tool_name, [...agent.tools]),
    });
  }
  const fitting = hook.registrations
    .filter(({ event }) =>
      wanted === undefined ? tool_name === undefined || isToolEvent(event) : event === wanted,
    )
    // A call is most often meant for a guard.
    .toSorted((a, b) => Number(b.event === 'PreToolUse') - Number(a.event === 'PreToolUse'));
  const registration =
    fitting.find(({ matcher }) => tool_name !== undefined && matcherAccepts(agent, matcher, tool_name)) ??
    fitting[0];
  const event =
    wanted ?? hook.settings.event ?? registration?.event ?? guessFromName(hook.name, tool_name !== undefined);
  requireEvent(event);
  if (tool_name === undefined) return harmlessInput(agent, registration ?? { event });
  const input =
    isToolEvent(event) &&
    realEnvelope(agent, event, { tool_name, tool_input: bash === undefined ? {} : { command: bash } });
  if (!input) throw new UserError(`${event} is no tool event, so it cannot go with --bash or --tool`);
  return input;
}

export function requireEvent(event: string): void {
  if (!EVENTS.includes(event))
    throw new UserError(`${event} is no event`, { hint: didYouMean(event, EVENTS) });
}

function guessFromName(name: string, isCall: boolean): string {
  const letters = name.toLowerCase().replaceAll(/[-_]/g, '');
  const spelt = EVENTS.filter(
    (event) => event !== 'Stop' && event !== 'Setup' && letters.includes(event.toLowerCase()),
  ).at(-1);
  const event = spelt ?? EVENT_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  return event !== undefined && (!isCall || isToolEvent(event)) ? event : 'PreToolUse';
}
