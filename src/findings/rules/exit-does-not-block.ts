import { stops } from '../../agents/reply.js';
import { exampleJson } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';
import type { FinishedCall } from '../subjects.js';

export const exitDoesNotBlock: Rule = {
  id: 'exit-does-not-block',
  level: 'fault',
  cause: 'A non-zero exit after which the agent carries on, on an event that can block.',
  fix: 'Exit 2 with a reason on stderr, or state `"decision": "none"`.',
  on: { call: check },
};

function check({
  agent,
  event,
  ownEvent,
  code,
  outcome,
  expected,
  async,
}: FinishedCall): Problem | undefined {
  if (code === 0 || !event || !agent.canBlock(event) || async || expected?.decision === 'none')
    return undefined;
  if (outcome?.decision !== 'none' && outcome?.decision !== 'allow') return undefined;
  const how = stops(agent.judge(event, { code: 2, stdout: '', stderr: 'no' })?.decision)
    ? 'To block, exit 2 with the reason on stderr.'
    : `To block, exit 0 and print ${exampleJson(agent, event, 'block', ownEvent)}.`;
  return {
    message: `It exits ${code} on ${event}, and ${agent.title} carries on: ${outcome.why}.`,
    fix: `${how} If carrying on is intended, state "decision": "none" in the case.`,
  };
}
