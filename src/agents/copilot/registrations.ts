// Where Copilot CLI finds hooks, and which faults make it drop them.
import { dirname, posix, join } from 'node:path';
import { textsOf, stringsIn, textOf, fieldsOf, isFields, only } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { LIST, misfit, TEXT, TEXTS, type Kind } from '../../base/shape.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Home } from '../agent.js';
import { MANIFEST } from '../claude-code/plugins.js';
import { LOCAL_SETTINGS, SETTINGS as CLAUDE_SETTINGS } from '../claude-code/registrations.js';
import { SECONDS, type Dialect, readHookEntries, dropFile } from '../hook-entries.js';
import type { Source, FileHooks, Plugin, Registry } from '../registration.js';
import { inFolder, type RegistryReader } from '../registry-reader.js';
import { withCommonEvents } from '../translation.js';
import { COPILOT_MANIFESTS, isCopilotPlugin } from './plugin.js';
import { OWN_EVENTS, translation, isCamel } from './translation.js';

const agent = 'copilot';
export const HOOKS_FOLDER = '.github/hooks';
export const HOOKS_FILE = `${HOOKS_FOLDER}/hooks.json`;
export const SETTINGS = '.github/copilot/settings.json';

/** On other events it does not read the matcher. */
export const READS_MATCHER =
  /^(?:PreToolUse|PostToolUse|PermissionRequest|PreCompact|Notification|SubagentStart)$/i;

const LOCAL = '.github/copilot/settings.local.json';
/** It obeys the last of these that has disableAllHooks. */
const SWITCHING = [CLAUDE_SETTINGS, LOCAL_SETTINGS, SETTINGS, LOCAL];
const MANIFESTS = [...COPILOT_MANIFESTS, MANIFEST];

const VARIABLES: Kind = {
  wanted: 'an object of strings',
  fits: (value) => isFields(value) && Object.values(value).every((each) => typeof each === 'string'),
};

const isOwnFile = ({ file }: Source): boolean => isWithin(file, HOOKS_FOLDER);

const DIALECT: Dialect = {
  title: 'Copilot CLI',
  events: OWN_EVENTS,
  group: { hooks: LIST },
  neededInGroup: [],
  takesBareEntries: true,
  takesInnerMatcher: true,
  alsoReads: { entry: ['matcher', 'timeoutSec', 'exec', 'osx', 'windows', 'headers', 'allowedEnvVars'] },
  entries: {
    command: {
      shape: {
        command: TEXT,
        timeout: SECONDS,
        timeoutSec: SECONDS,
        args: TEXTS,
        matcher: TEXT,
        cwd: TEXT,
        powershell: TEXT,
        env: VARIABLES,
      },
      needed: ['command'],
    },
    http: { shape: { url: TEXT, timeout: SECONDS }, needed: ['url'] },
    prompt: { shape: { prompt: TEXT }, needed: ['prompt'] },
  },
  usual({ type = 'command', bash, linux, ...entry }) {
    const { exec, command, powershell, timeout, timeoutSec } = entry;
    const line = linux ?? bash ?? command ?? powershell;
    // It takes no entry that has both a program and a command line.
    const started =
      exec !== undefined && line !== undefined
        ? { command: line, isTwofold: true }
        : { command: exec ?? line };
    return {
      ...entry,
      type,
      ...(type === 'command' && started),
      ...(timeoutSec !== undefined &&
        (timeout === undefined || SECONDS.fits(timeout)) && { timeout: timeoutSec }),
    };
  },
  groupFault(event, { matcher }) {
    if (!READS_MATCHER.test(event) || matcher === undefined) return undefined;
    return matcher === '' ? 'Copilot CLI takes no empty matcher' : misfit({ matcher }, { matcher: TEXT }, '');
  },
  dropsFile: (_, source) => !isOwnFile(source),
  refusal: () => undefined,
  entryFault(event, { type, url, isTwofold }) {
    if (isTwofold) return '"exec" cannot stand beside a command line';
    if (
      type === 'http' &&
      /^(?:PreToolUse|PermissionRequest)$/i.test(event) &&
      !textOf(url).startsWith('https:')
    )
      return `Copilot CLI takes only an https URL on ${event}`;
    return type === 'prompt' && !/^sessionStart$/i.test(event)
      ? `Copilot CLI takes no prompt hook on ${event}`
      : undefined;
  },
  options: ({ exec, args, env, cwd, command, powershell }) => ({
    blocksOnFailure: false,
    async: false,
    env: textsOf(env),
    isForeign: command === powershell,
    ...((Array.isArray(args) || exec !== undefined) && {
      args: stringsIn(args),
      dropsArgs: exec === undefined,
    }),
    ...(textOf(cwd) && { cwd: posix.resolve(PLACES.project, textOf(cwd)) }),
  }),
};

