import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../agents/agent.js';
import { agentNamed } from '../agents/lookup.js';
import { isWildcard, matcherAccepts } from '../agents/matcher.js';
import {
  where,
  type Registration,
  type Declared,
  type Plugin,
  type Trigger,
  type Switch,
} from '../agents/registration.js';
import { textOf, type Fields, fieldsOf, lookUp } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { launcherOf } from '../languages/lookup.js';
import { scriptName } from '../languages/shell/scripts.js';
import { existingScripts, registeredScripts } from './command-paths.js';
import type { Hook } from './hook.js';
import { allHooks, type Project, hookNamed } from './project.js';
import { behindOf, programsOf } from './started.js';
import { namesIn, textOfHook } from './users.js';

// Compares what the agent would run on each side. A difference is refused unless it is known to be equal or wider.

const FOR_PEOPLE = ['statusMessage', 'description'];
const DEFAULTS: Fields = {
  async: false,
  asyncRewake: false,
  once: false,
  shell: 'bash',
  onFailure: 'continue',
};
// For each field that has one, whether the new value does at least what the old one did.
const WIDER: Record<string, (old: unknown, now: unknown) => boolean> = {
  timeout: (old, now) =>
    now === undefined
      ? Number(old) <= LEAST_DEFAULT_SECONDS
      : Number(now) >= Number(old ?? MOST_DEFAULT_SECONDS),
  async: (_, now) => now === false,
  once: (_, now) => now === false,
  onFailure: (_, now) => now === 'block',
};
// Without a timeout, a hook gets between these, by its type and its agent.
const [LEAST_DEFAULT_SECONDS, MOST_DEFAULT_SECONDS] = [30, 600];
// Shells, loaders and interpreters read these before a hook's own code starts.
const OF_ANY_PROGRAM =
  /^(?:PATH|HOME|ENV|IFS|CDPATH|GLOBIGNORE|LANG|TMPDIR|TZ|PS4|ZDOTDIR|POSIXLY_CORRECT|VIRTUAL_ENV)$|^(?:BASH|SHELL|LD_|DYLD_|LC_|XDG_)|(?<!WEB)HOOK|PLUGIN/i;
// These are about the model, or only about how a program shows its output.
const OF_NO_VERDICT =
  /MODEL|_TOKENS$|TELEMETRY|^BASH_(?:DEFAULT|MAX)_|PAGER$|EDITOR$|^NODE_ENV$|^PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE)$/;

/** Describes each hook of the base that the agent would no longer run as it did. */
export function lostHooks(base: Project, candidate: Project): { hook?: string; message: string }[] {
  const ofCommands = allHooks(base).flatMap((hook) => {
    const now = hookNamed(candidate, hook.name);
    const starts = (old: Registration, heir: Registration): boolean =>
      commandShape(base, old, hook) === commandShape(candidate, heir, { ...hook, script: now?.script });
    return hook.registrations.flatMap((old) => {
      const loss =
        lossOf(old, now?.registrations ?? [], starts) ??
        overruled(old, hook.registrations, now?.registrations ?? []);
      return loss === undefined ? [] : { hook: hook.name, message: `${hook.name} (${where(old)}) ${loss}` };
    });
  });
  const ofOthers = base.registry.others.flatMap((old) => {
    const loss = lossOf(old, candidate.registry.others, () => true);
    return loss === undefined
      ? []
      : { message: `the ${textOf(old.fields.type)} hook (${where(old)}) ${loss}` };
  });
  return [...ofCommands, ...ofOthers];
}

/** Describes every other difference in what the agent would run. */
export function otherRewiring(base: Project, candidate: Project): string[] {
  const added = candidate.registry.others.filter(
    (now) =>
      !now.isDropped &&
      !base.registry.others.some((old) => old.event === now.event && !narrowedField(old, now)),
  );
  return [
    ...added.map(
      (now) => `it brings a ${textOf(now.fields.type)} hook (${where(now)}), which no case can cover`,
    ),
    ...changedSwitches(base, candidate).map(({ name }) => `it changes ${name}, which bears on hooks`),
  ];
}

