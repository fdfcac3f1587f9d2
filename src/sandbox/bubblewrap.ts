import { spawnSync } from 'node:child_process';
import { mkdirSync, statSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { callerPath, findCommand, isWithin } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import { COUNTS_BY_SANDBOX, MOST_BYTES, MOST_PROCESSES, SHARED_MEMORY } from './caps.js';
import { notInstalled } from './diagnosis.js';
import { USER } from './identity.js';
import { launcher } from './launcher.js';
import { mapText, pathMap } from './path-map.js';
import { makePolicy, type Mount } from './policy.js';
import { replacementsOf, writeReplacement } from './replaced.js';
import { checkMountPoints, makeMountPoint, mountPoints, seenAt } from './shown.js';
import {
  BEFORE_SPACE,
  PLACES,
  PROBES,
  probesOf,
  SUPPORT_FOLDER,
  type Backend,
  type Folders,
  type Host,
  type SandboxSpec,
} from './spec.js';
import { packageEntries } from './toolchains.js';

// Every flag here exists in bubblewrap 0.6.1. Two are left out on purpose: --die-with-parent loses output
// and races with an early kill, and --new-session takes the sandbox out of the group that gets killed.
const ISOLATION = [
  ['--unshare-all', '--unshare-user'],
  ['--uid', `${USER.id}`, '--gid', `${USER.id}`, '--cap-drop', 'ALL', '--hostname', USER.host],
  ['--proc', '/proc', '--remount-ro', '/proc', '--dev', '/dev'],
].flat();

const SPACED: [string, string][] = [
  [PLACES.project, `${BEFORE_SPACE} project`],
  [PLACES.repo, `${BEFORE_SPACE} repo`],
];

const FLAGS = {
  'read-only': '--ro-bind',
  writable: '--bind',
  symlink: '--symlink',
  empty: '--tmpfs',
  folder: '--dir',
};

export function findBubblewrap(): string {
  // A package's `bin` must not be able to stand in for the sandbox.
  const folders = callerPath().filter((folder) => !folder.includes('/node_modules/'));
  const bwrap = findCommand('bwrap', folders);
  if (bwrap === undefined) throw notInstalled();
  return bwrap;
}

/** Builds each sandbox as a bubblewrap sandbox. */
export function bubblewrapBackend(bwrap: string, host: Host): Backend {
  const policy = makePolicy(host);
  const has = flagsOf(bwrap);
  const sealed = has('--disable-userns') ? ['--disable-userns'] : [];
  const sized = has('--size') ? ['--size', `${MOST_BYTES}`] : [];
  const processes = COUNTS_BY_SANDBOX ? MOST_PROCESSES : undefined;
  // In a session of its own, a hook's `kill 0` does not reach bubblewrap.
  const setsid = findCommand('setsid', host.toolchains.path);
  if (setsid === undefined) throw new UserError('setsid is not installed', { hint: 'Install util-linux.' });

  return (spec, folders, supportFiles) => {
    const shown = mountPoints(host, folders.project, spec);
    for (const path of folders.inMemory ? [] : shown)
      makeMountPoint(seenAt(host, join(host.repo, path)), join(folders.project, path));
    const moves = spec.spaced ? SPACED : [];
    const toActual = pathMap(moves);
    const moved = (mount: Mount): Mount => ({ ...mount, target: mapText(toActual, mount.target) });
    const mounts: Mount[] = [
      { kind: 'empty', target: SHARED_MEMORY },
      ...policy(folders, shown, spec).map(moved),
      ...(folders.inMemory ? (spec.folders ?? []) : []).map((target): Mount => ({ kind: 'folder', target })),
      ...(spec.hasProbes ? [{ kind: 'writable', source: probesOf(folders), target: PROBES } as const] : []),
      ...(spec.caches ?? []).flatMap((cache) =>
        cache.folders.map((source): Mount => ({ kind: 'read-only', source, target: source })),
      ),
      ...(spec.binds ?? []).map((bind): Mount => ({ kind: 'read-only', ...bind })),
      ...replacing(host, spec, folders, shown).map(moved),
      ...moves.map(([place, actual]) => symlink(actual, place)),
      ...(spec.packages ? packageEntries(host.repo) : []).map((name) =>
        symlink(join(PLACES.repo, name), `/${name}`),
      ),
      ...supportFiles.map((source): Mount => ({
        kind: 'read-only',
        source,
        target: join(SUPPORT_FOLDER, basename(source)),
      })),
    ];
    const layout = [
      ...mounts.flatMap((mount) => [...(mount.kind === 'empty' ? sized : []), ...mountArguments(mount)]),
      '--remount-ro',
      '/dev',
      '--remount-ro',
      '/',
      '--chdir',
      mapText(toActual, PLACES.project),
    ];
    return {
      // setsid would load the locale for nothing, so the launcher sets that.
      invocation(argv, { LC_ALL, ...env }) {
        checkMountPoints(folders.project, shown);
        const variables = Object.entries(env).flatMap(([name, value]) => [
          '--setenv',
          name,
          mapText(toActual, value),
        ]);
        return {
          argv: [
            bwrap,
            ...ISOLATION,
            ...(spec.nests ? [] : sealed),
            ...(spec.network ? ['--share-net'] : []),
            ...layout,
            ...variables,
            setsid,
            ...launcher(argv, { locale: LC_ALL, processes }),
          ],
          // bubblewrap's own environment can be read in /proc/1, and a case's LD_PRELOAD must not load into it.
          env: {},
          cwd: '/',
          confined: true,
        };
      },
      toActual,
      toPlaces: pathMap(moves.map(([place, actual]) => [actual, place])),
    };
  };
}

/** Gives a test of whether bubblewrap takes a newer flag. Installed setuid, it takes neither of those that are used here. */
export function flagsOf(bwrap: string): (flag: '--size' | '--disable-userns') => boolean {
  const program = readFileSync(bwrap);
  // Finding the flag in the program is quicker than asking it, but a wrapper script must be asked.
  const help =
    program.subarray(0, 2).toString() === '#!'
      ? spawnSync(bwrap, ['--help'], { env: {}, stdio: ['ignore', 'pipe', 'ignore'], timeout: 5000 }).stdout
      : program;
  const isSetuid = (statSync(bwrap).mode & 0o4000) !== 0;
  return (flag) => !isSetuid && help?.includes(flag);
}

function replacing(
  { repo }: Host,
  { replaced = [] }: SandboxSpec,
  folders: Folders,
  shown: string[],
): Mount[] {
  if (replaced.length > 0) mkdirSync(replacementsOf(folders));
  return replaced.flatMap((replacement, index) => {
    const source = writeReplacement(repo, replacement, join(replacementsOf(folders), `${index}`));
    const places = [
      PLACES.repo,
      ...(shown.some((path) => isWithin(replacement.path, path)) ? [PLACES.project] : []),
    ];
    return places.map((place): Mount => ({
      kind: 'read-only',
      source,
      target: join(place, replacement.path),
    }));
  });
}

function symlink(source: string, target: string): Mount {
  return { kind: 'symlink', source, target };
}

function mountArguments(mount: Mount): string[] {
  return [FLAGS[mount.kind], ...('source' in mount ? [mount.source] : []), mount.target];
}
