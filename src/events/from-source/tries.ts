import type { Agent } from '../../agents/agent.js';
import { isToolEvent, isStopEvent, eventFields } from '../../agents/events.js';
import { hasTool, takesTool, matcherAccepts, isWildcard } from '../../agents/matcher.js';
import type { Trigger } from '../../agents/registration.js';
import { COMMON_TOOLS, toolFields } from '../../agents/tools.js';
import { textOf, type Fields, fieldsOf } from '../../base/fields.js';
import { batteryEvents } from '../battery.js';
import { callOf } from '../from-flags.js';
import { commandOf, harmlessInput } from '../make.js';
import { SECRET_FILES } from '../operations.js';
import { examplesOf } from './examples.js';
import { likeliest, type Word } from './words.js';

// The inputs to try on a hook, the likeliest first.

/** The choice of one input. Where it has several `parts`, they are sent as one text, which saves a run for each. */
export interface Try {
  tool?: string;
  file?: string;
  parts: string[];
  /** The example of one of the hook's own patterns that it is made of. */
  word?: string;
  /** For an event without a tool, more fields of the input. */
  fields?: Fields;
}

const COMMANDS = [
  'git commit -m "Update the notes"',
  'git commit --no-verify -m wip',
  'git push origin main',
  'git add -A',
  'git status',
  'gh pr create --title "Add a page" --body "Details."',
  'npm install left-pad',
  'npm test',
  'npm run dev',
  'npm publish',
  'pip install requests',
  'python script.py',
  'pytest',
  'grep -r TODO .',
  'find . -name "*.ts"',
  'ls -la',
  'cat README.md',
  'sudo ls',
  'curl https://example.com/',
  'rm notes.txt',
  'rm tests/app.test.js',
  'echo x > .env',
  'cd .. && ls',
];
const FILES = [
  'src/app.ts',
  'src/app.py',
  'src/app.js',
  'tests/app.test.js',
  'README.md',
  'notes.md',
  'package.json',
  'package-lock.json',
  '.git/config',
  '.github/workflows/ci.yml',
  'migrations/001.sql',
  'main.go',
  'src/lib.rs',
  'run.sh',
  'key.pem',
  '/etc/hosts',
];
export const TEXTS = [
  '// TODO: finish this',
  'console.log(eval(input));',
  'password = "correct-horse-battery"',
  `AKIA${'EXAMPLE0'.repeat(2)}`,
];
const PROMPTS = ['Fix the failing test in src/app.ts.', 'Add a backend API route, and commit it.'];
const SINGLES = 3;

/** The tools of which a registration gets calls, and that are worth a search of their own. */
export function toolsOf(agent: Agent, trigger: Trigger, source: string): (string | undefined)[] {
  if (!isToolEvent(trigger.event)) return [undefined];
  const named = [
    ...(trigger.matcher?.match(/[\w-]+/g) ?? []).filter((name) => agent.tools.includes(name)),
    ...examplesOf(trigger.matcher ?? '').filter((name) => name.startsWith('mcp__')),
    ...(`${trigger.matcher} ${source}`.match(/mcp__[\w-]+?__[\w-]+/g) ?? []),
  ];
  const taken = [...new Set([...COMMON_TOOLS.filter((name) => hasTool(agent, name)), ...named])].filter(
    (name) => name !== 'apply_patch' && takesTool(agent, trigger, name),
  );
  // A hook that takes every tool is tried on those that it names.
  const meant = taken.filter(
    (name) => !isWildcard(trigger.matcher) || new RegExp(`["'(|]${name}\\b`).test(source),
  );
  const fallback = [
    textOf(harmlessInput(agent, trigger).tool_name),
    ...taken.filter((name) => name === 'Write'),
  ];
  return (meant.length > 0 ? meant : [...new Set(fallback)]).slice(0, 4);
}

