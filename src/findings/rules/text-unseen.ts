import { isToolEvent } from '../../agents/events.js';
import { isFields, textOf, tryJson } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import type { Problem, Rule } from '../rule.js';
import type { FinishedCall } from '../subjects.js';

export const textUnseen: Rule = {
  id: 'text-unseen',
  level: 'advice',
  cause:
    'All that it says is plain stdout around a tool call, or a `systemMessage`, and neither reaches the model.',
  fix: 'Put text for the model in `hookSpecificOutput.additionalContext`. If it is for the user, state `"model_sees": ""`.',
  on: { hook: ({ finished }) => finished.map(check).find(Boolean) },
};

function check({ agent, event = '', code, stdout, outcome, expected }: FinishedCall): Problem | undefined {
  if (
    code !== 0 ||
    outcome?.decision !== 'none' ||
    outcome.discarded ||
    outcome.updatedInput ||
    outcome.modelSees.length > 0
  )
    return undefined;
  const json = tryJson(stdout.trim());
  const text = isFields(json) ? textOf(json.systemMessage) : isToolEvent(event) ? stdout.trim() : '';
  const context = JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: text } });
  const instead = agent.judge(event, { code: 0, stdout: context, stderr: '' });
  // Only where the same text could have reached the model and changed nothing else.
  return expected?.model_sees === undefined && instead?.decision === 'none' && instead.modelSees.length > 0
    ? {
        message: `The model never sees ${quoted(text)}, which it ${isFields(json) ? 'gives as systemMessage' : `prints on ${event}`}.`,
      }
    : undefined;
}
