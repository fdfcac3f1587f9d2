// Where Codex finds hooks, and which faults make it drop them.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { merged, fieldsOf, isFields, lookUp, textOf, type Fields, only } from '../../base/fields.js';
import type { JsonDocument, JsonPath } from '../../base/json.js';
import { firstOfEach } from '../../base/lists.js';
import { orNothing } from '../../base/paths.js';
import { FLAG, LIST, misfit, OBJECT, oneOf, orNull, TEXT, type Kind, type Shape } from '../../base/shape.js';
import { readBytes } from '../../base/text-file.js';
import type { Location } from '../../base/user-error.js';
import type { Home } from '../agent.js';
import { ALL_LOST, dropFile, readHookEntries, type Dialect } from '../hook-entries.js';
import type { FileHooks, Plugin, Source } from '../registration.js';
import { inFolder, RegistryReader } from '../registry-reader.js';
import surveyed from './surveyed.json' with { type: 'json' };

const agent = 'codex';

export const HOOKS_FILE = '.codex/hooks.json';
export const CONFIG_FILE = '.codex/config.toml';
const MARKETPLACE = '.agents/plugins/marketplace.json';
const MANIFESTS = ['.codex-plugin/plugin.json', '.claude-plugin/plugin.json'];

const BOUNDS = /approval|sandbox|permissions|trust_level/;
const BEARS_ON_HOOKS = /hook|plugin|marketplace|profile|^shell_environment_policy$/;
const WHOLE: Kind = {
  wanted: 'a whole number of seconds',
  fits: (value) => Number.isInteger(value) && Number(value) >= 0,
};

const WITHOUT_NULL: Kind = {
  wanted: 'an object without null',
  fits: (value) => isFields(value) && !Object.values(value).includes(null),
};

const COMMON: Shape = { timeout: orNull(WHOLE), statusMessage: orNull(TEXT) };

/** The settings of config.toml whose types were measured. */
const SETTINGS: Shape = {
  hooks: OBJECT,
  model_reasoning_summary: TEXT,
  approval_policy: {
    wanted: 'a policy that Codex knows',
    fits: (value) => isFields(value) || /^(?:untrusted|on-failure|on-request|never)$/.test(textOf(value)),
  },
};

const DIALECT: Dialect = {
  title: 'Codex',
  events: surveyed.events,
  group: { hooks: LIST, matcher: orNull(TEXT) },
  neededInGroup: [],
  entries: {
    command: {
      shape: {
        command: TEXT,
        commandWindows: orNull(TEXT),
        command_windows: orNull(TEXT),
        async: FLAG,
        onFailure: orNull(oneOf('continue', 'block')),
        additionalContextLimit: orNull({ ...WHOLE, wanted: 'a whole number' }),
        ...COMMON,
      },
      needed: ['command'],
    },
    mcp_tool: {
      shape: { server: TEXT, tool: TEXT, input: WITHOUT_NULL, ...COMMON },
      needed: ['server', 'tool'],
    },
    prompt: { shape: {}, needed: [] },
    agent: { shape: {}, needed: [] },
  },
  dropsFile: () => true,
  entryFault: (_, { commandWindows, command_windows }) =>
    commandWindows !== undefined && command_windows !== undefined
      ? 'commandWindows is given in both its spellings'
      : undefined,
  refusal(event, { type, command, async, onFailure }) {
    if (type === 'prompt' || type === 'agent') return `Codex skips hooks of the type "${type}"`;
    if (type === 'mcp_tool' && event === 'SessionEnd')
      return 'SessionEnd takes no hook of the type "mcp_tool"';
    if (type === 'command' && textOf(command).trim() === '') return 'its command is blank';
    if (/^SessionEnd$|ModelRequest$/.test(event) && onFailure === 'block')
      return `Codex refuses onFailure: "block" on ${event}`;
    return async === true && onFailure === 'block'
      ? 'Codex refuses "async" together with onFailure: "block"'
      : undefined;
  },
  options: ({ onFailure }) => ({ blocksOnFailure: onFailure === 'block' }),
};

export function readHooks(source: Source, file: unknown): FileHooks {
  const found = readHookEntries(DIALECT, source, file);
  for (const registration of found.registrations) registration.async &&= registration.event !== 'SessionEnd';
  const unknown = Object.keys(fieldsOf(file)).find((key) => key !== 'hooks' && key !== 'description');
  const cause =
    unknown === undefined
      ? misfit(fieldsOf(file), { description: orNull(TEXT) }, '')
      : `Codex does not know the key "${unknown}"`;
  return cause && (source.plugin || found.registrations.length > 0)
    ? dropFile(found, [unknown ?? 'description'], cause, 'fatal')
    : found;
}

