import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestry, callerPath, findCommand, isWithin, outermost, realPath } from '../base/paths.js';

export interface Toolchains {
  /** PATH as a hook gets it. */
  path: string[];
  /** Host folders outside the system's that those commands need, each shown read-only at its own path. */
  folders: string[];
}

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];
/** Where a project's packages are installed. They are too big to copy. */
export const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv'];
/** The usual names of what a build writes. */
export const BUILD_FOLDER =
  /^(?:dist|_?build|built|out|target|obj|gen|generated|coverage|\.(?:next|nuxt|output|svelte-kit|build|turbo|gradle))$/;
/** A file over this size is lent, and not copied. */
export const BIG_FILE_BYTES = 8 * 2 ** 20;
const DEFAULT_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];
// `npm run` adds these, and the agent does not have them.
const ADDED_BY_NPM = /\/(?:node_modules\/\.bin|node-gyp-bin)$/;
// These are often links from ~/.local/bin or a virtualenv into an installation elsewhere.
const INTERPRETERS = [
  'bash',
  'jq',
  'git',
  'awk',
  'node',
  'python3',
  'python',
  'ruby',
  'perl',
  'bun',
  'deno',
  'uv',
];
// Without one of these, the parent of a `bin` is a tool's settings folder, where credentials live (~/.cargo, ~/.docker).
const INSTALLATION_SIGNS = ['lib', 'lib64', 'libexec', 'share', 'versions', 'installs', 'pyvenv.cfg'];

/** Finds what must be visible for the commands on the caller's PATH to work. */
export function findToolchains(repo: string): Toolchains {
  const home = realPath(homedir()) ?? homedir();
  const isGeneral = (folder: string): boolean =>
    [join(home, '.local'), join(home, '.config'), repo, '/tmp', '/var/tmp', '/opt', '/etc', '/run'].some(
      (general) => isWithin(general, folder),
    ) || existsSync(join(folder, '.harness-evals'));
  const installation = (bin: string): string => {
    const parent = dirname(bin);
    const isInstalled =
      ['bin', 'sbin', 'shims'].includes(basename(bin)) &&
      INSTALLATION_SIGNS.some((sign) => existsSync(join(parent, sign)));
    return isInstalled && !isGeneral(parent) ? parent : bin;
  };

  const entries = [...callerPath(), dirname(process.execPath), ...DEFAULT_PATH]
    .map((entry) => resolve(entry))
    .filter((entry) => !ADDED_BY_NPM.test(entry))
    .flatMap((entry) => realPath(entry) ?? []);
  const path = [...new Set(entries)].filter((entry) => !isGeneral(entry));
  const linked = INTERPRETERS.flatMap((name) => {
    const target = realPath(findCommand(name, path) ?? '');
    return target === undefined || isGeneral(dirname(target)) ? [] : dirname(target);
  });
  return { path, folders: outermost([...path, ...linked].filter((bin) => !isSystem(bin)).map(installation)) };
}

/** Whether a package manager or a runtime fills a folder of this name. Some names say so only where git ignores them. */
export function isDependencyFolder(name: string, isIgnored: boolean): boolean {
  return (
    DEPENDENCY_FOLDERS.includes(name) ||
    (isIgnored &&
      /^(?:vendor|deps|site-packages|__py(?:cache|packages)__|\.(?:tox|pixi|conda|yarn|bundle|pnpm-store|pnp\..+))$/.test(
        name,
      ))
  );
}

/** The files in which an installation keeps a registry's password. */
export function loginsOf({ folders }: Toolchains): string[] {
  const names = ['etc/npmrc', '.npmrc', 'pip.conf', '.condarc', '.netrc', '.env'];
  return [...folders, '/usr', '/usr/local'].flatMap((folder) =>
    names.map((name) => join(folder, name)).filter((path) => existsSync(path)),
  );
}

/** The node_modules of a workspace above the repository, if it has none of its own. */
export function hoistedPackages(repo: string): string | undefined {
  const folder = ancestry(repo).find((each) => existsSync(join(each, 'node_modules')));
  return folder === undefined || folder === repo ? undefined : join(folder, 'node_modules');
}

/** What Node looks for in the folders above a script. */
export function packageEntries(repo: string): string[] {
  return ['package.json', 'node_modules'].filter((name) => existsSync(join(repo, name)));
}

export function isSystem(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}
