import { isAgentVariable } from '../../agents/lookup.js';
import { stops } from '../../agents/reply.js';
import { fieldsOf, isFields, only, type Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { keeps, loss, watchedFor } from '../effects.js';
import { realInput } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall, BlockingCall } from '../subjects.js';

export const deadOnRealInput: Rule = {
  id: 'dead-on-real-input',
  level: 'fault',
  cause:
    "It acts on the case's input, but not on the same call as the agent sends it: without the fields that the event never has, and with an absolute `file_path`.",
  fix: 'Read the fields that the finding shows.',
  on: { block: check, act: withoutInvented },
};

async function check(block: BlockingCall): Promise<Problem | undefined> {
  const agent = block.chosen ?? block.agent;
  const real = realInput(block, agent);
  // A block that the agent does not honour on any input is differs-when-registered.
  if (
    !real ||
    (agent !== block.agent && !(await block.replay([block.input], { settings: { agent: agent.name } })).holds)
  )
    return undefined;
  const { holds, why } = await block.replay([real], {
    settings: { agent: agent.name, env: withoutInputVariables(block) },
  });
  if (holds) return undefined;
  const { hook_event_name, tool_name, tool_input } = real;
  const call =
    tool_name === undefined
      ? `the fields ${Object.keys(real).join(', ')}`
      : JSON.stringify({ hook_event_name, tool_name, tool_input }).slice(0, 300);
  return {
    message: `It blocks the case's input, but not the same call as ${agent.title} sends it: ${why}.`,
    fix: `Read what the agent really sends: ${call}`,
  };
}

async function withoutInvented(call: ActingCall): Promise<Problem | undefined> {
  const { agent, event, input, outcome, replay } = call;
  const real = stops(outcome?.decision) ? undefined : realInput(call, agent);
  const invented = real ? fieldsOnlyIn(input, real) : [];
  if (!real || invented.length === 0) return undefined;
  const attempt = await replay([real], watchedFor(call));
  if (keeps(call, attempt) || attempt.status !== 'pass') return undefined;
  const isOfFailure =
    event === 'PostToolUse' && invented.some((name) => /exit|code|error|success|status/i.test(name));
  return {
    message: `${agent.title} never sends ${invented.join(' or ')} on ${event}, and without that ${loss(call, attempt)}.`,
    fix:
      isOfFailure && agent.events.includes('PostToolUseFailure')
        ? 'PostToolUse comes only after a success. A call that fails raises PostToolUseFailure, with "error".'
        : `Read what the agent really sends: ${capped(JSON.stringify(only(real, Object.keys(input))), 300)}`,
  };
}

function fieldsOnlyIn(given: Fields, real: Fields, prefix = ''): string[] {
  return Object.entries(given).flatMap(([key, value]) => {
    if (!(key in real)) return prefix + key;
    return isFields(value) ? fieldsOnlyIn(value, fieldsOf(real[key]), `${prefix}${key}.`) : [];
  });
}

// Some hooks read the call from variables such as TOOL_INPUT, which a case can set and no agent does.
function withoutInputVariables({ settings: { env = {} } }: BlockingCall): Record<string, string> {
  const isInput = (name: string): boolean =>
    /^TOOL_(?:INPUT|NAME)/.test(name) ||
    (isAgentVariable(name) && /^[A-Z]+_(?:TOOL_(?:INPUT|NAME)|FILE_PATH)/.test(name));
  return Object.fromEntries(
    Object.keys(env)
      .filter(isInput)
      .map((name) => [name, '']),
  );
}
