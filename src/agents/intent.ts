// What a hook's author meant by an output that the agent does not act on.
import { fieldsOf, isFields, tryJson, type Fields } from '../base/fields.js';
import type { Decision } from './reply.js';

const REPLY_KEY =
  /["']?\b(?:hookSpecificOutput|permissionDecision|decision|continue|additionalContext|systemMessage)["']?\s*:/;
// Some hooks print their input back.
const ECHOED_KEY = /"(?:tool_input|hook_event_name|session_id)"\s*:/;
const REFUSALS = /^(?:block|blocked|deny|denied|reject|rejected|refuse|refused|ask)$/i;
const CONSENTS = /^(?:allow|allowed|approve|approved|proceed|permit|permitted)$/i;
const CONTEXT_KEY = /^(?:additional_?context|context|feedback)$/i;
// No agent takes a new input under these keys.
const STRAY_REWRITE = /^(?:updated_?(?:tool_?)?input|(?:\w+\.)?modified_?(?:tool_?)?input)$/i;

/** Whether text that starts as JSON was meant as a reply. */
export function looksLikeReply(text: string): boolean {
  return REPLY_KEY.test(text) && !ECHOED_KEY.test(text);
}

/** Why a reply inside plain text does not count, if there is one. */
export function buriedReply(stdout: string): string | undefined {
  if (!REPLY_KEY.test(stdout)) return undefined;
  const lines = stdout.split('\n').slice(0, 1000);
  const spanning = (start: number): string => stdout.slice(start, stdout.lastIndexOf('}') + 1);
  const candidates = [spanning(stdout.indexOf('{')), spanning(stdout.search(/^\{/m)), ...lines];
  const isReply = (text: string): boolean => looksLikeReply(text) && isFields(tryJson(text.trim()));
  // An example in a Markdown fence is prose for the model.
  if (/^```/m.test(stdout) || !candidates.some(isReply)) return undefined;
  return 'stdout holds other text beside the JSON, so all of it counts as plain text';
}

/** Names a verdict or a context that a valid reply holds where the agent does not look for it. */
export function misplaced(
  reply: Fields,
  event: string,
  honoured: { decision: Decision; context: boolean },
): string | undefined {
  if (ECHOED_KEY.test(JSON.stringify(Object.fromEntries(Object.keys(reply).map((key) => [key, 0])))))
    return undefined;
  const places = [
    ['', reply] as const,
    ...Object.entries(reply).map(([key, value]) => [`${key}.`, fieldsOf(value)] as const),
  ];
  for (const [prefix, fields] of places.filter(([path]) => !path.startsWith('updated'))) {
    for (const [key, value] of Object.entries(fields)) {
      const refuses =
        (typeof value === 'string' &&
          REFUSALS.test(value) &&
          (/decision|permission|behavior|action|verdict/i.test(key) ||
            (/result|status/i.test(key) && event === 'PreToolUse'))) ||
        (value === true && REFUSALS.test(key)) ||
        (value === false && (CONSENTS.test(key) || (key === 'ok' && Boolean(fields.reason)))) ||
        (key === 'continue' && value === false && prefix !== '');
      const approves =
        /^permission_?decision$/i.test(key) &&
        value === 'allow' &&
        /^(?:PreToolUse|PermissionRequest)$/.test(event);
      const lostVerdict = refuses
        ? ['none', 'allow'].includes(honoured.decision)
        : approves && honoured.decision === 'none';
      const isContext = CONTEXT_KEY.test(key) || (prefix === 'hookSpecificOutput.' && key === 'message');
      const lostContext =
        isContext &&
        Boolean(value) &&
        !honoured.context &&
        (/^additional/i.test(key) || honoured.decision === 'none');
      const lostRewrite = event === 'PreToolUse' && STRAY_REWRITE.test(prefix + key) && isFields(value);
      if (lostVerdict || lostContext || lostRewrite) return `${prefix}${key} has no effect there on ${event}`;
    }
  }
  return undefined;
}

/** What a reply is for. */
export type Goal = 'block' | 'ask' | 'allow' | 'rewrite' | 'replace' | 'inform';

/** What a reply that the agent discards was meant to do. Undefined if it does not say. */
export function goalOf(text: string): Goal | undefined {
  const says = (pattern: string): boolean => new RegExp(pattern, 'i').test(text);
  const verdict = String.raw`(?:decision|permission|behavior|action|verdict|result|status)\w*["']?\s*:\s*["']?`;
  const flag = (names: string, value: boolean): string => String.raw`\b(?:${names})["']?\s*:\s*${value}`;
  if (
    says(`${verdict}(?:block|den[yi]|reject|refuse)`) ||
    says(flag('block|blocked|deny|denied', true)) ||
    says(flag('allow|allowed|approved?|ok|proceed|continue', false))
  )
    return 'block';
  if (says(`${verdict}ask`)) return 'ask';
  if (says('(?:updated|modified)_?(?:tool_?)?input')) return 'rewrite';
  if (says('updated(?:MCP)?ToolOutput')) return 'replace';
  if (says('additional_?context')) return 'inform';
  if (says(`${verdict}(?:allow|approve)`)) return 'allow';
  if (says(String.raw`"(?:context|feedback|message)"\s*:`)) return 'inform';
  // Plain text that only starts like JSON.
  return says(String.raw`^\s*\{\s*["']`) || says(String.raw`\n\{`) ? undefined : 'inform';
}
