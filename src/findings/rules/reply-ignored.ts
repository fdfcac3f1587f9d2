import { stops } from '../../agents/reply.js';
import { exampleJson } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';
import type { FinishedCall } from '../subjects.js';

export const replyIgnored: Rule = {
  id: 'reply-ignored',
  level: 'fault',
  cause:
    'JSON that the agent discards: wrong nesting, an invalid field, a stray line. Also `continue: false` on PreToolUse, after which the tool still runs.',
  fix: 'Print one valid object and nothing else. To halt on purpose, state `"decision": "halt"`.',
  on: { call: check, trial: ({ attempt }) => attempt.calls.flatMap(check) },
};

function check(call: FinishedCall): (Problem | undefined)[] {
  return [discardedJson(call) ?? haltTakenForDeny(call)];
}

function discardedJson({
  agent,
  event = '',
  ownEvent,
  outcome,
  stdout,
  stderr,
}: FinishedCall): Problem | undefined {
  const meant =
    outcome?.decision === 'none' && stderr.startsWith('{')
      ? agent.judge(event, { code: 0, stdout: stderr, stderr: '' })
      : undefined;
  const discarded =
    outcome?.discarded ?? (stops(meant?.decision) ? 'it is on stderr, and only stdout is read' : undefined);
  if (!discarded) return undefined;
  const informs = /additional_?context/i.test(stdout) && !/decision|behavior/i.test(stdout);
  const example = exampleJson(agent, event, informs || !agent.canBlock(event) ? 'inform' : 'block', ownEvent);
  return {
    message: `${agent.title} discards its JSON: ${discarded}.`,
    fix: example
      ? `Exit 0 and print one JSON object and nothing else, such as ${example}`
      : `${agent.title} takes no such reply on ${event}.`,
  };
}

function haltTakenForDeny({ agent, event, outcome, expected }: FinishedCall): Problem | undefined {
  if (event !== 'PreToolUse' || outcome?.decision !== 'halt' || expected?.decision === 'halt')
    return undefined;
  return {
    message: `"continue": false is no deny: ${agent.title} runs the tool, and ends the run only then.`,
    fix: 'Add "permissionDecision": "deny". If the tool is meant to run, state "decision": "halt" in the case.',
  };
}
