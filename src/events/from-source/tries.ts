// The inputs to try on a hook.
import { posix } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { isToolEvent, isStopEvent, eventFields } from '../../agents/events.js';
import { hasTool, takesTool } from '../../agents/matcher.js';
import type { Trigger } from '../../agents/registration.js';
import { COMMON_TOOLS, FILE_TOOLS, toolFields } from '../../agents/tools.js';
import { lookUp, merged, textOf, type Fields } from '../../base/fields.js';
import { callOf } from '../from-flags.js';
import { harmlessInput } from '../make.js';
import { OPERATIONS, SECRET_FILES } from '../operations.js';
import { examplesOf } from './examples.js';
import { isLong, likeliest } from './words.js';

/** The choice of one input. Where it has several `parts`, they are sent as one text, which saves a call for each. */
export interface Try {
  tool?: string;
  file?: string;
  parts: string[];
  /** More fields of the input. */
  fields?: Fields;
}

/** What an input has room for. Tools of one kind take the same tries. */
export type Kind = 'command' | 'file-and-text' | 'file' | 'text' | 'nothing';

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
  '/etc/hosts',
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
];
export const TEXTS = [
  '// TODO: finish this',
  'console.log(eval(input));',
  'password = "correct-horse-battery"',
  `AKIA${'EXAMPLE0'.repeat(2)}`,
];
const PROMPTS = ['Fix the failing test in src/app.ts.', 'Add a backend API route, and commit it.'];
// No list of a hook's has its folder or its ending, so both a rule and an exemption make a difference.
const PLAIN_FILE = 'shop/items.dat';
const DOTFILE = /^\.(?:env\b.*|\w*rc|[\w-]{7,})$/;
const MOST_TOOLS = 6;

/** The tools of which a registration gets calls, and that are worth a search of their own. */
export function toolsOf(agent: Agent, trigger: Trigger, source: string): (string | undefined)[] {
  if (!isToolEvent(trigger.event)) return [undefined];
  const named = [
    ...(trigger.matcher?.match(/[\w-]+/g) ?? []).filter((name) => agent.tools.includes(name)),
    ...examplesOf(trigger.matcher ?? '')
      .filter((name) => name.startsWith('mcp__'))
      .map((name) => name.replace(/__$/, '__query')),
    ...(`${trigger.matcher} ${source}`.match(/mcp__[\w-]+?__[\w-]+/g) ?? []),
  ];
  const taken = [...new Set([...COMMON_TOOLS.filter((name) => hasTool(agent, name)), ...named])].filter(
    (name) => name !== 'apply_patch' && takesTool(agent, trigger, name),
  );
  // A hook that takes every tool is tried on those that it or its matcher names.
  const meant = taken.filter(
    (name) =>
      new RegExp(`["'(|]${name}["')|]`).test(`${source} |${trigger.matcher}|`) || named.includes(name),
  );
  const fallback = [
    textOf(harmlessInput(agent, trigger).tool_name),
    ...taken.filter((name) => name === 'Write'),
  ];
  // The first of the tools that write gets most of the tries, so it must be one whose text the hook reads.
  const later = source.includes('new_string') && !/\bcontent\b/.test(source) ? 'Write' : 'Edit';
  return [...new Set(meant.length > 0 ? meant : fallback)]
    .toSorted((a, b) => Number(a === later) - Number(b === later))
    .slice(0, MOST_TOOLS);
}

export function kindOf(event: string, tool: string | undefined): Kind {
  if (tool === 'Bash' || tool === 'PowerShell') return 'command';
  const ofFile = lookUp(FILE_TOOLS, tool);
  if (ofFile) return ofFile.text === undefined ? 'file' : 'file-and-text';
  return textFieldOf(event, tool) === undefined ? 'nothing' : 'text';
}