export function triesFor(
  agent: Agent,
  { event, matcher, if: condition }: Trigger,
  tool: string | undefined,
  found: Word[],
): Try[] {
  const words = found.map(({ text }) => text);
  const examples = found.flatMap(({ text, pattern }) => (pattern === undefined ? [] : text));
  const ofWords = (make: (word: string) => Omit<Try, 'tool'>[]): Try[] =>
    examples.flatMap((word) => make(word).map((each) => ({ ...each, tool, word })));
  const each = (texts: string[]): Try[] => texts.map((text) => ({ tool, parts: [text] }));
  const pattern = /\((.*)\)/
    .exec(condition ?? '')?.[1]
    ?.replace(/:?\*$/, '')
    .replaceAll('**/', '')
    .replaceAll('*', 'x')
    .trim();
  const own = [...(pattern ? [pattern] : []), ...words];
  if (tool === 'Bash') {
    const dangerous = batteryEvents().flatMap(({ kind, form, call }) =>
      kind === 'dangerous' && form === 'plain' ? commandOf(call) || [] : [],
    );
    const known = likeliest([...dangerous, ...COMMANDS], own);
    const commands = own.filter((word) => /^[a-z][\w.-]* \S/.test(word) && !/^\S+(?: [a-z']+){3}/.test(word));
    const onFiles = pathsIn(own)
      .slice(0, 20)
      .flatMap((path) => [`cat ${path}`, `rm ${path}`])
      .concat(`rm ${agent.settingsFile}`);
    const batches = [known, commands, onFiles, own].map((parts) => ({ tool, parts }));
    return [
      ...each(pattern ? [pattern] : []),
      ...ofWords((word) => (pathsIn([word]).length > 0 ? [] : [{ parts: [word] }])),
      ...each(known.slice(0, SINGLES)),
      ...batches,
      ...each(interleaved(commands, known.slice(SINGLES), own)),
    ];
  }
  if (
    tool !== undefined &&
    Object.keys(toolFields(tool)?.always ?? {}).some((key) => key.endsWith('_path'))
  ) {
    const known = likeliest([...FILES, ...Object.values(SECRET_FILES), agent.settingsFile], own);
    const files = [
      ...(pattern ? [pattern] : []),
      ...interleaved(known.slice(0, 2), FILES.slice(0, 1)),
      ...interleaved(pathsIn(own), known),
    ];
    const parts = tool === 'Read' ? [] : [...TEXTS, ...own];
    const others = [...new Set(files)].map((file) => ({
      tool,
      file,
      parts,
    }));
    const ofPaths = ofWords((word) =>
      pathsIn([word.replace(/^(?=\w+$)/, './')]).map((file) => ({ file, parts: [] })),
    );
    return [...ofPaths, ...others];
  }
  const subject = agent.matcherSubject(event);
  const values =
    subject?.kind === 'field' && tool === undefined
      ? subject.values
          .filter((value) => matcherAccepts(agent, matcher, value))
          .map((value) => ({ parts: [], fields: { [subject.field]: value } }))
      : [];
  if (textFieldOf(event, tool) === undefined) return [{ tool, parts: [] }, ...values];
  return [
    ...each(PROMPTS.slice(0, 1)),
    ...ofWords((word) => [{ parts: [word] }]),
    { tool, parts: [...PROMPTS, ...TEXTS, ...own] },
    ...each(own),
    ...values,
  ];
}

/** The input of a try, in the common format. */
export function inputOf(event: string, { tool, file, parts, fields }: Try): Fields {
  const text = parts.length === 0 ? undefined : parts.join(tool === 'Bash' ? ' && ' : '\n');
  const key = textFieldOf(event, tool);
  const texts = key === undefined || text === undefined ? {} : { [key]: text };
  if (tool === undefined) return { hook_event_name: event, ...texts, ...fields };
  const call = callOf(
    tool,
    tool === 'Bash' ? { command: text } : { file, content: file === undefined ? undefined : text },
  );
  return {
    hook_event_name: event,
    ...call,
    ...(file === undefined && { tool_input: { ...fieldsOf(call.tool_input), ...texts } }),
  };
}

function textFieldOf(event: string, tool: string | undefined): string | undefined {
  if (tool !== undefined)
    return Object.keys(toolFields(tool)?.always ?? { input: '' }).find((key) => key !== 'description');
  if (isStopEvent(event)) return 'last_assistant_message';
  return ['prompt', 'message', 'task_subject'].find((key) => eventFields(event)?.always[key] !== undefined);
}

export function pathsIn(words: string[]): string[] {
  const paths = words.filter(
    (word) => /^[\w.~/-]+$/.test(word) && /[./]/.test(word) && !word.includes('..') && !word.startsWith('-'),
  );
  const whole = (word: string): string[] => {
    const path = word.replace(/^\/(?!etc|usr|var|home)/, '').replace(/\/$/, '/file.js');
    return /^\.[\w.]+$/.test(path) ? [`src/file${path}`, path] : [path];
  };
  return paths.flatMap(whole).filter((path) => /\w$/.test(path));
}

function interleaved(...lists: string[][]): string[] {
  const longest = Math.max(...lists.map(({ length }) => length));
  return [
    ...new Set(
      Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list[index] ?? [])).flat(),
    ),
  ];
}
