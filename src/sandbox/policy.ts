import {
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { isWithin, outermost, realPath } from '../base/paths.js';
import { writeEtc } from './identity.js';
import { blankFor } from './secrets.js';
import { makeMountPoint } from './shown.js';
import { PLACES, type Folders, type Host } from './spec.js';
import { hoistedPackages, isSystem, SYSTEM_FOLDERS } from './toolchains.js';

export type Mount =
  | { kind: 'read-only' | 'writable' | 'symlink'; source: string; target: string }
  | { kind: 'empty' | 'folder'; target: string };

/** The mounts of one case, in order. `shown` are repository paths to show in the working directory. */
export type Policy = (folders: Folders, shown: string[], hidden: string[]) => Mount[];

/** Decides what of the host a hook sees: an allow-list, with the hidden paths covered wherever they would show. */
export function makePolicy(host: Host): Policy {
  const blankFolder = join(host.scratch, 'blank');
  mkdirSync(blankFolder);
  const blankOf = (path: string): string | undefined => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) return stats && blankFolder;
    const file = `${blankFolder}-file${blankFor(path).length}`;
    if (!existsSync(file)) writeFileSync(file, blankFor(path));
    return file;
  };
  const cover = (mounts: Mount[], hidden: string[]): Mount[] =>
    mounts.flatMap((mount) => {
      if (mount.kind !== 'read-only') return [];
      return outermost(hidden.filter((path) => isWithin(path, mount.source))).flatMap((path) => {
        const blank = blankOf(path);
        return blank ? readOnly(blank, join(mount.target, relative(mount.source, path))) : [];
      });
    });

  const etc = join(host.scratch, 'etc');
  const sharedEtc = writeEtc(etc);
  const system = SYSTEM_FOLDERS.filter((path) => existsSync(path)).map(mirror);
  const extra = [...host.toolchains.folders, ...host.mounts].filter((path) => !isSystem(path));
  const chosen = extra.map((path) => readOnly(realPath(path) ?? path, path));
  const hoisted = hoistedPackages(host.origin?.root ?? host.repo);
  if (hoisted) chosen.push(readOnly(hoisted, '/node_modules'));
  for (const { source, target } of chosen) {
    if (isWithin(target, '/etc')) makeMountPoint(source, join(etc, relative('/etc', target)));
  }
  const repo = readOnly(host.repo, PLACES.repo);
  const hidden = [...host.hidden, ...host.secrets, host.scratch];
  const home = realPath(homedir()) ?? '';
  // A HOME such as /usr/sbin belongs to a service account and holds nothing personal.
  const isHomeInSystem = /^\/usr\/(?!s?bin$)./.test(home);
  const before = [
    ...system,
    ...cover(system, hidden),
    ...(isHomeInSystem ? [{ kind: 'empty', target: home } as const] : []),
    readOnly(etc, '/etc'),
    ...sharedEtc.map((path) => readOnly(path, path)),
  ];
  // Toolchains come after HOME and /tmp, which their paths may lie under.
  const after = [...chosen, repo, ...lend(host, [repo])];

  return (folders, shown, hiddenHere) => {
    const inProject = shown.map((path) =>
      readOnly(realpathSync(join(host.repo, path)), join(PLACES.project, path)),
    );
    inProject.push(...lend(host, inProject));
    const uncovered = hiddenHere.filter((path) => !hidden.some((other) => isWithin(path, other)));
    return [
      ...before,
      ...(['project', 'home', 'tmp'] as const).map((name): Mount =>
        folders.inMemory
          ? { kind: 'empty', target: PLACES[name] }
          : { kind: 'writable', source: folders[name], target: PLACES[name] },
      ),
      ...after,
      ...cover(after, hidden),
      ...inProject,
      ...cover(inProject, hidden),
      ...cover([...system, ...chosen, repo, ...inProject], uncovered),
    ];
  };
}

type Bind = Mount & { source: string };

function readOnly(source: string, target: string): Bind {
  return { kind: 'read-only', source, target };
}

function lend({ repo, origin }: Host, mounts: Bind[]): Bind[] {
  return mounts.flatMap(({ source, target }) =>
    (origin?.borrowed ?? [])
      .filter((path) => isWithin(join(repo, path), source))
      .map((path) =>
        readOnly(join(origin?.root ?? '', path), join(target, relative(source, join(repo, path)))),
      ),
  );
}

function mirror(path: string): Mount {
  return lstatSync(path).isSymbolicLink()
    ? { kind: 'symlink', source: readlinkSync(path), target: path }
    : readOnly(path, path);
}
