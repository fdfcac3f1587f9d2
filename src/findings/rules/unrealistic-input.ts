import { findStandIns } from '../../agents/stand-ins.js';
import { apart } from '../../agents/translation.js';
import { respelt } from '../../base/spelling.js';
import type { Replied } from '../../play/result.js';
import type { Problem, Rule } from '../rule.js';

export const unrealisticInput: Rule = {
  id: 'unrealistic-input',
  level: 'fault',
  cause:
    'The input has an unknown field where a real one is missing, such as `tool_result` for `tool_response`. Also a tool or event in the wrong case. Leaving fields out is fine.',
  fix: 'Use the real names in the case and in the hook. If the event is another, add `hook_event_name`.',
  harm: 'dead',
  isOfCase: true,
  on: { call: check },
};

function check({ agent, event, input, call }: Replied): Problem | undefined {
  // Raw text is sent as it is on purpose.
  if ('raw' in call.input) return undefined;
  const standIns = input ? findStandIns(event, apart(agent, input).common) : [];
  const pairs = standIns.map(
    ({ parent, given, real }) => `"${parent && `${parent}.`}${given}" and no "${real}"`,
  );
  for (const [given, known] of [
    [input?.hook_event_name, agent.events],
    [input?.tool_name, agent.tools],
  ] as const) {
    const real = respelt(given, known);
    if (real) pairs.push(`${JSON.stringify(given)} for "${real}"`);
  }
  if (pairs.length === 0) return undefined;
  return {
    message: `No real ${event} input is like this one: it has ${pairs.join(', ')}.`,
  };
}
