// Where Gemini CLI finds hooks, and which faults make it drop them.
import { join } from 'node:path';
import { textsOf, fieldsOf, isFields, textOf, stringsIn } from '../../base/fields.js';
import { LIST, TEXT } from '../../base/shape.js';
import type { Home } from '../agent.js';
import { readHookEntries, type Dialect } from '../hook-entries.js';
import type { Source, FileHooks } from '../registration.js';
import { RegistryReader } from '../registry-reader.js';
import { withCommonEvents } from '../translation.js';
import { OWN_EVENTS, translation } from './translation.js';

const agent = 'gemini';
export const SETTINGS = '.gemini/settings.json';

const READS_MATCHER = /^(?:BeforeTool|AfterTool|SessionStart|SessionEnd|PreCompress)$/;

const DIALECT: Dialect = {
  title: 'Gemini CLI',
  events: OWN_EVENTS,
  group: { hooks: LIST },
  neededInGroup: ['hooks'],
  entries: { command: { shape: { command: TEXT }, needed: ['command'] } },
  alsoReads: { group: ['sequential'], entry: ['timeout', 'env'] },
  usual: ({ timeout, ...entry }) => ({
    ...entry,
    // This type runs as a command does, and never stands in for one.
    ...(entry.type === 'plugin' && { type: 'command', _type: 'plugin' }),
    // It fills these in from its own environment as it loads the file, where a hook's variables are not yet set.
    ...(typeof entry.command === 'string' && {
      command: entry.command.replaceAll(/\$\{(?!(?:HOME|PATH|USER|SHELL|PWD):)\w+:-([^}]*)\}/g, '$1'),
    }),
    ...(timeout !== undefined && timeout !== null && { timeout: timerMs(Number(timeout)) / 1000 }),
  }),
  dropsFile: () => false,
  refusal: () => undefined,
  options: ({ env }) => ({ blocksOnFailure: false, async: false, env: textsOf(env) }),
};

const BOUNDS =
  /^(?:tools\.(?:allowed|exclude|core|sandbox|autoAccept)|security\.(?!auth|environment)|mcp\.(?:allowed|excluded)|mcpServers\..*\.trust$|context\.includeDirectories)|ApprovalMode$/;

// Node's timers take what they cannot hold for 1 ms.
function timerMs(asked: number): number {
  return asked >= 1 && asked < 2 ** 31 ? asked : 1;
}

export function readHooks(source: Source, file: unknown): FileHooks {
  // One group may stand without a list around it.
  const events = Object.entries(fieldsOf(fieldsOf(file).hooks)).map(
    ([event, groups]) => [event, OWN_EVENTS.includes(event) && isFields(groups) ? [groups] : groups] as const,
  );
  const listed = events.length > 0 ? { ...fieldsOf(file), hooks: Object.fromEntries(events) } : file;
  const found = readHookEntries(DIALECT, source, listed);
  for (const [event, groups] of events) {
    const index = [groups]
      .flat()
      .map(fieldsOf)
      .findIndex(({ matcher }) => matcher && typeof matcher !== 'string');
    if (index < 0 || !READS_MATCHER.test(event)) continue;
    for (const registration of found.registrations) registration.isDropped ||= registration.event === event;
    found.faults.push({
      path: ['hooks', event, index, 'matcher'],
      cause: `a matcher is one string, as in "a|b", so no hook under ${event} runs`,
    });
  }
  return withCommonEvents(found, translation.events);
}

export function readRegistrations(reader: RegistryReader): void {
  const source = { file: SETTINGS, agent };
  const document = reader.read(source, { takesMark: false, comments: true });
  const { registrations, switches } = reader.registry;
  reader.passOver(
    reader.find('.gemini/policies', '*.toml'),
    'rules',
    "hookgold does not read Gemini CLI's policies",
  );
  if (reader.has('gemini-extension.json'))
    reader.passOver(
      reader.find('hooks', 'hooks.json'),
      'settings',
      "hookgold does not read an extension's hooks for Gemini CLI",
    );
  reader.bounds(SETTINGS, document?.value, BOUNDS);
  if (!document || registrations.length === 0) return;
  const { enabled = true, disabled } = fieldsOf(fieldsOf(document.value).hooksConfig);
  if (enabled !== true && enabled !== null)
    reader.drop(
      source,
      document.locate(['hooksConfig', 'enabled']),
      `hooksConfig.enabled is ${JSON.stringify(enabled)}, so no hook runs`,
    );
  for (const registration of registrations) {
    const name = textOf(registration.fields.name) || registration.command;
    if (!stringsIn(disabled).includes(name)) continue;
    registration.isDropped = true;
    reader.fault(source, document.locate(['hooksConfig', 'disabled']), `${name} is switched off`);
  }
  const { advanced, security } = fieldsOf(document.value);
  // These decide which variables a hook gets.
  for (const [name, value] of Object.entries({
    'advanced.excludedEnvVars': fieldsOf(advanced).excludedEnvVars,
    'security.environmentVariableRedaction': fieldsOf(security).environmentVariableRedaction,
  }))
    if (value !== undefined) switches.push({ agent, name, value });
}

export function readPersonal({ path, reader, link }: Home): void {
  const extensions = '.gemini/extensions';
  for (const place of [SETTINGS, extensions]) link(`~/${place}`, join(path, place));
  reader.read({ file: `~/${SETTINGS}`, agent }, { takesMark: false, comments: true });
  reader.passOver(
    reader.find(`~/${extensions}`, '*/hooks/hooks.json'),
    'settings',
    "hookgold does not read an extension's hooks for Gemini CLI",
  );
}
