import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transform } from 'esbuild';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { AGENTS } from './agents/lookup.js';

const FILES = glob.sync('**/*.ts', {
  cwd: import.meta.dirname,
  ignore: ['agents', 'testing', '**/testdata', '**/*.{test,e2e,agent,d}.ts'],
});

async function filesWhoseCode(matches) {
  const found = [];
  for (const file of FILES) {
    const source = readFileSync(join(import.meta.dirname, file), 'utf8');
    const { code } = await transform(source, { loader: 'ts', minifyWhitespace: true });
    if (matches(code)) found.push(file);
  }
  expect(FILES).toContain('project/hook.ts');
  return found;
}

// The linter keeps the layers. It cannot see a name inside a string.
test('no code outside agents/ names an agent', async () => {
  const names = new RegExp(
    AGENTS.flatMap(({ name, title, cli }) => [name, title, cli.program]).join('|'),
    'i',
  );
  expect(await filesWhoseCode((code) => names.test(code))).toEqual([]);
});

const ORIGIN = {
  event: 'SessionStart',
  sessionId: 's',
  projectDir: '/p',
  home: '/h',
  plugin: { root: '/r', name: 'n' },
};
const VARIABLES = AGENTS.flatMap((agent) => Object.keys(agent.variables(ORIGIN).env));
const STREAM_WORDS = [
  'permission_denials',
  'parent_tool_use_id',
  'tool_use_error',
  'total_cost_usd',
  'num_turns',
  'api_error_status',
  'rate_limit_info',
  'hook_response',
  'plugin_errors',
];

// A pattern such as /[A-Z]_ENV_FILE/ knows a variable without spelling it, so its last two words count too.
function knowsAgent(code) {
  const endings = VARIABLES.map((name) => name.split('_').slice(-2).join('_'));
  const plain = code.replaceAll(/\[(\w)\]|\\(?=_)|['"`]\+['"`]/g, '$1');
  return [...endings, ...STREAM_WORDS].some((word) => plain.includes(word));
}

test("no code outside agents/ knows an agent's variables or its stream", async () => {
  const dodges = ['/[A-Z]_ENV_FILE/', String.raw`/\w+_PROJECT_DIR/`, '/PLUGIN[_]ROOT/', '"num_"+"turns"'];
  expect(dodges.filter(knowsAgent)).toEqual(dodges);
  expect(await filesWhoseCode(knowsAgent)).toEqual([]);
});