function lossOf<Kind extends Declared>(
  old: Kind,
  all: Kind[],
  starts: (old: Kind, heir: Kind) => boolean,
): string | undefined {
  if (old.isDropped) return undefined;
  const agent = agentNamed(old.source.agent);
  // A project's own settings are always loaded. A plugin or a skill need not be.
  const isPlaced = ({ source: { plugin, scope, file } }: Kind): boolean =>
    (!plugin ||
      plugin.root === old.source.plugin?.root ||
      (plugin.name === old.source.plugin?.name &&
        !all.some(({ source }) => source.plugin?.root === old.source.plugin?.root))) &&
    (!scope || (file === old.source.file && scope.name === old.source.scope?.name));
  const placed = all.filter(
    (each) => each.source.agent === agent.name && each.event === old.event && isPlaced(each),
  );
  const loaded = placed.filter(({ isDropped }) => !isDropped);
  if (loaded.length === 0) return placed.length === 0 ? 'is unregistered' : 'is no longer loaded';
  const fault = (heir: Kind): string | undefined => {
    const field = narrowedField(old, heir) ?? (starts(old, heir) ? undefined : 'command');
    return field ?? (heir.if === undefined || heir.if === old.if ? undefined : 'if');
  };
  const heirs = loaded.filter((heir) => fault(heir) === undefined);
  if (heirs.length === 0) return `has another "${loaded.map(fault)[0]}"`;
  return covers(agent, old, heirs)
    ? undefined
    : `no longer fires for all that ${JSON.stringify(old.matcher ?? '*')} matches`;
}

// Of two registrations with the same identity, only one runs.
function overruled(old: Registration, before: Registration[], now: Registration[]): string | undefined {
  const agent = agentNamed(old.source.agent);
  const isTwin = (each: Registration): boolean =>
    !each.isDropped && each.source.agent === agent.name && each.event === old.event;
  const isKnown = (each: Registration): boolean =>
    before.some((other) => isTwin(other) && other.matcher === each.matcher && !narrowedField(other, each));
  const field = now
    .filter(
      (each) =>
        agent.identity &&
        isTwin(each) &&
        !isKnown(each) &&
        now.some(
          (other) => other !== each && isTwin(other) && agent.identity?.(other) === agent.identity?.(each),
        ),
    )
    .map((each) => narrowedField(old, each))
    .find(Boolean);
  return field && !old.isDropped
    ? `is registered again with another "${field}", which can take its place`
    : undefined;
}

function narrowedField(old: Declared, now: Declared): string | undefined {
  const flat = ({ fields: { group, ...own } }: Declared): Fields => ({
    ...DEFAULTS,
    ...Object.fromEntries(Object.entries(own).filter(([, value]) => value !== null)),
    ...Object.fromEntries(
      Object.entries(fieldsOf(group)).flatMap(([key, value]) =>
        FOR_PEOPLE.includes(key) ? [] : [[`${key} in its group`, value]],
      ),
    ),
  });
  const [before, after] = [flat(old), flat(now)];
  return Object.keys({ ...before, ...after }).find(
    (key) =>
      ![...FOR_PEOPLE, 'command', 'args'].includes(key) &&
      !isDeepStrictEqual(before[key], after[key]) &&
      !lookUp(WIDER, key)?.(before[key], after[key]),
  );
}

