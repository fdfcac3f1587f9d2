// Each fix that gives code is applied as it is written. The finding must go, and the hook must then do what it meant to.
import { expect, test } from 'vitest';
import { merged } from '../base/fields.js';
import { shellQuoted } from '../base/quoting.js';
import { check } from '../commands/check/check.js';
import { run } from '../commands/run/run.js';
import { hookgold } from '../testing/cli.js';
import { shell } from '../testing/git.js';
import { WITHOUT_SPELLINGS, bashCall, golden, project, registering, write } from '../testing/project.js';

const jsonIn = (fix) => /\{".*\}/.exec(fix)?.[0];
const codeIn = (fix, index = 0) => fix.match(/(?<=`)[^`]+(?=`)/g).filter((_, at) => at % 2 === 0)[index];

const FILES = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
};
const TOP = {
  'claude-code': '"$CLAUDE_PROJECT_DIR"',
  codex: '"$(git rev-parse --show-toplevel)"',
  gemini: '"${GEMINI_PROJECT_DIR}"',
};
const NO = 'echo No. >&2; exit 2';
const guard = (reply = NO) => `grep -q deploy || exit 0; ${reply}`;
const says = (text) => `printf '%s\\n' ${shellQuoted(text)}`;
const specific = (fields) =>
  says(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } }));
const BLOCKS = { exit_code: 2, decision: 'block' };
const BLOCKS_BY_JSON = { exit_code: 0, decision: 'block' };
const SILENT = { exit_code: 0 };
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'deploy' };
const STOP = { hook_event_name: 'Stop', last_assistant_message: 'deploy', stop_hook_active: false };
const rewriting = (input) =>
  `jq -c 'select(.tool_input.command == "deploy") | {hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (${input})}}'`;
const REWRITES = { exit_code: 0, stdout_pattern: '~"command":"safe"' };

/** A hook `g`, with a case in which it acts on "deploy" and one in which it leaves "other" alone. */
function hookOf({
  script = guard(),
  file = 'g.sh',
  agent = 'claude-code',
  input = bashCall('deploy'),
  expected = BLOCKS,
  ...rest
}) {
  const program = { 'g.sh': 'bash', 'g.mjs': 'node', 'g.py': 'python3' }[file];
  const {
    command = `${program} ${TOP[agent]}/h/${file}`,
    event = input.hook_event_name,
    more,
    ...entry
  } = rest;
  const other = JSON.parse(JSON.stringify(input).replaceAll('deploy', 'other'));
  return {
    ...WITHOUT_SPELLINGS,
    [`h/${file}`]: script,
    [FILES[agent]]: registering(event, command, entry),
    ...golden('g/acts', expected, input),
    ...golden('g/leaves', { exit_code: 0, decision: 'none' }, other),
    ...more,
  };
}

const NODE = (start) =>
  `import fs from 'node:fs';\nimport { spawn } from 'node:child_process';\nimport { fileURLToPath } from 'node:url';\n${start} { console.error('No.'); process.exit(2); }`;
const READS = "fs.readFileSync(0, 'utf8').includes('deploy')";
const PYTHON = (start, read = 'sys.stdin') =>
  `import subprocess, sys\n${start}\nif 'deploy' in ${read}.read():\n    print('No.', file=sys.stderr)\n    sys.exit(2)\n`;
const TIMED = `timeout -k 1 5 grep -q deploy || exit 0; ${NO}`;
const BY_JQ = (field) => `jq -r ${field} | grep -q deploy || exit 0; ${NO}`;

// The finding, what is wrong with the hook, and the hook as the fix mends it.
test.each([
  [
    'exit-does-not-block',
    { script: guard('echo No. >&2; exit 1'), expected: { exit_code: 1 } },
    (fix) => ({ script: guard(`echo No. >&2; ${/exit 2/.exec(fix)[0]}`), expected: BLOCKS }),
  ],
  [
    'reply-ignored',
    { script: guard(says('{"permissionDecision": "deny"}')), expected: SILENT },
    (fix) => ({ script: guard(says(jsonIn(fix))), expected: BLOCKS_BY_JSON }),
  ],
  [
    'reply-ignored',
    { agent: 'codex', input: PROMPT, script: guard('echo [kit] Careful.'), expected: SILENT },
    (fix) => ({
      script: guard(says(jsonIn(fix))),
      expected: { exit_code: 0, decision: 'none', model_sees: '…' },
    }),
  ],
  [
    'reply-ignored',
    { script: guard(says('{"updatedInput": {"command": "a"}, "decision": "x"}')), expected: SILENT },
    (fix) => ({ script: guard(says(jsonIn(fix).replace('…', 'safe'))), expected: REWRITES }),
  ],
  [
    'message-lost',
    { script: guard('echo No.; exit 2') },
    (fix) => ({
      script: guard(fix.includes('reason on stderr') && NO),
      expected: { ...BLOCKS, model_sees: 'No.' },
    }),
  ],
  [
    'text-unseen',
    { script: guard('echo Careful.'), expected: SILENT },
    (fix) => ({
      script: guard(says(jsonIn(fix))),
      expected: { exit_code: 0, decision: 'none', model_sees: '…' },
    }),
  ],
  [
    'differs-when-registered',
    {
      async: true,
      input: PROMPT,
      script: guard('echo Careful.'),
      expected: { exit_code: 0, model_sees: '~.' },
    },
    (fix) => ({ script: guard(says(jsonIn(fix))) }),
  ],
  ['differs-when-registered', { async: true }, (fix) => ({ [/Remove "(\w+)"/.exec(fix)[1]]: undefined })],
  [
    'reply-unchecked',
    { script: specific({ additionalContext: 'Hello.' }), expected: { exit_code: 0, stdout_json: {} } },
    (fix) => ({ script: 'echo {}', expected: { exit_code: 0, ...JSON.parse(`{${codeIn(fix)}}`) } }),
  ],
  [
    'stdio-is-socket',
    { script: `cat /dev/stdin | ${guard()}` },
    (fix) => ({ script: `${codeIn(fix)} | ${guard(`echo No. ${codeIn(fix, 3)}; exit 2`)}` }),
  ],
  [
    'stdio-is-socket',
    { file: 'g.mjs', script: NODE("if (fs.readFileSync('/dev/stdin').includes('deploy'))") },
    (fix) => ({ script: NODE(`if (fs.${codeIn(fix, 1)}.includes('deploy'))`) }),
  ],
  [
    'stdio-is-socket',
    { file: 'g.py', script: PYTHON('', "open('/dev/stdin')") },
    (fix) => ({ script: PYTHON('', codeIn(fix, 2)) }),
  ],
  [
    'lingering-process',
    { script: `sleep 9 &\n${guard()}` },
    (fix) => ({ script: `sleep 9 ${codeIn(fix)}\n${guard()}` }),
  ],
  [
    'lingering-process',
    { file: 'g.mjs', script: NODE(`spawn('sleep', ['9'], { stdio: 'inherit' }).unref(); if (${READS})`) },
    (fix) => ({ script: NODE(`spawn('sleep', ['9'], { ${codeIn(fix, 1)} }).unref(); if (${READS})`) }),
  ],
  [
    'lingering-process',
    { file: 'g.py', script: PYTHON("subprocess.Popen(['sleep', '9'])") },
    (fix) => ({ script: PYTHON(`subprocess.Popen(['sleep', '9'], ${codeIn(fix, 2)})`) }),
  ],
  [
    'config-ignored',
    { matcher: ['Bash'], more: { '.harness-evals/golden/g/hook.json': { command: 'bash h/g.sh' } } },
    (fix) => ({
      more: {
        [FILES['claude-code']]: jsonIn(fix)
          .replace('<Event>', 'PreToolUse')
          .replace('…', 'Bash')
          .replace('"…"', JSON.stringify('bash "$CLAUDE_PROJECT_DIR"/h/g.sh')),
      },
    }),
  ],
  [
    'matcher-never-fires',
    { matcher: 'Bash(git *)', input: bashCall('git deploy') },
    (fix) => ({ matcher: /as in "(.*?)"/.exec(fix)[1], if: /"if": "(.*?)"/.exec(fix)[1] }),
  ],
  [
    'matcher-never-fires',
    { agent: 'gemini', event: 'BeforeTool', matcher: 'Bash' },
    (fix) => ({ matcher: !fix.includes('"if"') && /as in "(.*?)"/.exec(fix)[1] }),
  ],
  [
    'matcher-fires-always',
    { matcher: 'tool == "Bash" || tool == "Write"' },
    (fix) => ({ matcher: /as in "(.*?)"/.exec(fix)[1] }),
  ],
  [
    'missing-script',
    { command: 'bash "$CLAUDE_PLUGIN_ROOT"/h/g.sh' },
    (fix) => ({ command: `bash ${/Use (.*)\./.exec(fix)[1]}/h/g.sh` }),
  ],
  [
    'unquoted-path',
    { command: 'bash $CLAUDE_PROJECT_DIR/h/g.sh' },
    (fix) => ({ command: `bash ${/: (.*)…/.exec(fix)[1]}h/g.sh` }),
  ],
  [
    'unquoted-path',
    { agent: 'gemini', event: 'BeforeTool', command: 'bash "$GEMINI_PROJECT_DIR/h/g.sh"' },
    (fix) => ({ command: `bash ${/: (.*)…/.exec(fix)[1]}h/g.sh` }),
  ],
  [
    'unquoted-path',
    { file: 'g.mjs', script: NODE(`if (new URL(import.meta.url).pathname === process.argv[1] && ${READS})`) },
    (fix) => ({ script: NODE(`if (${codeIn(fix)} === process.argv[1] && ${READS})`) }),
  ],
  ['relative-path', { command: 'bash h/g.sh' }, (fix) => ({ command: `bash ${/as (.*)/.exec(fix)[1]}` })],
  [
    'fails-open',
    { script: `set -o pipefail; text=$(jq -r .tool_input.command); echo "$text" | ${guard()}` },
    (fix) => ({
      script: `set -o pipefail; text=$(jq -r .tool_input.command); ${codeIn(fix, 1).replace('…', 'deploy')} || exit 0; ${NO}`,
    }),
  ],
  [
    'needs-command',
    { script: BY_JQ('.tool_input.command') },
    (fix) => ({ script: `${codeIn(fix)}\n${BY_JQ('.tool_input.command')}` }),
  ],
  [
    'needs-command',
    { input: PROMPT, script: BY_JQ('.prompt') },
    (fix) => ({
      script: `${codeIn(fix)}\n${BY_JQ('.prompt')}`,
      more: golden('g/no-jq', { exit_code: 0, decision: 'none', model_sees: '' }, PROMPT, {
        'case.json': { hide: ['jq'] },
      }),
    }),
  ],
  [
    'needs-command',
    { script: TIMED },
    (fix) => ({
      script: `${codeIn(fix)}\n${TIMED}`,
      more: { '.harness-evals/golden/g/hook.json': { hide: ['timeout'] } },
    }),
  ],
  [
    'stops-at-quote',
    { script: `grep -o '"command":"[^"]*' | ${guard()}` },
    (fix) => ({ script: `${codeIn(fix)} .tool_input.command | ${guard()}` }),
  ],
  [
    'stop-loop',
    { input: STOP },
    (fix) => ({
      script: `jq -e '(.${codeIn(fix)} | not) and .last_assistant_message == "deploy"' >/dev/null || exit 0; ${NO}`,
    }),
  ],
  [
    'input-incomplete',
    { script: rewriting('{timeout: 5}'), expected: SILENT },
    (fix) => ({ script: rewriting(codeIn(fix, 1).replace('…', '"safe"')), expected: REWRITES }),
  ],
  [
    'input-drops-options',
    { script: rewriting('{command: "safe"}'), expected: REWRITES },
    (fix) => ({ script: rewriting(codeIn(fix, 1).replace('…', '"safe"')) }),
  ],
  [
    'defer-ends-run',
    { script: guard(specific({ permissionDecision: 'defer' })), expected: SILENT },
    (fix) => ({ expected: { exit_code: 0, ...JSON.parse(`{${codeIn(fix)}}`) } }),
  ],
  [
    'timeout-in-ms',
    { agent: 'codex', timeout: 7500 },
    (fix) => ({ timeout: Number(/write ([\d.]+)\./.exec(fix)[1]) }),
  ],
  [
    'timeout-in-seconds',
    { agent: 'gemini', event: 'BeforeTool', timeout: 30 },
    (fix) => ({ timeout: Number(/write (\d+)/.exec(fix)[1]) }),
  ],
  [
    'needs-bash-4',
    { script: `c=$(cat); echo "\${c,,}" | ${guard()}` },
    (fix) => ({ script: `${codeIn(fix)} A-Z a-z | ${guard()}` }),
  ],
])('%s goes with its fix, in row %#', async (id, broken, mend) => {
  const found = (await check({ root: project(hookOf(broken)) })).findings.find((each) => each.id === id);
  expect(found).toBeDefined();
  const root = project(hookOf({ ...broken, ...mend(found.fix) }));
  const { findings } = await check({ root });
  expect(findings.filter((each) => each.id === id || each.level === 'fault')).toEqual([]);
  expect((await run({ root })).pass_rate).toBe(1);
});

const idsIn = async (root) => (await check({ root })).findings.map(({ id }) => id);
const fixIn = async (root, id) => (await check({ root })).findings.find((each) => each.id === id).fix;

test('not-executable goes with its fix', async () => {
  const root = project(hookOf({ command: '"$CLAUDE_PROJECT_DIR"/h/g.sh' }));
  await shell(root, `${codeIn(await fixIn(root, 'not-executable'))} h/g.sh`);
  expect([await idsIn(root), (await run({ root })).pass_rate]).toEqual([[], 1]);
});

test('untested-hook goes with its fix', async () => {
  const command = 'bash "$CLAUDE_PROJECT_DIR"/h/g.sh';
  const root = project(hookOf({}));
  write(root, {
    [FILES['claude-code']]: merged(registering('PreToolUse', command), registering('Stop', command)),
  });
  await hookgold(
    root,
    codeIn(await fixIn(root, 'untested-hook'))
      .split(' ')
      .slice(1),
  );
  expect([await idsIn(root), (await run({ root })).pass_rate]).toEqual([[], 1]);
});

test('bare-plugin-name goes with its fix', async () => {
  const plugin = (matcher) =>
    project({
      '.claude-plugin/plugin.json': { name: 'kit' },
      'agents/judge.md': '---\nname: judge\n---\n',
      'hooks/g.sh': says(
        '{"hookSpecificOutput": {"hookEventName": "SubagentStart", "additionalContext": "Hi."}}',
      ),
      'hooks/hooks.json': registering('SubagentStart', 'sh "${CLAUDE_PLUGIN_ROOT}/hooks/g.sh"', { matcher }),
      ...golden('g/c', { exit_code: 0, model_sees: 'Hi.' }, { hook_event_name: 'SubagentStart' }),
    });
  const root = plugin(/Write (\S+)/.exec(await fixIn(plugin('judge'), 'bare-plugin-name'))[1]);
  expect([await idsIn(root), (await run({ root })).pass_rate]).toEqual([[], 1]);
});

test('a hook that says nothing is not told that the model misses it', async () => {
  const input = { hook_event_name: 'PreCompact', trigger: 'manual' };
  expect(await idsIn(project(hookOf({ input, script: 'touch saved', expected: SILENT })))).toEqual([]);
});
