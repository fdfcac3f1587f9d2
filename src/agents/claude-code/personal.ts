// A user's own settings and installed plugins, and how Claude Code merges them with a project's.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, merged, textOf, without, type Fields } from '../../base/fields.js';
import type { Home } from '../agent.js';
import type { RegistryReader } from '../registry-reader.js';
import { dropsSettings } from './entries.js';
import { readFrontMatter } from './front-matter.js';
import { boundHttpHooks } from './http.js';
import { readPlugin } from './plugins.js';
import { LOCAL_SETTINGS, readPermissions, SETTINGS } from './registrations.js';

const agent = 'claude-code';
const FOLDER = '~/.claude';
const INSTALLED = `${FOLDER}/plugins/installed_plugins.json`;
const MARKETPLACES = `${FOLDER}/plugins/known_marketplaces.json`;

export function readPersonal(home: Home, project: RegistryReader): void {
  const { reader } = home;
  const source = { file: `~/${SETTINGS}`, agent };
  const folder = process.env.CLAUDE_CONFIG_DIR || join(home.path, '.claude');
  for (const place of [
    source.file,
    INSTALLED,
    MARKETPLACES,
    ...['skills', 'agents', 'commands'].map((name) => `${FOLDER}/${name}`),
  ])
    home.link(place, folder + place.slice(FOLDER.length));

  const document = reader.read(source, { takesMark: true });
  const own = document && !dropsSettings(source, document.value) ? fieldsOf(document.value) : {};
  const shared = [SETTINGS, LOCAL_SETTINGS]
    .map((file) => ({ file, value: project.peek(file)?.value }))
    .map(({ file, value }) => (dropsSettings({ file, agent }, value) ? {} : fieldsOf(value)))
    .reduce(merged, {});
  if (document && own === document.value) readPermissions(reader, source, document);
  // Here a path that starts with one slash is not in the project.
  for (const each of reader.registry.permissions)
    each.rule = each.rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, `$1(${FOLDER}/`);
  for (const [variable, value] of Object.entries(fieldsOf(own.env)))
    reader.registry.switches.push({ agent, name: `env.${variable}`, value: String(value), variable });
  readFrontMatter(reader, FOLDER);
  readInstalled(home, { ...fieldsOf(own.enabledPlugins), ...fieldsOf(shared.enabledPlugins) }, project.root);

  for (const each of [reader, project]) boundHttpHooks(each, merged(own, shared));

  // A project cannot switch on what the user has switched off.
  const cause = 'disableAllHooks is true, so no hook runs';
  const hooks = [reader, project].flatMap(({ registry }) => [...registry.registrations, ...registry.others]);
  if (hooks.length === 0 || ![own, shared].some(({ disableAllHooks }) => disableAllHooks === true)) return;
  for (const hook of hooks) hook.isDropped = true;
  if (own.disableAllHooks === true)
    reader.fault(source, document?.locate(['disableAllHooks']) ?? source, cause);
  else if (project.registry.faults.length === 0)
    project.fault({ file: SETTINGS, agent }, { file: SETTINGS }, cause);
}

function readInstalled(home: Home, enabled: Fields, projectRoot: string): void {
  const { reader } = home;
  const document = reader.peek(INSTALLED);
  const marketplaces = fieldsOf(reader.peek(MARKETPLACES)?.value);
  for (const [id, installs] of Object.entries(fieldsOf(fieldsOf(document?.value).plugins))) {
    const all = [installs].flat().map(fieldsOf);
    const install =
      all.find(({ projectPath }) => projectPath === projectRoot) ??
      all.find(({ scope }) => scope === 'user') ??
      all[0];
    if (!document || !install || enabled[id] !== true) continue;
    const [name = '', marketplace = ''] = id.split('@');
    const declared = fieldsOf(install.entryDeclarations);
    const { source, installLocation } = fieldsOf(marketplaces[marketplace]);
    // From a marketplace that is a folder, it runs the plugin in that folder, and not the copy.
    const isInPlace = fieldsOf(source).source === 'directory' && declared.relativeSource !== undefined;
    const path = isInPlace
      ? join(textOf(installLocation), textOf(declared.relativeSource))
      : textOf(install.installPath);
    if (!existsSync(path)) {
      reader.passOver([INSTALLED], 'settings', `the plugin ${id} is switched on, and its folder is gone`);
      continue;
    }
    const root = home.placeFor(path, `${FOLDER}/plugins/cache`, [marketplace, name]);
    const entry = { ...without(declared, ['relativeSource']), name };
    const locate: typeof document.locate = () => document.locate(['plugins', id]);
    readPlugin(reader, { name, root }, [
      { root, entry, file: INSTALLED, locate, marketplace: { name: marketplace, root } },
    ]);
  }
}