// Quoting and the script's name and place may change, and so may the interpreter where cases are played through the new command.
function commandShape({ root }: Project, registration: Registration, { cases, script }: Hook): string {
  const { command, args } = registration;
  const words = args
    ? [command, ...args]
    : command
        .replaceAll(/["']|(?<=\$)\{(?=\w+\})|(?<=\$\{\w+)\}/g, '')
        .trim()
        .split(/[ \t]+/);
  if (cases.length === 0) return words.join(' ');
  const scripts = existingScripts(root, registeredScripts(root, registration)).map((script) =>
    basename(script),
  );
  // A relative path is lost after a cd, which check finds.
  const shapes = words.map((word) =>
    scripts.includes(basename(word)) && /^[\w$./ -]+$/.test(word)
      ? `<${scriptName(word) === scriptName(script ?? '') ? '' : scriptName(word)}>`
      : word,
  );
  const first = shapes.findIndex(
    (word) => !(launcherOf(word) && !word.includes('/')) && word !== 'run' && word !== 'exec',
  );
  return shapes.slice(shapes[first]?.startsWith('<') ? first : 0).join(' ');
}

function covers(agent: Agent, old: Trigger, heirs: Trigger[]): boolean {
  const { event, matcher = '' } = old;
  const isAll = (text: string | undefined): boolean => isWildcard(text) || text === '.*';
  const subject = agent.matcherSubject(event);
  if (subject?.kind === 'ignored' || heirs.some((heir) => isAll(heir.matcher) || heir.matcher === matcher))
    return true;
  const words = matcher.match(/[\w:-]+/g) ?? [];
  const probes = [
    ...(subject?.values ?? []),
    ...words.flatMap((word) => [word, `x${word}`, `${word}x`, `mcp__x__${word}`]),
  ];
  const keepsProbes = probes.every(
    (name) =>
      !matcherAccepts(agent, matcher, name, old) ||
      heirs.some((heir) => matcherAccepts(agent, heir.matcher, name, heir)),
  );
  // Probes settle a list of names. Of any other regex, each alternative must still be there.
  const isList = /^[\w|, -]+$|^\^(?:\((?:\?:)?[\w|-]+\)|[\w-]+)\$$/.test(matcher);
  const choices = (text = ''): string[] => text.split(/\|(?![^(]*\))/);
  const kept = heirs.flatMap((heir) => choices(heir.matcher));
  return (
    keepsProbes && !isAll(matcher) && (isList || choices(matcher).every((choice) => kept.includes(choice)))
  );
}

function changedSwitches(base: Project, candidate: Project): Switch[] {
  const keyOf = ({ agent, name }: Switch): string => `${agent} ${name}`;
  const switches = afterMoves(base, candidate);
  const [before, after] = [switches, candidate.registry.switches].map(
    (all) => new Map(all.map((each) => [keyOf(each), each])),
  );
  const declared = [...base.registry.registrations, ...base.registry.others].filter(
    ({ isDropped }) => !isDropped,
  );
  const isRead = ({ variable = '', agent }: Switch): boolean =>
    (!OF_NO_VERDICT.test(variable) &&
      (OF_ANY_PROGRAM.test(variable) ||
        agentNamed(agent).ownVariables?.test(variable) === true ||
        allHooks(base).some((hook) => startsReaderOf(base.root, hook, variable)))) ||
    [
      JSON.stringify(declared.map(({ fields }) => fields)),
      ...allHooks(base).map((hook) => textOfHook(base.root, hook)),
    ].some((text) => namesIn(text, { modules: true })(variable));
  return firstOfEach([...switches, ...candidate.registry.switches], keyOf).filter((each) => {
    const [old, now] = [before?.get(keyOf(each)), after?.get(keyOf(each))];
    if (isDeepStrictEqual(old?.value, now?.value) || (now?.widens && !old?.value)) return false;
    const bearsOn = ({ source }: Declared): boolean =>
      source.agent === each.agent &&
      (each.plugin === undefined ||
        source.plugin?.root === each.plugin ||
        movedTo(source.plugin, candidate) === each.plugin);
    return declared.some(bearsOn) && (each.variable === undefined || isRead(each));
  });
}

/** The folder in which the candidate has a plugin of this name, if it no longer has one in the old folder. */
function movedTo(old: Plugin | undefined, { registry }: Project): string | undefined {
  const plugins = registry.registrations.flatMap(({ source }) => source.plugin ?? []);
  return plugins.some(({ root }) => root === old?.root)
    ? undefined
    : plugins.find(({ name }) => name === old?.name)?.root;
}

// The base's switches, with the new folder of each plugin that is moved.
function afterMoves(base: Project, candidate: Project): Switch[] {
  return base.registry.switches.map((each) => {
    const { plugin } =
      base.registry.registrations.find(({ source }) => source.plugin?.root === each.plugin)?.source ?? {};
    const to = movedTo(plugin, candidate);
    if (!plugin || to === undefined || plugin.root === '.') return each;
    const value =
      typeof each.value === 'string' && each.name.startsWith('source ')
        ? each.value.replace(plugin.root, () => to)
        : each.value;
    return { ...each, name: each.name.replaceAll(plugin.root, () => to), plugin: to, value };
  });
}

// A program's own variables start with its name, as in GIT_DIR, MAKEFLAGS and PYTHONPATH.
function startsReaderOf(root: string, hook: Hook, variable: string): boolean {
  const behind = behindOf(root, hook);
  const programs = [...programsOf(root, hook), ...behind.flatMap(({ via }) => via)].flatMap((name) => {
    const bare = name.replace(/[\d.]+$/, '').toUpperCase();
    return /^(?:NP[MX]|PNPM|YARN|TSX)$/.test(bare)
      ? [bare, 'NODE', 'NPM']
      : /^(?:UV|PYTEST)$/.test(bare)
        ? [bare, 'PYTHON']
        : bare;
  });
  return (
    // An interpreter owns every name that starts with its own.
    programs.some((name) => /^(?:PYTHON|PERL|RUBY)$/.test(name) && variable.startsWith(name)) ||
    programs.some((name) =>
      new RegExp(
        `^${name.replaceAll(/\W/g, '_')}(?:_|FLAGS|FILES|PATH|OPT|LIB|HOME|STARTUP|5|WARN|SAFE|IOENC)`,
        'i',
      ).test(variable),
    ) ||
    behind.some(({ text }) => text.includes(variable))
  );
}

/** What the agent would start for a hook, and when. */
export function wiringOf({ registrations }: Hook): string {
  return JSON.stringify(
    registrations.map(({ event, matcher, if: condition, fields, isDropped }) => [
      event,
      matcher,
      condition,
      fields,
      isDropped,
    ]),
  );
}