export function readRegistrations(reader: RegistryReader, pluginRoots: string[]): void {
  readFile(reader, { file: HOOKS_FILE, agent });
  const config = readConfigFile(reader);
  reader.bounds(CONFIG_FILE, config?.value, BOUNDS);
  reader.passOver(reader.find('.codex/rules', '*.rules'), 'rules', "hookgold does not read Codex's rules");
  const { name, plugins } = fieldsOf(reader.peek(MARKETPLACE)?.value);
  const listed = [plugins]
    .flat()
    .map(fieldsOf)
    .flatMap((entry): Plugin[] => {
      const root = inFolder('.', fieldsOf(entry.source).path ?? entry.source);
      if (!root) return [];
      const plugin = { root, name: textOf(entry.name), marketplace: { name: textOf(name), root: '.' } };
      reader.pluginSwitches({ file: MARKETPLACE, agent, plugin }, { ...entry, marketplace: name });
      return [plugin];
    });
  const manifests = [
    ...['.', ...pluginRoots].map((folder) => join(folder, MANIFESTS[0] ?? '')),
    ...reader.find('plugins', `*/${MANIFESTS[0]}`),
  ];
  const unlisted = manifests
    .filter((file) => reader.has(file))
    .map((file): Plugin => ({ root: dirname(dirname(file)), name: '' }));
  for (const plugin of firstOfEach([...listed, ...unlisted], ({ root }) => root)) readPlugin(reader, plugin);
  const { registrations, faults } = reader.registry;
  const fatal = faults.find(({ source, kind }) => source.file === CONFIG_FILE && kind === 'fatal');
  if (fatal && registrations.some(({ isDropped }) => !isDropped))
    reader.drop(fatal.source, fatal.location, 'no hook of another file runs either', () => true);
  if (config && registrations.length > 0) applySwitches(reader, config, listed);
}

export function readPersonal(home: Home, project: RegistryReader): void {
  const { reader } = home;
  const folder = process.env.CODEX_HOME || join(home.path, '.codex');
  for (const file of [HOOKS_FILE, CONFIG_FILE]) home.link(`~/${file}`, join(folder, basename(file)));
  readFile(reader, { file: `~/${HOOKS_FILE}`, agent });
  const own = readConfigFile(reader, `~/${CONFIG_FILE}`);
  const shared = readConfigFile(new RegistryReader(project.root, undefined, readHooks));
  const { plugins, features } = [own, shared].map((each) => fieldsOf(each?.value)).reduce(merged);
  for (const [id, settings] of Object.entries(fieldsOf(plugins))) {
    const [name = '', marketplace = ''] = id.split('@');
    const versions = join(folder, 'plugins/cache', marketplace, name);
    const newest = orNothing(() => readdirSync(versions))
      ?.toSorted(new Intl.Collator('en', { numeric: true }).compare)
      .at(-1);
    if (fieldsOf(settings).enabled === true && newest !== undefined)
      readPlugin(reader, {
        name,
        root: home.placeFor(join(versions, newest), '~/.codex/plugins/cache', [marketplace, name]),
      });
  }
  const hooks = [reader, project].flatMap(({ registry }) => registry.registrations);
  if (
    (fieldsOf(features).hooks ?? fieldsOf(features).codex_hooks) !== false ||
    hooks.every(({ isDropped }) => isDropped)
  )
    return;
  for (const hook of hooks) hook.isDropped = true;
  const location = (fieldsOf(fieldsOf(shared?.value).features).hooks === false ? shared : own)?.locate([
    'features',
  ]) ?? { file: CONFIG_FILE };
  reader.fault({ file: location.file, agent }, location, 'features.hooks is false, so no hook runs');
}

// Its parser is stricter than JSON.parse, which shows neither of these faults.
function readFile(reader: RegistryReader, source: Source): void {
  const document = reader.read(source, { takesMark: false });
  if (!document) return;
  const text = readBytes(reader.root, source.file).toString();
  const fraction = /(?<!\\)"(timeout|additionalContextLimit)"\s*:\s*\d+\.0+\b/.exec(text);
  const repeated = document.replaced?.find(
    ({ path }) => path.length === 2 && surveyed.events.includes(String(path[1])),
  );
  const location = { file: source.file, line: text.slice(0, fraction?.index).split('\n').length };
  if (fraction)
    reader.drop(source, location, `${fraction[1]} must be written without a fraction, ${ALL_LOST}`);
  else if (repeated)
    reader.drop(source, repeated.location, `${repeated.path[1]} is given twice, ${ALL_LOST}`);
}

