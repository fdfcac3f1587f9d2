// A project together with its user's own settings and installed plugins.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { Agent, Home } from '../agents/agent.js';
import type { Registry } from '../agents/registration.js';
import { RegistryReader } from '../agents/registry-reader.js';
import { isRepositoryTop } from '../base/git.js';
import { callerPath, isFile, isWithin, realPath } from '../base/paths.js';
import { escapeRegex } from '../base/regex.js';
import { findFolder, findRoot, holdsHome } from '../corpus/layout.js';
import { findSecrets } from '../sandbox/secrets.js';
import { PLACES } from '../sandbox/spec.js';
import { inProject } from './command-paths.js';
import { playedWithout, withholdCredentials } from './credentials.js';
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
    const empty = newFolder();
    return await use((loading) => {
      const own = isProject ? loadWithUser(folder, newFolder, loading) : undefined;
      // An agent's own folder, with its history and its login, is no project, even where git keeps it.
      if (own && !own.folders.includes(folder)) return own.project;
      return { ...loadWithUser(empty, newFolder, loading).project, isEmpty: true };
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `folders` are those in which the user's settings were found. */
function loadWithUser(
  root: string,
  newFolder: () => string,
  loading: Loading | undefined,
): { project: Project; folders: string[] } {
  const [home, linked, copy] = [realPath(homedir()) ?? homedir(), newFolder(), newFolder()];
  const links = new Map<string, string>();
  const withheld: string[] = [];
  const linkedFiles = (): string[] => [...links.values()].filter(isFile);
  const secrets = [...(loading?.secrets ?? findSecrets(root))];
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
    // The project's settings now include the user's local ones.
    withheld.push(...withholdCredentials(reader.registry), ...withholdCredentials(project.registry));
    // The project may be the dotfiles that the settings are linked from.
    for (const file of linkedFiles().map((each) => realpathSync(each)))
      if (isWithin(file, root) && !secrets.includes(relative(root, file))) secrets.push(relative(root, file));
    return reader.registry;
  };
  const project = loadProject(root, { ...loading, secrets, readPersonal });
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
  for (const hook of [...hooks, ...allHooks(project)])
    registry.unjudged.push(...playedWithout(root, hook, withheld));
  return {
    project: {
      ...project,
      personal: { ...project, root: copy, secrets: [], hooks: [], untested: hooks, runsIn: project },
    },
    folders: linkedFiles().map((file) => realpathSync(dirname(file))),
  };
}

function homeOf(path: string, reader: RegistryReader, made: Map<string, string>): Home {
  const link: Home['link'] = (place, target) => {
    const file = join(reader.root, place);
    // Nothing is made through an earlier link, which leads into HOME itself.
    const isFree = !existsSync(file) && ![...made.keys()].some((other) => isWithin(place, other));
    if (!isFree || !existsSync(target)) return;
    mkdirSync(dirname(file), { recursive: true });
    symlinkSync(target, file);
    made.set(place, target);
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
