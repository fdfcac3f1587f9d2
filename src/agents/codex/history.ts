import { isFields, type Fields, textOf, fieldsOf, tryJson, stringsIn } from '../../base/fields.js';
import { resultText } from '../stream.js';
import type { History } from '../transcript.js';

// What the CLI writes in the user's name.
const NO_PROMPT = /^(?:<[a-z_]+[ >]|# AGENTS\.md instructions)/;

export const history: History = {
  places: () => ['.codex/{sessions,archived_sessions}/**/*.jsonl'],
  reader() {
    const pending = new Map<unknown, Fields>();
    return ({ type, payload }) => {
      if (typeof type !== 'string' || !isFields(payload)) return undefined;
      if (type !== 'response_item') return { cwd: textOf(payload.cwd) || undefined, inputs: [] };
      const [kind, { call_id }] = [textOf(payload.type), payload];
      if (kind.endsWith('_call') && payload.name !== undefined) {
        const call = callIn(payload);
        pending.set(call_id, call);
        return { inputs: [{ hook_event_name: 'PreToolUse', ...call }] };
      }
      const [call, output] = [pending.get(call_id), resultText(payload.output)];
      pending.delete(call_id);
      if (call && !/^.{0,40}blocked by \w+ hook/.test(output))
        return {
          inputs: [
            {
              hook_event_name: 'PostToolUse',
              ...call,
              tool_response: output.replace(/^[^]*?\nOutput:\n/, ''),
            },
          ],
        };
      const prompt = payload.role === 'user' ? resultText(payload.content) : '';
      return {
        inputs:
          prompt === '' || NO_PROMPT.test(prompt) ? [] : [{ hook_event_name: 'UserPromptSubmit', prompt }],
      };
    };
  },
};

// Hooks know its shell as Bash, whatever the model calls it.
function callIn({ name, namespace, arguments: text, input }: Fields): Fields {
  const given = fieldsOf(tryJson(textOf(text)));
  if (name === 'apply_patch') return { tool_name: name, tool_input: { command: input ?? given.input } };
  if (/^(?:exec_command|shell(?:_command)?)$/.test(textOf(name))) {
    const words = stringsIn(given.cmd ?? given.command);
    return {
      tool_name: 'Bash',
      tool_input: { command: /^-l?c$/.test(words[1] ?? '') ? words[2] : words.join(' ') },
    };
  }
  return {
    tool_name: textOf(namespace).startsWith('mcp__') ? `${textOf(namespace)}__${textOf(name)}` : name,
    tool_input: given,
  };
}
