import { isAgentVariable } from '../../agents/lookup.js';
import { realInput } from '../registered.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';

export const deadOnRealInput: Rule = {
  id: 'dead-on-real-input',
  level: 'fault',
  cause:
    "It blocks the case's input, but not the same call in the agent's real envelope, where for one a `file_path` is absolute.",
  fix: 'Read the fields that the finding shows.',
  on: { block: check },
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
