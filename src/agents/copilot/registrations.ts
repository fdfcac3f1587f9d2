// Where Copilot CLI finds hooks, and which faults make it drop them.
import { dirname, posix, join } from 'node:path';
import { textsOf, stringsIn, textOf, fieldsOf, isFields, only } from '../../base/fields.js';
import type { JsonDocument } from '../../base/json.js';
import { firstOfEach } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { LIST, TEXT, type Kind } from '../../base/shape.js';
import { PLACES } from '../../sandbox/spec.js';
import { MANIFEST } from '../claude-code/plugins.js';
import { LOCAL_SETTINGS, SETTINGS as CLAUDE_SETTINGS } from '../claude-code/registrations.js';
import { SECONDS, type Dialect, readHookEntries, dropFile } from '../hook-entries.js';
import type { Source, FileHooks, Registry } from '../registration.js';
import { RegistryReader } from '../registry-reader.js';
import { withCommonEvents } from '../translation.js';
import { OWN_EVENTS, translation, isCamel } from './translation.js';

const agent = 'copilot';
export const HOOKS_FOLDER = '.github/hooks';
export const HOOKS_FILE = `${HOOKS_FOLDER}/hooks.json`;
export const SETTINGS = '.github/copilot/settings.json';

/** On other events it does not read the matcher. */
const READS_MATCHER = /^(?:PreToolUse|PostToolUse|PermissionRequest|PreCompact|Notification|SubagentStart)$/i;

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
  entries: {
    command: {
      shape: { command: TEXT, timeout: SECONDS, cwd: TEXT, powershell: TEXT, env: VARIABLES },
      needed: ['command'],
    },
    http: { shape: { url: TEXT, timeout: SECONDS }, needed: ['url'] },
    prompt: { shape: { prompt: TEXT }, needed: ['prompt'] },
  },
  usual: ({ type = 'command', bash, linux, timeoutSec, ...entry }) => ({
    ...entry,
    type,
    ...(type === 'command' && { command: entry.exec ?? linux ?? bash ?? entry.command ?? entry.powershell }),
    ...(timeoutSec !== undefined && { timeout: timeoutSec }),
  }),
  groupFault: (event, { matcher }) =>
    matcher === '' && READS_MATCHER.test(event) ? 'Copilot CLI takes no empty matcher' : undefined,
  dropsFile: (_, source) => !isOwnFile(source),
  refusal: () => undefined,
  entryFault(event, { type, url }) {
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
  const { hooks, version = 1, disableAllHooks } = fieldsOf(file);
  // A file that it shares with Claude Code rightly has events that it lacks.
  const known =
    source.file.startsWith('.github/') || !isFields(hooks) ? file : { hooks: only(hooks, OWN_EVENTS) };
  const found = readHookEntries(DIALECT, source, known);
  for (const registration of found.registrations) {
    const { event, matcher, path } = registration;
    if (isOwn) registration.env.COPILOT_HOOK_DIR = join(PLACES.project, dirname(source.file));
    if (source.plugin) registration.cwd ??= join(PLACES.repo, source.plugin.root);
    if (matcher !== '*' || !isCamel(event) || !READS_MATCHER.test(event)) continue;
    registration.isDropped = true;
    found.faults.push({
      path,
      cause: `under ${event}, "*" is no valid matcher, so this hook never runs: leave it out`,
    });
  }
  if (isOwn && version !== 1) dropFile(found, ['version'], 'its version is not the number 1');
  if (isOwn && disableAllHooks === true) dropFile(found, ['disableAllHooks'], 'disableAllHooks is true');
  return withCommonEvents(found, translation.events);
}

export function readRegistrations(reader: RegistryReader): void {
  for (const file of reader.find(HOOKS_FOLDER, '**/*.json'))
    reader.read({ file, agent }, { takesMark: false });
  readSettings(reader, [SETTINGS]);
  // It obeys this switch in the settings for Claude Code too, even where nobody means it to take their hooks.
  const theirs = reader.registry.registrations.length > 0 ? reader.peek(CLAUDE_SETTINGS) : undefined;
  switchOffBy(reader, CLAUDE_SETTINGS, theirs);
}

/** It reads the project's settings for Claude Code as they are, and a plugin that has a manifest. */
export function borrow(reader: RegistryReader, theirs: Registry): void {
  const sources = firstOfEach(
    theirs.registrations.map(({ source }) => source),
    ({ file }) => file,
  );
  for (const { file, plugin, scope } of sources)
    if (
      plugin &&
      !scope &&
      !/(?:plugin|marketplace)\.json$/.test(file) &&
      reader.has(join(plugin.root, MANIFEST))
    )
      reader.read({ file, agent, plugin }, { takesMark: false });
  readSettings(
    reader,
    [CLAUDE_SETTINGS, LOCAL_SETTINGS].filter((file) => theirs.files.includes(file)),
  );
}

function readSettings(reader: RegistryReader, files: string[]): void {
  const documents = files.map((file) => reader.read({ file, agent }, { takesMark: false }));
  const last = documents.findLastIndex((document) => fieldsOf(document?.value).disableAllHooks !== undefined);
  switchOffBy(reader, files[last] ?? '', documents[last]);
}

function switchOffBy(reader: RegistryReader, file: string, document: JsonDocument | undefined): void {
  if (
    !document ||
    fieldsOf(document.value).disableAllHooks !== true ||
    reader.registry.registrations.length === 0
  )
    return;
  reader.drop(
    { file, agent },
    document.locate(['disableAllHooks']),
    'disableAllHooks is true, so no hook runs',
    () => true,
  );
}
