// Each mistake is written for every language, and played on every event, tool and effect that it can have.
import { test } from 'vitest';
import { WITHOUT_SPELLINGS, golden, project, registering } from '../../testing/project.js';
import { check } from './check.js';

const text = JSON.stringify;

// The few steps that the hooks are made of. A value is an expression of the language.
const LANGUAGES = {
  bash: {
    file: 'g.sh',
    start: 'raw=$(cat)',
    field: (path) => `"$(jq -r '.${path} // ""' <<<"$raw")"`,
    cut: (key) => `"$(grep -o '"${key}":"[^"]*' <<<"$raw")"`,
    variable: (name) => `"$${name}"`,
    read: (path) => `"$(cat ${path} 2>/dev/null)"`,
    literal: (value) => `'${value}'`,
    when: (value, word, step) => `if [[ ${value} == *'${word}'* ]]; then ${step}; fi`,
    print: (value) => `echo '${value}'`,
    write: (path, ...values) => `all=${values.join('')}; echo "$all" >${path}`,
    append: (path, value) => `echo ${value} >>${path}`,
    block: 'echo No. >&2; exit 2',
  },
  python3: {
    file: 'g.py',
    start: 'import json, os, re, sys\nraw = sys.stdin.read()\nevent = json.loads(raw)',
    field: (path) =>
      `event${path
        .split('.')
        .map((key, index, { length }) => `.get("${key}", ${index + 1 < length ? '{}' : '""'})`)
        .join('')}`,
    cut: (key) => `"".join(re.findall(r'"${key}":"(.*?)"', raw))`,
    variable: (name) => `os.environ.get("${name}", "")`,
    read: (path) => `(open(${path}).read() if os.path.exists(${path}) else "")`,
    literal: text,
    when: (value, word, step) => `if ${text(word)} in ${value}: ${step}`,
    print: (value) => `print(${text(value)})`,
    write: (path, ...values) => `all = ${values.join(' + ')}; open(${path}, "w").write(all)`,
    append: (path, value) => `open(${path}, "a").write(${value} + "\\n")`,
    block: 'print("No.", file=sys.stderr); sys.exit(2)',
  },
  node: {
    file: 'g.cjs',
    start: "const fs = require('fs'), raw = fs.readFileSync(0, 'utf8'), event = JSON.parse(raw);",
    field: (path) => `(event.${path.replace('.', '?.')} ?? '')`,
    cut: (key) => `(raw.split('"${key}":"')[1] ?? '').split('"')[0]`,
    variable: (name) => `(process.env.${name} ?? '')`,
    read: (path) => `(fs.existsSync(${path}) ? fs.readFileSync(${path}, 'utf8') : '')`,
    literal: text,
    when: (value, word, step) => `if (${value}.includes(${text(word)})) { ${step} }`,
    print: (value) => `console.log(${text(value)});`,
    write: (path, ...values) => `fs.writeFileSync(${path}, ${values.join(' + ')});`,
    append: (path, value) => `fs.appendFileSync(${path}, ${value} + '\\n');`,
    block: "console.error('No.'); process.exit(2);",
  },
};

const WORD = 'frozen';
const tool = (hook_event_name, tool_name, key, more = {}) => ({
  input: { hook_event_name, tool_name, tool_input: { ...more, [key]: `is ${WORD}` } },
  path: `tool_input.${key}`,
});
const FILE = { file_path: '/project/a.txt' };
const CALLS = {
  'Bash, before': tool('PreToolUse', 'Bash', 'command'),
  'Write, before': tool('PreToolUse', 'Write', 'content', FILE),
  'Edit, after': tool('PostToolUse', 'Edit', 'new_string', { ...FILE, old_string: 'a' }),
  'an MCP tool': tool('PreToolUse', 'mcp__db__run', 'query'),
  'a prompt': { input: { hook_event_name: 'UserPromptSubmit', prompt: `is ${WORD}` }, path: 'prompt' },
};
const STOP = {
  input: { hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: `is ${WORD}` },
  path: 'last_assistant_message',
};

const reply = (hookEventName, fields) => text({ hookSpecificOutput: { hookEventName, ...fields } });
const EFFECTS = {
  blocks: { step: (l) => l.block, expected: { exit_code: 2 } },
  informs: {
    step: (l, event) => l.print(reply(event, { additionalContext: 'Mind it.' })),
    expected: { exit_code: 0, model_sees: '~Mind' },
  },
  writes: {
    step: (l) => l.write(l.literal('seen'), l.literal('yes')),
    expected: { exit_code: 0, files: { seen: true } },
  },
};

const grid = (calls, effects, row) =>
  Object.entries(calls).flatMap(([on, call]) =>
    Object.entries(effects).map(([does, effect]) => ({
      name: `${on}, ${does}`,
      make: (l) => row(l, call, effect.step?.(l, call.input.hook_event_name), effect),
    })),
  );
const ONCE = { 'in any way': {} };
const PRE = { hook_event_name: 'PreToolUse' };

