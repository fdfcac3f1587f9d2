import { isFields, type Fields, fieldsOf, textOf } from '../../base/fields.js';
import { resultText } from '../stream.js';
import type { History, PastLine } from '../transcript.js';

// What the CLI writes in the user's name.
const NO_PROMPT =
  /^(?:<(?:command-|local-command-|bash-|task-notification|system-reminder)|\[Request interrupted)/;

export const history: History = {
  places: (root) => [`.claude/projects/${root.replaceAll(/[^A-Za-z\d]/g, '-').slice(0, 200)}*/**/*.jsonl`],
  reader() {
    const pending = new Map<unknown, Fields>();
    return (line) => {
      const { type, message, isMeta, isSidechain, isCompactSummary, toolUseResult } = line;
      if (
        typeof type !== 'string' ||
        !(isFields(message) || (line.sessionId ?? line.messageId ?? line.leafUuid))
      )
        return undefined;
      const { content = [] } = fieldsOf(message);
      const blocks =
        typeof content === 'string' ? [{ type: 'text', text: content }] : [content].flat().map(fieldsOf);
      const inputs = blocks.flatMap((block: Fields): Fields[] => {
        if (type === 'assistant' && block.type === 'tool_use') {
          const call = { tool_name: block.name, tool_input: fieldsOf(block.input) };
          pending.set(block.id, call);
          return [{ hook_event_name: 'PreToolUse', ...call }];
        }
        const call = pending.get(block.tool_use_id);
        pending.delete(block.tool_use_id);
        const said = resultText(block.content);
        if (call && !block.is_error)
          return [{ hook_event_name: 'PostToolUse', ...call, tool_response: toolUseResult ?? said }];
        // Any other error may be a refusal, after which the tool never ran.
        if (call)
          return said.startsWith('Exit code')
            ? [{ hook_event_name: 'PostToolUseFailure', ...call, error: said }]
            : [];
        const prompt =
          type === 'user' && !(isMeta || isSidechain || isCompactSummary) ? textOf(block.text) : '';
        return prompt === '' || NO_PROMPT.test(prompt)
          ? []
          : [{ hook_event_name: 'UserPromptSubmit', prompt }];
      });
      return { cwd: textOf(line.cwd) || undefined, inputs, failure: failureIn(line) };
    };
  },
};

// A hook that the user interrupted is cancelled too, but has not timed out.
function failureIn({ attachment, uuid }: Fields): PastLine['failure'] {
  const { type, hookEvent, command, stderr, content, exitCode, timedOut, timeoutMs } = fieldsOf(attachment);
  const said = (textOf(stderr) || textOf(content))
    .replace(/^Failed with non-blocking status code: (?:No stderr output)?/, '')
    .trim();
  const exited = typeof exitCode === 'number' && exitCode !== 0 ? `exit ${exitCode}` : '';
  const hasFailed =
    type === 'hook_non_blocking_error' ||
    type === 'hook_error_during_execution' ||
    (type === 'async_hook_response' && exited !== '' && exitCode !== 2);
  const error =
    type === 'hook_cancelled' && timedOut
      ? `it timed out after ${Number(timeoutMs)} ms`
      : hasFailed
        ? [exited, said].filter(Boolean).join(': ')
        : undefined;
  return error === undefined
    ? undefined
    : {
        id: textOf(uuid) || undefined,
        event: textOf(hookEvent),
        command: textOf(command) || undefined,
        error,
      };
}
