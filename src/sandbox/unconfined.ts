import { mkdirSync, symlinkSync, existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { copyTree } from './copy.js';
import { writeEtc } from './identity.js';
import { installedCopy } from './installed.js';
import { launcher } from './launcher.js';
import { mapText, pathMap } from './path-map.js';
import { mirrorWith } from './replaced.js';
import { mountPoints } from './shown.js';
import { PLACES, SUPPORT_FOLDER, type Backend, type Host } from './spec.js';
import { DEPENDENCY_FOLDERS, packageEntries, BIG_FILE_BYTES } from './toolchains.js';

/** Builds each sandbox from scratch folders and symlinks alone. It keeps cases apart, and protects nothing. */
export function unconfinedBackend(host: Host): Backend {
  const etc = join(host.scratch, 'etc');
  writeEtc(etc);
  // These keep their host paths, even under /tmp or /home/user.
  const kept = [...host.toolchains.folders, ...host.mounts, host.scratch].map((path): [string, string] => [
    path,
    path,
  ]);

  return (spec, folders, supportFiles) => {
    // Commands are mapped as text, so the repository needs a path without spaces or quotes.
    const repo = join(folders.root, 'repo');
    if (spec.replaced?.length) mirrorWith(host.repo, spec.replaced, repo);
    else symlinkSync(spec.installed ? installedCopy(host, spec.installed) : host.repo, repo);
    for (const name of spec.packages ? packageEntries(host.repo) : [])
      symlinkSync(join(host.repo, name), join(folders.root, name));
    for (const path of mountPoints(host, folders.project, spec)) show(host, path, folders.project);
    const pairs: [string, string][] = [
      [PLACES.project, folders.project],
      [PLACES.repo, repo],
      [PLACES.home, folders.home],
      [PLACES.tmp, folders.tmp],
      ...supportFiles.map((path): [string, string] => [join(SUPPORT_FOLDER, basename(path)), path]),
    ];
    const toActual = pathMap([
      ...pairs,
      ...kept,
      ...(spec.caches ?? []).flatMap((cache) => cache.folders.map((path): [string, string] => [path, path])),
    ]);
    return {
      invocation: (argv, env) => ({
        argv: launcher([...pastLauncher(env), ...argv.map((word) => mapText(toActual, word))]),
        env: {
          GIT_CONFIG_SYSTEM: join(etc, 'gitconfig'),
          // Otherwise git would find a repository that holds the scratch folder.
          GIT_CEILING_DIRECTORIES: folders.root,
          ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, mapText(toActual, value)])),
        },
        cwd: folders.project,
        confined: false,
      }),
      toActual,
      toPlaces: pathMap([
        ...pairs.map(([place, actual]): [string, string] => [actual, place]),
        [host.repo, PLACES.repo],
      ]),
    };
  };
}

// A copy, because realpath, find and git treat a symlink differently from a mount. Dependencies are too big for that.
function show(host: Host, path: string, project: string): void {
  const [source, target] = [join(host.repo, path), join(project, path)];
  mkdirSync(dirname(target), { recursive: true });
  if (DEPENDENCY_FOLDERS.includes(basename(path))) return symlinkSync(source, target);
  copyTree(source, target, host, (file, stats) =>
    stats.isDirectory()
      ? DEPENDENCY_FOLDERS.includes(basename(file)) || existsSync(join(file, 'pyvenv.cfg'))
      : stats.size > BIG_FILE_BYTES,
  );
}

// macOS takes the loader's variables away from /bin/sh, which the launcher is.
function pastLauncher(env: Record<string, string>): string[] {
  const words = Object.entries(env).flatMap(([name, value]) =>
    name.startsWith('DYLD_') ? `${name}=${value}` : [],
  );
  return words.length === 0 ? [] : ['/usr/bin/env', ...words];
}