// Each row gives the wrong hook, the right one, and their case.
const RULES = {
  'stops-at-quote': grid(CALLS, EFFECTS, (l, { input, path }, step, { expected }) => ({
    scripts: [l.cut(path.split('.').at(-1)), l.field(path)].map((value) => l.when(value, WORD, step)),
    input,
    expected,
  })),
  'variable-never-set': grid(
    { 'Bash, before': CALLS['Bash, before'], 'a prompt': CALLS['a prompt'] },
    EFFECTS,
    (l, { input, path }, step, { expected }) => ({
      scripts: [l.variable('STAGE'), l.field(path)].map((value) => l.when(value, WORD, step)),
      input,
      expected,
      more: { 'case.json': { env: { STAGE: WORD } } },
      starter: l.append(l.variable('CLAUDE_ENV_FILE'), l.literal(`export STAGE=${WORD}`)),
    }),
  ),
  'dead-on-real-transcript': grid(
    { 'Write, before': CALLS['Write, before'], 'a prompt': CALLS['a prompt'] },
    EFFECTS,
    (l, { input }, step, { expected }) => ({
      scripts: ['"role":"user","text":"is frozen', WORD].map((word) =>
        l.when(l.read(l.field('transcript_path')), word, step),
      ),
      input: { ...input, transcript_path: '/project/t.jsonl' },
      expected,
      more: { 'fixture/t.jsonl': `${text({ role: 'user', text: `is ${WORD}` })}\n` },
    }),
  ),
  'context-cut': grid(
    { ...CALLS, 'a start': { input: { hook_event_name: 'SessionStart' } } },
    ONCE,
    (l, { input }) => ({
      scripts: [3000, 30].map((times) =>
        l.print(reply(input.hook_event_name, { additionalContext: 'Mind it. '.repeat(times) })),
      ),
      input,
      expected: EFFECTS.informs.expected,
    }),
  ),
  'state-race': grid({ ...CALLS, 'a stop': STOP }, ONCE, (l, { input, path }) => {
    const log = l.literal('log');
    return {
      scripts: [l.write(log, l.read(log), l.field(path)), l.append(log, l.field(path))],
      input,
      expected: { exit_code: 0, files: { log: true } },
    };
  }),
  'approves-by-default': grid(
    {
      Bash: CALLS['Bash, before'],
      Write: { input: CALLS['Write, before'].input, path: 'tool_input.file_path', word: 'a.txt' },
      Edit: { input: { ...CALLS['Edit, after'].input, ...PRE }, path: 'tool_input.file_path', word: 'a.txt' },
    },
    { approves: { step: (l, event) => l.print(reply(event, { permissionDecision: 'allow' })) } },
    (l, { input, path, word = WORD }, step) => ({
      scripts: [step, l.when(l.field(path), word, step)],
      input,
      expected: { exit_code: 0 },
    }),
  ),
  'input-drops-options': grid(
    {
      Bash: { input: CALLS['Bash, before'].input, kept: { timeout: 1, run_in_background: true } },
      Edit: { input: { ...CALLS['Edit, after'].input, ...PRE }, kept: { replace_all: true } },
      Read: { input: { ...PRE, tool_name: 'Read', tool_input: FILE }, kept: { offset: 1, limit: 1 } },
    },
    ONCE,
    (l, { input, kept }) => {
      const changed = Object.fromEntries(
        Object.entries(input.tool_input).map(([key, value]) => [key, String(value).toUpperCase()]),
      );
      return {
        scripts: [{}, kept].map((more) =>
          l.print(reply('PreToolUse', { updatedInput: { ...changed, ...more } })),
        ),
        input,
        expected: { exit_code: 0 },
      };
    },
  ),
  'no-worktree-path': grid(
    { 'a worktree': {} },
    {
      'is silent': { said: '' },
      'says a word': { said: 'logged' },
      'has no case': { said: 'Done it.', isUntested: true },
    },
    (l, _, __, { said, isUntested }) => ({
      scripts: [said, '/tmp/tree'].map((line) => l.print(line)),
      input: { hook_event_name: 'WorktreeCreate', name: 'a' },
      expected: isUntested ? undefined : { exit_code: 0 },
    }),
  ),
};

// The languages take turns, so that each meets every rule, and every call and effect of the larger grids.
const ROWS = Object.entries(RULES).flatMap(([id, rows]) =>
  rows.map((row, index) => ({
    id,
    ...row,
    program: Object.keys(LANGUAGES)[(index + Math.floor(index / 3)) % 3],
  })),
);

test.concurrent.for(ROWS)(
  '$id: $name, in $program',
  async ({ id, make, program }, { expect, onTestFinished }) => {
    const language = LANGUAGES[program];
    const { scripts, input, expected, more, starter } = make(language);
    const started = (folder, event) =>
      registering(event, `${program} "$CLAUDE_PROJECT_DIR/${folder}${language.file}"`).hooks;
    const has = async (script) => {
      const files = {
        ...WITHOUT_SPELLINGS,
        [`h/${language.file}`]: `${language.start}\n${script}\n`,
        ...(starter && { [`h/start-${language.file}`]: `${language.start}\n${starter}\n` }),
        '.claude/settings.json': {
          hooks: {
            ...started('h/', input.hook_event_name),
            ...(starter && started('h/start-', 'SessionStart')),
          },
        },
        ...(expected && golden('g/c', expected, input, more)),
      };
      const { findings } = await check({ root: project(files, onTestFinished), hooks: ['g'] });
      return findings.some((finding) => finding.id === id);
    };
    expect(await Promise.all(scripts.map(has))).toEqual([true, false]);
  },
);
