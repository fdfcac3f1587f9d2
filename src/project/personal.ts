// A project together with its user's own settings and installed plugins.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Agent, Home } from '../agents/agent.js';
import type { Registry } from '../agents/registration.js';
import { RegistryReader } from '../agents/registry-reader.js';
import { mapStrings, textOf } from '../base/fields.js';
import { isRepositoryTop } from '../base/git.js';
import { callerPath, isWithin, realPath } from '../base/paths.js';
import { escapeRegex } from '../base/regex.js';
import { isPlainSetting, withoutCredentials } from '../base/secret-spans.js';
import { findFolder, findRoot, holdsHome } from '../corpus/layout.js';
import { PLACES } from '../sandbox/spec.js';
import { inProject } from './command-paths.js';
import { HOOK_TOP_FOLDERS } from './folders.js';
import { nameRegistrations } from './hook-names.js';
import { linkHook, type Hook } from './hook.js';
import { copyPersonalFiles } from './personal-files.js';
import { allHooks, loadProject, type Loading, type Project } from './project.js';
import { variablesOf } from './registry.js';

export type Load = (loading?: Loading) => Project;

// A user's hook has nowhere to keep cases, and an installed plugin is as it was installed.
const NOT_FOR_PERSONAL = ['untested-hook', 'lost-when-installed'];

/** Lends `use` a way to load the project. With `user`, it needs no repository, and the user's hooks last as long as `use` does. */
export async function withProject<T>(
  { root: given, user }: { root?: string; user?: boolean },
  use: (load: Load) => Promise<T>,
): Promise<T> {
  if (!user) return use((loading) => loadProject(findRoot(given), loading));
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'hookgold-user-')));
  const newFolder = (): string => mkdtempSync(join(scratch, 'f'));
  try {
    const folder = findFolder(given);
    const isProject =
      !holdsHome(folder) &&
      (given !== undefined ||
        isRepositoryTop(folder) ||
        HOOK_TOP_FOLDERS.some((name) => name.startsWith('.') && existsSync(join(folder, name))));
    const root = isProject ? folder : newFolder();
    return await use((loading) => ({ ...loadWithUser(root, newFolder, loading), isEmpty: !isProject }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function loadWithUser(root: string, newFolder: () => string, loading: Loading | undefined): Project {
  const [home, linked, copy] = [realPath(homedir()) ?? homedir(), newFolder(), newFolder()];
  const links: string[] = [];
  const readPersonal = (agent: Agent, project: RegistryReader): Registry => {
    const reader = new RegistryReader(
      linked,
      () => false,
      (source, file) => agent.readHooks(source, file),
    );
    agent.readPersonal(homeOf(home, reader, links), project);
    const { registrations, others } = reader.registry;
    for (const { source } of [...registrations, ...others]) source.isPersonal = true;
    for (const each of registrations) {
      each.command = atPlaces(root, home, each.command);
      each.args &&= each.args.map((word) => atPlaces(root, home, word));
    }
    for (const { registry } of [reader, project]) removeCredentials(registry);
    return reader.registry;
  };
  const project = loadProject(root, { ...loading, readPersonal });
  const { registry } = project;
  for (const each of registry.registrations)
    if (each.source.isPersonal || !each.source.plugin)
      each.env = { ...variablesOf(registry, each.source.agent), ...each.env };

  const own = registry.registrations.filter(({ source }) => source.isPersonal);
  const filesFor = copyPersonalFiles(copy, { home, linked }, own);
  const named = nameRegistrations(copy, own, []);
  const taken = allHooks(project).map(({ name }) => name);
  const hooks = [...new Set(named.flatMap(({ names }) => names.slice(0, 1)))].toSorted().map((name): Hook => {
    const bare = {
      name,
      cases: [],
      secrets: [],
      handlers: [],
      settings: { ignore_findings: NOT_FOR_PERSONAL },
    };
    const hook = linkHook(
      copy,
      bare,
      named.filter(({ names }) => names[0] === name),
    );
    return {
      ...hook,
      name: taken.includes(name) ? `user-${name}` : name,
      personal: filesFor(hook.registrations),
    };
  });
  return {
    ...project,
    personal: { ...project, root: copy, secrets: [], hooks: [], untested: hooks, runsIn: project },
  };
}

function homeOf(path: string, reader: RegistryReader, made: string[]): Home {
  const link: Home['link'] = (place, target) => {
    const file = join(reader.root, place);
    // Nothing is made through an earlier link, which leads into HOME itself.
    const isFree = !existsSync(file) && !made.some((other) => isWithin(place, other));
    if (!isFree || !existsSync(target)) return;
    mkdirSync(dirname(file), { recursive: true });
    symlinkSync(target, file);
    made.push(place);
  };
  return {
    path,
    reader,
    link,
    placeFor(target, folder, names) {
      const real = realpathSync(target);
      const place =
        isWithin(real, path) && real !== path
          ? `~/${relative(path, real)}`
          : join(folder, ...names.map((name) => name.replaceAll(/[^\w-]/g, '-')));
      link(place, real);
      return place;
    },
  };
}

// A command may spell out the project's path, or HOME. A program on PATH keeps its place.
function atPlaces(root: string, home: string, text: string): string {
  const homes = [...new Set([home, homedir()])].map(escapeRegex).join('|');
  return inProject(root, text).replaceAll(
    new RegExp(`(?<![\\w}./-])(?:${homes})(/[^\\s"';&|]*)`, 'g'),
    (whole, rest: string) => (callerPath().includes(dirname(whole)) ? whole : PLACES.home + rest),
  );
}

function removeCredentials(registry: Registry): void {
  for (const each of [...registry.registrations, ...registry.others])
    each.fields = mapStrings(each.fields, withoutCredentials);
  for (const each of registry.registrations) {
    each.command = withoutCredentials(each.command);
    each.args &&= each.args.map((word, index, all) =>
      isPlainSetting(all[index - 1] ?? '', '') || !all[index - 1]?.startsWith('-')
        ? withoutCredentials(word)
        : 'redacted',
    );
    each.env = Object.fromEntries(
      Object.entries(each.env).filter(([name, value]) => isPlainSetting(name, value)),
    );
  }
  registry.switches = registry.switches.filter(
    ({ variable, value }) => variable === undefined || isPlainSetting(variable, textOf(value)),
  );
  for (const each of registry.permissions) each.rule = withoutCredentials(each.rule);
  // A fault quotes the value that it is about.
  for (const each of registry.faults)
    each.cause = withoutCredentials(
      each.cause.replace(/(, not |unexpected )["[{].*?(?=, so |$)/, '$1what it has'),
    );
}
