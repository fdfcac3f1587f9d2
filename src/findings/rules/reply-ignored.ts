import { goalOf } from '../../agents/intent.js';
import { fieldsOf, textsOf, tryJson } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { discardedIn, type Replied, repliesIn } from '../../play/result.js';
import { exampleJson, howToBlock, missedChance } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';

export const replyIgnored: Rule = {
  id: 'reply-ignored',
  level: 'fault',
  cause:
    'JSON that the agent discards: wrong nesting, an invalid field, a stray line, text under a key that it does not know. Also `continue: false` on PreToolUse, after which the tool still runs.',
  fix: 'Print one valid object and nothing else. To halt on purpose, state `"decision": "halt"`.',
  harm: 'dead',
  sign: SIGNS.reply,
  on: { call: check, trial: ({ played }) => repliesIn(played).flatMap(check) },
};

function check(call: Replied): (Problem | undefined)[] {
  return [discardedJson(call) ?? haltTakenForDeny(call) ?? textUnderUnknownKey(call)];
}

function discardedJson(call: Replied): Problem | undefined {
  const discarded = discardedIn(call);
  return discarded
    ? { message: `${call.agent.title} discards its JSON: ${discarded}.`, fix: fixFor(call) }
    : undefined;
}

// The example does what the hook meant. Any other would turn a hint or an approval into a block.
function fixFor(call: Replied): string {
  const { agent, event, stdout, stderr, outcome } = call;
  const goal = goalOf(outcome?.discarded && stdout.trim() ? stdout : stderr);
  if (goal === 'replace' && outcome?.discarded?.includes('ToolOutput'))
    return 'Give hookSpecificOutput.updatedToolOutput the whole `tool_response` with your changes, as in `.tool_response + {stdout: …}`.';
  const example = goal && exampleJson(call, goal);
  // Most such hooks only mean "no objection", and a working approval would skip the user's permission prompts.
  if (goal === 'allow')
    return `To let it go ahead, print nothing and exit 0.${example ? ` Only to approve it without a question, print ${example}` : ''}`;
  if (example) return `Exit 0 and print one JSON object and nothing else, such as ${example}`;
  if (!goal) return 'Print one valid JSON object and nothing else, or nothing at all.';
  const how = goal === 'block' || goal === 'ask' ? howToBlock(call, '') : undefined;
  return `${agent.title} takes no such reply on ${event}.${how ? ` To block, ${how}.` : ''}`;
}

const FOR_THE_MODEL = /output|context|prompt|feedback|instruct|remind|inject|^(?:text|content)$/i;

function textUnderUnknownKey(call: Replied): Problem | undefined {
  const { agent, event, stdout } = call;
  const json = fieldsOf(tryJson(stdout.trim()));
  // Where a hook's job is to give context, any sentence is meant as that. Elsewhere its key has to say so.
  const isForContext = event === 'UserPromptSubmit' || event === 'SessionStart';
  const [key, text] =
    Object.entries({ ...textsOf(json), ...textsOf(json.hookSpecificOutput) }).find(
      ([name, value]) =>
        /\S+ \S+ \S+/.test(value) &&
        !/reason|^systemMessage$|^(?:session|terminal|initial|display|updated)/i.test(name) &&
        (isForContext || FOR_THE_MODEL.test(name)),
    ) ?? [];
  const example = text && !json.systemMessage && missedChance(call);
  return example
    ? {
        message: `${agent.title} does not read "${key}" here, so the model never sees ${quoted(text)}.`,
        fix: `Print ${example}`,
        // Around a tool, such a text may only be a note that the hook has run.
        ...(!isForContext && /^(?:output|text|content)$/.test(key ?? '') && { level: 'advice' }),
      }
    : undefined;
}

function haltTakenForDeny(call: Replied): Problem | undefined {
  const { agent, event, outcome, expected } = call;
  if (event !== 'PreToolUse' || outcome?.decision !== 'halt' || expected?.decision === 'halt')
    return undefined;
  return {
    message: `"continue": false is no deny: ${agent.title} runs the tool, and ends the run only then.`,
    fix: `To stop the tool, print ${exampleJson(call, 'block')}. If it is meant to run, state "decision": "halt" in the case.`,
  };
}
