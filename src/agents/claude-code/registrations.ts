// Where Claude Code finds hooks, and how it merges them.
import { fieldsOf, lookUp, merged, type Fields, only } from '../../base/fields.js';
import type { JsonDocument } from '../../base/json.js';
import type { Source } from '../registration.js';
import type { RegistryReader } from '../registry-reader.js';
import { dropsSettings } from './entries.js';
import { readFrontMatter, readShippedSkills } from './front-matter.js';
import { boundHttpHooks } from './http.js';
import { MANIFEST, readPlugins, type Setting } from './plugins.js';

const agent = 'claude-code';

export const SETTINGS = '.claude/settings.json';
export const LOCAL_SETTINGS = '.claude/settings.local.json';

const MISPLACED = {
  'hooks/hook.json': 'hooks/hooks.json',
  '.claude-plugin/hooks.json': 'hooks/hooks.json',
  '.claude-plugin/hooks/hooks.json': 'hooks/hooks.json',
  '.claude/hooks.json': '.claude/settings.json',
  '.claude/hooks/hooks.json': '.claude/settings.json',
};

const BEARS_ON_HOOKS =
  /hook|plugin|marketplace|^(?:processWrapper|defaultShell|agent|skillOverrides|safeMode)$/i;

const BOUNDS =
  /^(?:permissions\.(?!(?:deny|ask|allow)$)|sandbox\.|autoMode\b|skip\w*(?:Prompt|Preflight)$|(?:disable|use)AutoMode|disableSkillShell|allowManaged(?!Hooks)|\w*Mcp\w*Servers$)/;

export function readRegistrations(reader: RegistryReader, pluginRoots: string[]): void {
  const { registry } = reader;
  // The local file is read only where it is shared, so that a result is the same for everyone.
  const sources = [SETTINGS, LOCAL_SETTINGS]
    .filter((file) => file === SETTINGS || (reader.has(file) && !reader.isPersonal(file)))
    .map((file) => ({ file, agent }));
  const loaded = sources.flatMap((source) => {
    const document = reader.peek(source.file);
    return document && !dropsSettings(source, document.value) ? { source, document } : [];
  });
  const setting = (...path: string[]): Setting | undefined =>
    loaded
      .map(({ source, document }) => ({
        source,
        value: path.reduce((inner, key) => lookUp(fieldsOf(inner), key), document.value),
        location: () => document.locate(path),
      }))
      .findLast(({ value }) => value !== undefined);
  const all = loaded.map(({ document }) => fieldsOf(document.value)).reduce(merged, {});

  readPlugins(reader, pluginRoots, all, setting);
  const own = sources.map((source) => fieldsOf(reader.read(source, { takesMark: true })?.value));
  readFrontMatter(reader, '.claude');
  if (!reader.has(MANIFEST)) readShippedSkills(reader);
  const env = Object.entries(fieldsOf(own.reduce(merged).env)).map(([name, value]) => [name, String(value)]);
  for (const registration of registry.registrations)
    if (!registration.source.plugin) registration.env = Object.fromEntries(env);
  for (const { source, document } of loaded) readPermissions(reader, source, document);

  boundHttpHooks(reader, all);
  noteSwitches(reader, all);
  reader.bounds(SETTINGS, all, BOUNDS);
  if (sources.length === 1 && reader.has(LOCAL_SETTINGS)) readPersonalSettings(reader);
  reader.passOver(reader.find('.claude', 'hookify.*.md'), 'rules', 'an installed plugin reads these rules');
  const hasHooks = registry.registrations.length + registry.others.length > 0;
  const disabled = setting('disableAllHooks');
  if (hasHooks && disabled?.value === true)
    reader.drop(disabled.source, disabled.location(), 'disableAllHooks is true, so no hook runs', () => true);
  for (const [file, meant] of hasHooks ? [] : Object.entries(MISPLACED)) {
    if (registry.files.includes(file) || !reader.has(file)) continue;
    reader.fault(
      { file, agent },
      { file },
      `Claude Code does not read this file, so none of its hooks is loaded; they belong in ${meant}`,
    );
  }
}

export function readPermissions(
  { registry }: RegistryReader,
  source: Source,
  { value, locate }: JsonDocument,
): void {
  for (const kind of ['deny', 'ask', 'allow'] as const)
    for (const [index, rule] of [fieldsOf(fieldsOf(value).permissions)[kind]].flat().entries())
      if (typeof rule === 'string')
        registry.permissions.push({ source, kind, rule, locate: () => locate(['permissions', kind, index]) });
}

function readPersonalSettings(reader: RegistryReader): void {
  const source = { file: LOCAL_SETTINGS, agent };
  const settings = reader.readPersonal(source);
  if (dropsSettings(source, settings)) return;
  const plugins = reader.registry.registrations.flatMap((each) => each.source.plugin?.name ?? []);
  const off = Object.entries(fieldsOf(settings.enabledPlugins)).flatMap(([id, isOn]) =>
    isOn === false && plugins.includes(id.split('@')[0] ?? '') ? id : [],
  );
  const says = (what: string): void => reader.passOver([LOCAL_SETTINGS], 'settings', what);
  if (settings.disableAllHooks === true)
    says('disableAllHooks is true there, so in this checkout no hook runs');
  else if (off.length > 0)
    says(`it switches off ${off.join(' and ')}, whose hooks do not run in this checkout`);
}

function noteSwitches(reader: RegistryReader, settings: Fields): void {
  const { hooks: _, env, enabledPlugins, ...rest } = settings;
  reader.switches(
    '',
    only(
      rest,
      Object.keys(rest).filter((key) => BEARS_ON_HOOKS.test(key)),
    ),
    { agent },
  );
  const { registrations, switches } = reader.registry;
  for (const [variable, value] of Object.entries(fieldsOf(env)))
    switches.push({ agent, name: `env.${variable}`, value: String(value), variable });
  for (const [id, value] of Object.entries(fieldsOf(enabledPlugins))) {
    const plugin = registrations.find(({ source }) => id.startsWith(`${source.plugin?.name}@`))?.source
      .plugin;
    switches.push({
      agent,
      name: `enabledPlugins.${id}`,
      value,
      plugin: plugin?.root,
      widens: value === true && plugin !== undefined,
    });
  }
}