function readConfigFile(reader: RegistryReader, file = CONFIG_FILE): JsonDocument | undefined {
  const source = { file, agent };
  reader.registry.files.push(file);
  if (!reader.has(file)) return undefined;
  const text = new TextDecoder().decode(readBytes(reader.root, file));
  // TOML gives no positions, so each key is looked for after the one that holds it.
  const locate = (path: JsonPath): Location => {
    const offset = path.reduce<number>(
      (from, key) => (typeof key === 'string' ? Math.max(text.indexOf(key, from), from) : from),
      0,
    );
    return { file, line: text.slice(0, offset).split('\n').length };
  };
  let value: Fields;
  try {
    value = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const location = { file, line: error.line, column: error.column };
    reader.registry.faults.push({
      source,
      location,
      cause: `${error.message.split('\n')[0]}, so Codex does not start`,
      kind: 'fatal',
    });
    return undefined;
  }
  reader.add(source, { locate }, { hooks: value.hooks });
  const wrong =
    misfit(value, SETTINGS, '') ??
    misfit(fieldsOf(value.features), { hooks: FLAG, codex_hooks: FLAG }, 'features.');
  const location = locate((/^[\w.]+/.exec(wrong ?? '')?.[0] ?? '').split('.'));
  if (wrong)
    reader.registry.faults.push({
      source,
      location,
      cause: `${wrong}, so Codex does not start`,
      kind: 'fatal',
    });
  return { value, locate };
}

function applySwitches(reader: RegistryReader, { value, locate }: JsonDocument, listed: Plugin[]): void {
  const source = { file: CONFIG_FILE, agent };
  const { features, plugins } = fieldsOf(value);
  const bearing = (fields: Fields): Fields =>
    only(
      fields,
      Object.keys(fields).filter((name) => BEARS_ON_HOOKS.test(name)),
    );
  const { hooks, ...rest } = fieldsOf(value);
  reader.switches(
    `${CONFIG_FILE}: `,
    { ...bearing(rest), 'hooks.state': fieldsOf(hooks).state ?? false },
    { agent },
  );
  for (const [name, isOn] of Object.entries(bearing(fieldsOf(features))))
    if (isOn !== true) reader.switches(`${CONFIG_FILE}: features.`, { [name]: 'off' }, { agent });
  const key = fieldsOf(features).hooks === undefined ? 'codex_hooks' : 'hooks';
  if (fieldsOf(features)[key] === false)
    reader.drop(source, locate(['features', key]), `features.${key} is false, so no hook runs`, () => true);
  for (const plugin of listed) {
    const id = `${plugin.name}@${plugin.marketplace?.name}`;
    const isOwn = (other: Source): boolean => other.plugin === plugin;
    if (
      fieldsOf(lookUp(fieldsOf(plugins), id)).enabled === false &&
      reader.registry.registrations.some((each) => isOwn(each.source))
    )
      reader.drop(
        source,
        locate(['plugins', id]),
        `the plugin ${plugin.name} is switched off, so none of its hooks runs here`,
        isOwn,
      );
  }
}

function readPlugin(reader: RegistryReader, plugin: Plugin): void {
  const file = MANIFESTS.map((name) => join(plugin.root, name)).find((path) => reader.has(path));
  if (file === undefined) return;
  const source = { file, agent, plugin };
  const manifest = reader.open(source);
  if (!manifest) return;
  reader.pluginSwitches(source, fieldsOf(manifest.value));
  const { name, hooks = [] } = fieldsOf(manifest.value);
  plugin.name ||= textOf(name) || basename(join(reader.root, plugin.root));
  // What the manifest names takes the place of the usual file, unless none of it is valid.
  const pathOf = (entry: unknown): string | undefined =>
    textOf(entry).startsWith('./') ? inFolder(plugin.root, entry) : undefined;
  const isSound = (entry: unknown): boolean =>
    isFields(entry) && !readHooks(source, entry).faults.some(({ kind }) => kind === 'fatal');
  if (![hooks].flat().some((entry) => isSound(entry) || pathOf(entry)))
    readFile(reader, { ...source, file: join(plugin.root, 'hooks/hooks.json') });
  for (const entry of [hooks].flat()) {
    const path = pathOf(entry);
    if (isFields(entry)) reader.add(source, { locate: () => manifest.locate(['hooks']) }, entry);
    else if (path && reader.has(path)) readFile(reader, { ...source, file: path });
    else if (path) reader.fault(source, manifest.locate(['hooks']), `${textOf(entry)} does not exist`);
    else if (inFolder('.', entry) !== 'hooks/hooks.json')
      reader.fault(
        source,
        manifest.locate(['hooks']),
        `${JSON.stringify(entry)} must be a path that starts with ./, so it is not loaded`,
      );
  }
}
