import { relative } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { isAgentVariable } from '../../agents/lookup.js';
import { stops } from '../../agents/reply.js';
import { inOwnNames } from '../../agents/translation.js';
import { fieldsOf, isFields, only, type Fields, textOf, merged } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { PLACES } from '../../sandbox/spec.js';
import { withToolInput } from '../commands.js';
import { keeps, loss, withFilesOf } from '../effects.js';
import { realInput, asChosen, canHappen } from '../registered.js';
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
  if (!real || !agent.events.includes(block.event)) return undefined;
  // A block that the agent does not honour on any input is differs-when-registered.
  if ((await asChosen(block))?.holds === false && !(await asChosen(block, { untranslated: true }))?.holds)
    return undefined;
  if (agent !== block.agent && !canHappen(agent, block)) return undefined;
  const path = textOf(fieldsOf(real.tool_input).file_path);
  const isInProject = agent.translation?.keepsRelativePaths && path.startsWith(`${PLACES.project}/`);
  for (const input of [
    real,
    ...(isInProject ? [withToolInput(real, { file_path: relative(PLACES.project, path) })] : []),
  ]) {
    const { holds, why, last } = await block.replay([input], {
      settings: { agent: agent.name, env: withoutInputVariables(block) },
    });
    if (!holds) return lostOn(agent, inOwnNames(agent, input, block.event, last?.ownEvent), why);
  }
  return undefined;
}

function lostOn(agent: Agent, sent: Fields, why: string): Problem {
  const ofCall = Object.keys(sent).filter((key) => /^tool_?(?:name|input|args)$/i.test(key));
  const call =
    ofCall.length === 0
      ? `the fields ${Object.keys(sent).join(', ')}`
      : JSON.stringify(only(sent, ['hook_event_name', ...ofCall])).slice(0, 300);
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
  const attempt = await replay([real], withFilesOf(call));
  if (keeps(call, attempt) || !attempt.last) return undefined;
  // A file may rightly differ with the fields that the agent adds.
  if (attempt.status === 'fail' && !keeps(call, await replay([merged(real, input)], withFilesOf(call))))
    return undefined;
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
