// Which permission rules match a call. Deny, ask and allow rules each match in a way of their own.
import { fieldsOf, lookUp, textOf, type Fields } from '../../base/fields.js';
import { isWithin } from '../../base/paths.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Permissions } from '../agent.js';
import type { PermissionRule } from '../registration.js';
import { FILE_TOOLS } from '../tools.js';
import { neverMatches, whyDropped } from './dead-rules.js';
import { examplesOfRule } from './rule-examples.js';
import { commandFits, fitsStars, kindOfPattern, parseRule, pathFits } from './rule-text.js';
import { commandsToApprove, readLine } from './shell-reading.js';
import { namesOf } from './tools.js';

type Kind = PermissionRule['kind'];
type Parsed = ReturnType<typeof parseRule> & { of: PermissionRule };

interface Call {
  name: string;
  args: Fields;
  cwd: string;
}

export const permissions: Permissions = {
  matching(rules, input) {
    const call = { name: textOf(input.tool_name), args: fieldsOf(input.tool_input), cwd: textOf(input.cwd) };
    const matched = (['deny', 'ask', 'allow'] as const).flatMap((kind) => {
      const loaded = rules.filter((each) => each.kind === kind && !whyDropped(each));
      if (loaded.length === 0) return [];
      return matchingOfKind(
        kind,
        loaded.map((of) => ({ of, ...parseRule(of.rule) })),
        call,
      );
    });
    const isProtected =
      !SHELLS.includes(call.name) &&
      pathsOf('ask', call).some(([tool, path]) => tool === 'Edit' && PROTECTED.test(path));
    return rules.filter(
      (rule) => matched.some(({ of }) => of === rule) && !(isProtected && rule.kind === 'allow'),
    );
  },
  // A tool that is denied whole is not offered, and a file tool checks its path first.
  comesBeforeHooks: ({ kind, rule }, { tool_name }) =>
    kind === 'deny' && (isWhole(parseRule(rule)) || /^(?:Read|Write|Edit)$/.test(textOf(tool_name))),
  neverMatches,
  examples: examplesOfRule,
};

/** No rule approves an edit in these folders. */
const PROTECTED = /(?:^|\/)\.(?:git|claude)\//;
const SHELLS = ['Bash', 'Monitor'];
/** Commands that need no rule of their own beside an allowed one. */
const HARMLESS = /^(?:true|false|echo|cat|head|tail|grep|wc|ls|pwd|cd)(?: |$)/;

function isWhole({ pattern }: ReturnType<typeof parseRule>): boolean {
  return pattern === undefined || pattern === '*';
}

function matchingOfKind(kind: Kind, rules: Parsed[], call: Call): Parsed[] {
  const patterned = (tool: string): Parsed[] => rules.filter((rule) => rule.tool === tool && !isWhole(rule));
  const line = SHELLS.includes(call.name) ? textOf(call.args.command) : undefined;
  const covering = (tool: string, path: string): Parsed[] => onPath(kind, patterned(tool), path, call.cwd);
  return [
    ...rules.filter((rule) =>
      isWhole(rule) ? namesTool(kind, rule, call) : fitsArguments(kind, rule, call),
    ),
    ...pathsOf(kind, call).flatMap(([tool, path]) => covering(tool, path)),
    ...(line === undefined
      ? []
      : kind === 'allow'
        ? approving(patterned('Bash'), line, (path) => covering('Edit', path))
        : stopping(kind, patterned('Bash'), line)),
  ];
}

function namesTool(kind: Kind, { tool, pattern }: Parsed, { name, args }: Call): boolean {
  const path = textOf(args[lookUp(FILE_TOOLS, name)?.path ?? '']);
  if (kind === 'allow' && pattern && path.startsWith('/') && !isWithin(path, PLACES.project)) return false;
  if (tool.startsWith('mcp__') && name.startsWith(`${tool}__`)) return true;
  const others = [
    ...(name === 'Monitor' ? ['Bash'] : []),
    ...(kind === 'deny' && /^(?:Edit|Write)$/.test(name) ? ['Read'] : []),
  ];
  return others.includes(tool) || namesOf(name).some((each) => fitsStars(tool, each));
}

