import { isToolEvent } from '../../agents/events.js';
import { isFields, textOf, tryJson } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import type { Replied } from '../../play/result.js';
import { textOfHook } from '../../project/users.js';
import { missedChance } from '../example-replies.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { CheckedHook } from '../subjects.js';

export const textUnseen: Rule = {
  id: 'text-unseen',
  level: 'advice',
  cause:
    'All that it says is plain stdout around a tool call or from an async hook, stderr at exit 0, or a `systemMessage`, and none of these reaches the model.',
  fix: 'Put text for the model in `additionalContext`, as the finding shows. If it is for the user, state `"model_sees": ""`.',
  sign: SIGNS.print,
  on: { hook: check },
};

function check({ project: { root }, hook, finished, known }: CheckedHook): Problem | undefined {
  const code = textOfHook(root, hook);
  return (hook.cases.length > 0 ? finished : known).map((call) => unseenIn(call, code)).find(Boolean);
}

function unseenIn(call: Replied, code: string): Problem | undefined {
  const { event = '', stdout, stderr, awaited } = call;
  const example = missedChance(call);
  if (!example) return undefined;
  const json = tryJson(stdout.trim());
  const isMeant = isToolEvent(event) || Boolean(awaited?.modelSees.length);
  const onStdout = isFields(json) ? textOf(json.systemMessage) : isMeant ? stdout.trim() : '';
  const text = onStdout || (isMessage(stderr, code) ? stderr.trim() : '');
  if (text === '') return undefined;
  const how = isFields(json)
    ? 'gives as systemMessage'
    : `prints on ${event}${awaited ? ' as an async hook' : ''}`;
  return {
    message: `The model never sees ${quoted(text)}, which it ${onStdout ? how : 'writes to stderr at exit 0'}.`,
    fix: `If the text is for the model, print ${example}. If it is for the user, state "model_sees": "" in the case.`,
  };
}

// Words of the hook's own that ask for something or warn, and no line of a log.
function isMessage(stderr: string, code: string): boolean {
  const isOwn = (stderr.match(/\p{L}+ \p{L}+/gu) ?? []).some((words) => code.includes(words));
  const asks =
    /\b(?:warn|remind|remember|consider|should|must|please|now|tip|hint|note|prefer|instead|avoid|don't|do not|make sure|run|update|use|add|check)/i;
  return (
    isOwn &&
    asks.test(stderr) &&
    !/debug|skipp|running|not (?:found|installed|on PATH)|could not|failed to/i.test(stderr)
  );
}
