import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BASE_ENVIRONMENT, writeEtc } from './identity.js';
import { launcher } from './launcher.js';
import { pathMap } from './path-map.js';
import { mountPoints } from './shown.js';
import { findToolchains } from './toolchains.js';
import { PLACES, type Backend, type Host } from './world.js';

/** Builds each world from scratch folders and symlinks alone. It keeps cases apart, and protects nothing. */
export function unconfinedBackend(host: Host): Backend {
  const { path } = findToolchains(host.repo);
  const etc = join(host.scratch, 'etc');
  writeEtc(etc);

  return (world, folders) => {
    // Commands are mapped as text, so the repository needs a path without spaces or quotes.
    const repo = join(folders.root, 'repo');
    symlinkSync(host.repo, repo);
    for (const shown of mountPoints(host.repo, folders.project, world.shown ?? [])) {
      mkdirSync(dirname(join(folders.project, shown)), { recursive: true });
      symlinkSync(join(host.repo, shown), join(folders.project, shown));
    }
    const pairs: [string, string][] = [
      [PLACES.project, folders.project],
      [PLACES.repo, repo],
      [PLACES.home, folders.home],
      [PLACES.tmp, folders.tmp],
    ];
    const toActual = pathMap(pairs);
    const mapped = (text: string): string => toActual(Buffer.from(text)).toString();
    return {
      invocation: (argv, env) => ({
        argv: launcher(argv.map(mapped)),
        env: {
          PATH: path.join(':'),
          GIT_CONFIG_SYSTEM: join(etc, 'gitconfig'),
          // Otherwise git would find a repository that holds the scratch folder.
          GIT_CEILING_DIRECTORIES: folders.root,
          ...Object.fromEntries(
            Object.entries({ ...BASE_ENVIRONMENT, ...env }).map(([name, value]) => [name, mapped(value)]),
          ),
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