function fitsArguments(kind: Kind, { tool, pattern = '' }: Parsed, { name, args }: Call): boolean {
  if (!namesOf(name).includes(tool)) return false;
  if (name === 'WebFetch') return fitsHost(pattern.replace(/^domain:/, ''), textOf(args.url));
  const [, key = '', value = ''] = /^\s*([\w-]+)\s*:\s*(.*?)\s*$/s.exec(pattern) ?? [];
  const given = lookUp(args, key);
  const isMain = key === 'command' || key === lookUp(FILE_TOOLS, name)?.path;
  if (
    kind !== 'allow' &&
    !isMain &&
    given !== undefined &&
    fitsStars(value, textOf(given) || JSON.stringify(given))
  )
    return true;
  if (kind === 'ask') return false;
  if (name === 'Agent') return pattern === (textOf(args.subagent_type) || 'general-purpose');
  const [skill, wanted] = [textOf(args.skill), pattern].map((text) => text.replace(/^\//, ''));
  const prefix = /^(.*)[ :]\*$/.exec(wanted ?? '')?.[1];
  return name === 'Skill' && (prefix === undefined ? skill === wanted : skill?.startsWith(prefix) === true);
}

// `*.h` is any depth below h, and any other star stays within one label.
function fitsHost(pattern: string, url: string): boolean {
  const labelsOf = (host: string): string[] => host.toLowerCase().replace(/\.$/, '').split('.');
  const [wanted, labels] = [labelsOf(pattern), labelsOf(URL.parse(url)?.hostname ?? '')];
  const own = wanted[0] === '*' ? labels.slice(-wanted.length) : labels;
  return own.length === wanted.length && wanted.every((label, at) => fitsStars(label, own[at] ?? ''));
}

// The paths of a call, each with the name of the rules that cover it. Only Read and Edit take a path.
function pathsOf(kind: Kind, { name, args }: Call): [tool: string, path: string][] {
  if (SHELLS.includes(name)) {
    const { reads, writes } = readLine(kind === 'deny' ? textOf(args.command) : '');
    return [
      ...reads.map((path) => ['Read', path] as [string, string]),
      ...writes.map((path) => ['Edit', path] as [string, string]),
    ];
  }
  const { path: field = 'path', text } = lookUp(FILE_TOOLS, name) ?? {};
  const path = name === 'Glob' || lookUp(FILE_TOOLS, name) ? textOf(args[field]) : '';
  const tools =
    text === undefined
      ? ['Read', ...(kind === 'allow' ? ['Edit'] : [])]
      : ['Edit', ...(kind === 'deny' ? ['Read'] : [])];
  return path === '' ? [] : tools.map((tool) => [tool, path]);
}

// A later `!pattern` makes an exception.
function onPath(kind: Kind, rules: Parsed[], path: string, cwd: string): Parsed[] {
  const fits = (some: Parsed[]): boolean =>
    pathFits(
      some.map(({ pattern = '' }) => (kind === 'allow' ? pattern : pattern.replace(/^#/, '\\#'))),
      path,
      cwd,
      { anyDepth: kind !== 'allow' },
    );
  return fits(rules) ? rules.filter((rule) => fits([rule])) : [];
}

// One command of a line is enough.
function stopping(kind: Kind, rules: Parsed[], line: string): Parsed[] {
  const { commands, whole, hasPipe } = readLine(line);
  const texts = [...commands.flat(), ...(hasPipe ? [whole] : [])];
  return rules.filter(
    (rule) =>
      texts.some((text) => commandFits(rule.pattern ?? '', text)) ||
      (kind === 'deny' && spellsOut(rule, [line, whole, line.replaceAll('"', '')])),
  );
}

// A rule without a wildcard may be a whole line, chain and all.
function spellsOut({ pattern = '' }: Parsed, lines: string[]): boolean {
  return (
    kindOfPattern(pattern) !== 'wildcard' && lines.some((line) => line.trim() === pattern.replace(/:\*$/, ''))
  );
}

// Every command of a line must be allowed or harmless, and each file that it is redirected to must be one to edit.
function approving(rules: Parsed[], line: string, editing: (path: string) => Parsed[]): Parsed[] {
  const { hasPipe, redirects, whole: spaced } = readLine(line);
  const edits = redirects.filter((path) => path !== '/dev/null').map(editing);
  if (edits.some((each) => each.length === 0)) return [];
  const whole = rules.filter((rule) => !hasPipe && redirects.length === 0 && spellsOut(rule, [line, spaced]));
  const fitting = (texts: string[]): Parsed[] =>
    rules.filter(({ pattern = '' }) =>
      texts.some(
        (text) =>
          commandFits(
            pattern,
            kindOfPattern(pattern) === 'exact' ? text : text.replace(/^xargs (?!-)/, ''),
          ) || commandFits(pattern, text),
      ),
    );
  const commands = commandsToApprove(line) ?? [[]];
  const isApproved = commands.every((texts) => fitting(texts).length > 0 || HARMLESS.test(texts[0] ?? ''));
  return whole.length > 0 ? whole : isApproved ? [...commands.flatMap(fitting), ...edits.flat()] : [];
}