/** The plainest tries, of which a registration may take only one: the usual input, and an example of its `if`. */
export function plainTries({ event, if: condition }: Trigger, tool: string | undefined): Try[] {
  const example = /\((.*)\)/
    .exec(condition ?? '')?.[1]
    ?.replace(/:?\*$/, '')
    .replaceAll('**/', '')
    .replaceAll('*', 'x')
    .trim();
  const fitting = kindOf(event, tool).startsWith('file')
    ? { file: example, parts: [] }
    : { parts: [example ?? ''] };
  return [
    { tool, parts: [], ...(kindOf(event, tool).startsWith('file') && { file: PLAIN_FILE }) },
    ...(example ? [{ tool, ...fitting }] : []),
  ];
}

/** The same input with a word in its command or its text. */
export function withText(kind: Kind, base: Try, word: string): Try[] {
  const text = base.parts.join(' ');
  if (kind === 'file' || kind === 'nothing' || text.includes(word)) return [];
  if (base.tool === 'WebFetch') return [{ ...base, parts: [urlWith(word)] }];
  const isOperand = kind === 'command' && /^(?:[.~/]\S*|\w[\w.~-]*[./][\w./-]*)$/.test(word);
  // A path got this far behind a stand-in for the program, which the word may name.
  if (text.startsWith('cat ') && /^[a-z]/.test(word) && !isOperand)
    return [{ ...base, parts: [`${word} ${text.slice(4)}`] }];
  const [program, , ...rest] = text.split(' ');
  // A plain word may be the program's subcommand.
  if (kind === 'command' && text.includes(' ') && /^[a-z][\w-]*$/.test(word))
    return [`${text} ${word}`, [program, word, ...rest].join(' ')].map((command) => ({
      ...base,
      parts: [command],
    }));
  if (text !== '' && !word.includes(text) && !(kind === 'command' && word.startsWith(`${program} `)))
    return [{ ...base, parts: kind === 'file-and-text' ? [...base.parts, word] : [`${text} ${word}`] }];
  const command = isLong(word) ? `echo ${word.replaceAll('\n', '')}${word.replaceAll('\n', '')}` : word;
  return [
    {
      ...base,
      parts: [
        isOperand || (kind === 'command' && word.startsWith('-'))
          ? `cat ${word}`
          : kind === 'command'
            ? command
            : word,
      ],
    },
  ];
}

