import { isToolEvent } from '../../agents/events.js';
import { isFields, textOf, tryJson } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import type { Replied } from '../../play/result.js';
import { exampleJson } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';

export const textUnseen: Rule = {
  id: 'text-unseen',
  level: 'advice',
  cause:
    'All that it says is plain stdout around a tool call or from an async hook, or a `systemMessage`, and neither reaches the model.',
  fix: 'Put text for the model in `additionalContext`, as the finding shows. If it is for the user, state `"model_sees": ""`.',
  on: { hook: ({ finished }) => finished.map(check).find(Boolean) },
};

function check(call: Replied): Problem | undefined {
  const { event = '', code, stdout, outcome, awaited, expected } = call;
  if (
    code !== 0 ||
    outcome?.decision !== 'none' ||
    outcome.discarded ||
    outcome.updatedInput ||
    outcome.modelSees.length > 0
  )
    return undefined;
  const json = tryJson(stdout.trim());
  const isMeant = isToolEvent(event) || Boolean(awaited?.modelSees.length);
  const text = isFields(json) ? textOf(json.systemMessage) : isMeant ? stdout.trim() : '';
  // Only where the same text could have reached the model and changed nothing else.
  const example = event === 'PreCompact' ? undefined : exampleJson(call, 'inform');
  if (text === '' || !example || expected?.model_sees !== undefined) return undefined;
  const how = isFields(json)
    ? 'gives as systemMessage'
    : `prints on ${event}${awaited ? ' as an async hook' : ''}`;
  return {
    message: `The model never sees ${quoted(text)}, which it ${how}.`,
    fix: `If the text is for the model, print ${example}. If it is for the user, state "model_sees": "" in the case.`,
  };
}