export function readHooks(source: Source, file: unknown): FileHooks {
  const isOwn = isOwnFile(source);
  const { hooks, version = 1, disableAllHooks, model } = fieldsOf(file);
  // A file that it shares with Claude Code rightly has events that it lacks.
  const known =
    source.file.startsWith('.github/') || !isFields(hooks) ? file : { hooks: only(hooks, OWN_EVENTS) };
  const found = readHookEntries(DIALECT, source, known);
  for (const registration of found.registrations) {
    const { event, matcher, path } = registration;
    if (isOwn) registration.env.COPILOT_HOOK_DIR = join(PLACES.project, dirname(source.file));
    if (source.plugin) registration.cwd ??= join(PLACES.repo, source.plugin.root);
    if (
      matcher !== '*' ||
      (!isCamel(event) && !/^(?:SubagentStart|Notification)$/.test(event)) ||
      !READS_MATCHER.test(event)
    )
      continue;
    registration.isDropped = true;
    found.faults.push({
      path,
      cause: `under ${event}, "*" is no valid matcher, so this hook never runs: leave it out`,
    });
  }
  const unlisted = OWN_EVENTS.find((event) => isCamel(event) && isFields(fieldsOf(hooks)[event]));
  if (isOwn && unlisted) dropFile(found, ['hooks', unlisted], `${unlisted} holds no list`);
  if (source.file === SETTINGS && !/^(?:string|undefined)$/.test(typeof model))
    dropFile(found, ['model'], 'model must be a string');
  if (isOwn && version !== 1) dropFile(found, ['version'], 'its version is not the number 1');
  if (isOwn && disableAllHooks === true) dropFile(found, ['disableAllHooks'], 'disableAllHooks is true');
  return withCommonEvents(found, translation.events);
}

export function readRegistrations(reader: RegistryReader): void {
  for (const file of reader.find(HOOKS_FOLDER, '**/*.json')) readFile(reader, { file, agent });
  readFile(reader, { file: SETTINGS, agent });
  if (reader.has(LOCAL) && reader.isPersonal(LOCAL)) reader.readPersonal({ file: LOCAL, agent });
  else if (reader.has(LOCAL)) readFile(reader, { file: LOCAL, agent });
  // Only a manifest in one of its own places says that a plugin is meant for it.
  const manifest = manifestIn(reader, '.');
  if (manifest !== undefined && manifest !== MANIFEST) readPlugin(reader, { root: '.', name: '' });
  applySwitch(reader);
}

export function readPersonal({ path, reader, link }: Home): void {
  for (const name of ['hooks', 'settings.json', 'installed-plugins'])
    link(`~/.copilot/${name}`, join(path, '.copilot', name));
  for (const file of [...reader.find('~/.copilot/hooks', '*.json'), '~/.copilot/settings.json'])
    reader.read({ file, agent }, { takesMark: false });
  reader.passOver(
    reader.find('~/.copilot/installed-plugins', '**/hooks.json'),
    'settings',
    "hookgold does not read Copilot CLI's installed plugins",
  );
}

/** It reads the project's settings for Claude Code as they are, and a plugin that has a manifest. */
export function borrow(reader: RegistryReader, theirs: Registry): void {
  const plugins = [...theirs.registrations, ...theirs.faults].flatMap(({ source }) => source.plugin ?? []);
  const isRead = ({ root }: Plugin): boolean => root === '.' && manifestIn(reader, root) !== MANIFEST;
  for (const plugin of firstOfEach(plugins, ({ root }) => root))
    if (!isRead(plugin)) readPlugin(reader, plugin);
  for (const file of [CLAUDE_SETTINGS, LOCAL_SETTINGS])
    if (theirs.files.includes(file)) readFile(reader, { file, agent });
  applySwitch(reader);
}

// A hook whose working folder is missing cannot start.
function readFile(reader: RegistryReader, source: Source): void {
  reader.read(source, { takesMark: false });
  for (const registration of reader.registry.registrations.filter((each) => each.source === source)) {
    const folder = posix.relative(PLACES.project, registration.cwd ?? PLACES.project);
    if (source.plugin || folder.startsWith('..') || reader.has(folder)) continue;
    registration.isDropped = true;
    reader.fault(
      source,
      registration.locate(),
      `its cwd ${folder} is not in the repository, so this hook cannot start`,
    );
  }
}

function manifestIn(reader: RegistryReader, root: string): string | undefined {
  const isOurs = (name: string): boolean => name !== MANIFESTS[0] || isCopilotPlugin(reader, root);
  return MANIFESTS.find((name) => reader.has(join(root, name)) && isOurs(name));
}

// Only one place counts: the one that the manifest names, or else hooks.json, or else hooks/hooks.json.
function readPlugin(reader: RegistryReader, given: Plugin): void {
  const name = manifestIn(reader, given.root);
  const file = join(given.root, name ?? '');
  const manifest = name === undefined ? undefined : reader.peek(file);
  if (!manifest) return;
  const { hooks, name: title } = fieldsOf(manifest.value);
  const plugin = given.name === '' ? { ...given, name: textOf(title) } : given;
  if (isFields(hooks)) return reader.add({ file, agent, plugin }, manifest, { hooks });
  const usual = ['hooks.json', 'hooks/hooks.json'].map((each) => join(plugin.root, each));
  const path = [inFolder(plugin.root, hooks) ?? [], usual].flat().find((each) => reader.has(each));
  if (path !== undefined) readFile(reader, { file: path, agent, plugin });
}

// It obeys this switch in the settings for Claude Code too, even where nobody means it to take their hooks.
function applySwitch(reader: RegistryReader): void {
  if (reader.registry.registrations.every(({ isDropped }) => isDropped)) return;
  const last = SWITCHING.filter(
    (file) => reader.has(file) && !(file.includes('.local.') && reader.isPersonal(file)),
  )
    .map((file) => ({ file, document: reader.peek(file) }))
    .findLast(({ document }) => fieldsOf(document?.value).disableAllHooks !== undefined);
  if (!last?.document || fieldsOf(last.document.value).disableAllHooks !== true) return;
  const location = last.document.locate(['disableAllHooks']);
  reader.drop({ file: last.file, agent }, location, 'disableAllHooks is true, so no hook runs', () => true);
}