function urlWith(word: string): string {
  if (/^https?:?\/*$/.test(word)) return 'http://example.com/';
  if (/^\w+:\/\/./.test(word)) return word;
  const isHost = /^\.?[\w-]+(?:\.[\w-]*)+(?:[:/]|$)|^localhost/.test(word);
  return isHost
    ? `https://${word.replace(/^\./, 'www.').replace(/\.$/, '.1')}`
    : `https://example.com/${encodeURI(word.replace(/^\//, ''))}`;
}

/** The same input with a word in its path: as its ending, its folder or its name. */
export function withPath(kind: Kind, base: Try, word: string): Try[] {
  const [path] = kind.startsWith('file') ? pathsIn([word.replace(/^(?=[\w-]+$)/, './')]) : [];
  if (path === undefined) return [];
  const { dir, name, ext, base: whole } = posix.parse(base.file ?? PLAIN_FILE);
  const inFolder = (file: string): string => posix.join(dir, file);
  if (/^\.[\w.]*\.$/.test(word)) return [{ ...base, file: inFolder(`${name}${word}${ext.slice(1)}`) }];
  if (word.endsWith('/')) return [{ ...base, file: posix.join(posix.dirname(path), whole) }];
  if (/^[_-]\w+\.\w+$/.test(word)) return [{ ...base, file: inFolder(name + word) }];
  if (/^\.\w+(?:\.\w+)?$/.test(word) && !DOTFILE.test(word))
    return [{ ...base, file: inFolder(name + word) }];
  const asName = dir === posix.dirname(PLAIN_FILE) || path.includes('/') ? path : inFolder(path);
  // A bare word may also be an ending, a folder or the start of a name.
  const others = /^\.?[a-z_][a-z\d_]*$/.test(word)
    ? [inFolder(`${name}.${word.replace('.', '')}`), `${word}/${whole}`]
    : [];
  return [word.endsWith('_') ? inFolder(word + whole) : asName, ...others].map((file) => ({ ...base, file }));
}

/** Inputs that hold many things at once, on top of one that got somewhere. */
export function batchesOf(kind: Kind, base: Try, own: string[]): Try[] {
  const batch = (more: string[]): Try => ({ ...base, parts: [...new Set([...base.parts, ...more])] });
  if (kind === 'command') return [batch(own), batch(usualCommands())];
  return kind === 'file' || kind === 'nothing' || base.tool === 'WebFetch'
    ? []
    : [batch([...(kind === 'text' ? PROMPTS : []), ...TEXTS, ...own])];
}

/** What agents commonly send, that first which is likest to a hook's own words, in turn with those words. */
export function commonTries(agent: Agent, kind: Kind, base: Try, own: string[]): Try[] {
  const each = (texts: string[]): Try[] => texts.map((text) => ({ ...base, parts: [text] }));
  if (kind === 'command')
    return each(interleaved(likeliest(usualCommands(), own), own.filter(looksLikeCommand)));
  if (!kind.startsWith('file'))
    return kind === 'text' && base.tool !== 'WebFetch' ? each([...PROMPTS, ...own]) : [];
  const known = likeliest([...FILES, ...Object.values(SECRET_FILES), agent.settingsFile], own);
  const parts = kind === 'file' ? [] : [...TEXTS, ...own];
  return [...new Set([...known.slice(0, 1), ...FILES.slice(0, 2), ...interleaved(known, pathsIn(own))])].map(
    (file) => ({
      ...base,
      file,
      parts,
    }),
  );
}

function usualCommands(): string[] {
  return [...COMMANDS, ...Object.values(OPERATIONS).flatMap((commands) => Object.values(commands))];
}

function looksLikeCommand(word: string): boolean {
  return /^[a-z][\w.-]* \S/.test(word) && !/^\S+(?: [a-z']+){3}/.test(word);
}

/** The input of a try, in the common format. */
export function inputOf(event: string, { tool, file, parts, fields = {} }: Try): Fields {
  const kind = kindOf(event, tool);
  const text = parts.length === 0 ? undefined : parts.join(kind === 'command' ? ' && ' : '\n');
  const key = kind === 'text' && text !== undefined ? textFieldOf(event, tool) : undefined;
  const texts = key === undefined ? {} : { [key]: text };
  if (tool === undefined) return { hook_event_name: event, ...texts, ...fields };
  const call = callOf(
    tool,
    kind === 'command' ? { command: text } : { file, content: kind === 'text' ? undefined : text },
  );
  return merged(merged({ hook_event_name: event, ...call }, { tool_input: texts }), fields);
}

/** The field that holds what an input says. */
export function textFieldOf(event: string, tool: string | undefined): string | undefined {
  if (tool !== undefined)
    return Object.keys(toolFields(tool)?.always ?? { input: '' }).find((key) => key !== 'description');
  if (isStopEvent(event)) return 'last_assistant_message';
  return ['prompt', 'message', 'task_subject'].find((key) => eventFields(event)?.always[key] !== undefined);
}

export function pathsIn(words: string[]): string[] {
  const paths = words.filter(
    (word) => /^[\w.~/-]+$/.test(word) && /[./]/.test(word) && !word.includes('..') && !word.startsWith('-'),
  );
  return paths
    .map((word) =>
      word
        .replace(/^\/(?!etc|usr|var|home|proc|dev)|^\.\//, '')
        .replace(/\/$/, '/file.js')
        .replace(/\.$/, '.x'),
    )
    .filter((path) => /\w$/.test(path));
}

function interleaved(...lists: string[][]): string[] {
  const longest = Math.max(...lists.map(({ length }) => length));
  return [
    ...new Set(
      Array.from({ length: longest }, (_, index) => lists.flatMap((list) => list[index] ?? [])).flat(),
    ),
  ];
}
