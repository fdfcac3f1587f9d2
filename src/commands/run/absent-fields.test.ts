import { expect, test } from 'vitest';
import { absentFieldsIn } from './absent-fields.js';

const CALL = { tool_name: 'Bash', tool_input: { command: 'ls' }, cwd: '/project' };

test.each([
  ["c=$(jq -r '.tool_input.cmd // empty')", 'tool_input.cmd'],
  ['c=$(jq -r .command)', 'command'],
  ['c=$(jq -r .params.command)', 'params.command'],
  ['c=$(jq -r .toolInput.command)', 'toolInput.command'],
  ['c=$(jq -r .tool_input.file_path)', 'tool_input.file_path'],
  ['c = data.get("tool_input", {}).get("cmd", "")', 'tool_input.cmd'],
  ['args = data["tool_input"]\nc = args["cmd"]', 'tool_input.cmd'],
  ['c = (data.get("tool_input") or {}).get("cmd")', 'tool_input.cmd'],
  ['const c = input.tool_input?.cmd ?? "";', 'tool_input.cmd'],
  ['const { tool_input } = input;\nuse(tool_input.cmd);', 'tool_input.cmd'],
])('%j reads a field that is not there', (code, path) => {
  expect(absentFieldsIn(code, CALL).map((each) => each.path)).toEqual([path]);
});

test.each([
  'const { user_prompt = "" } = JSON.parse(text);',
  'const prompt = event.user_prompt ?? "";',
  'prompt = data.get("user_prompt")',
])('%j reads a prompt under another name', (code) => {
  expect(absentFieldsIn(code, { prompt: 'hi' })).toEqual([
    { path: 'user_prompt', line: 1, instead: ['prompt'] },
  ]);
});

test.each([
  "c=$(jq -r '.tool_input.command // .tool_input.cmd')",
  'c=$(jq -r .tool_input.command)\nf=$(jq -r .tool_input.file_path)',
  'c=$(jq -r .tool_input.command)\nr=$(jq -r .rules.command conf.json)',
  'for key, value in data["tool_input"].items(): pass',
  'const name = input.tool_name ?? input.toolName;',
])('%j does not', (code) => {
  expect(absentFieldsIn(code, CALL)).toEqual([]);
});
