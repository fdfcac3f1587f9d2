import { UserError } from '../user-error.js';
import { notInstalled } from './diagnosis.js';
import { BASE_ENVIRONMENT, USER } from './identity.js';
import { launcher } from './launcher.js';
import { callerPath, findCommand } from './paths.js';
import { makePolicy, type Mount } from './policy.js';
import { checkMountPoints, mountPoints } from './shown.js';
import { findToolchains } from './toolchains.js';
import { PLACES, type Backend, type Host } from './world.js';

// Every flag here exists in bubblewrap 0.6.1. Two are left out on purpose: --die-with-parent loses output
// and races with an early kill, and --new-session takes the sandbox out of the group that gets killed.
const ISOLATION = [
  ['--unshare-all', '--unshare-user'],
  ['--uid', `${USER.id}`, '--gid', `${USER.id}`, '--cap-drop', 'ALL', '--hostname', USER.host],
  ['--proc', '/proc', '--remount-ro', '/proc', '--dev', '/dev'],
].flat();

const FLAGS = { 'read-only': '--ro-bind', writable: '--bind', symlink: '--symlink' };

export function findBubblewrap(): string {
  // A package's `bin` must not be able to stand in for the sandbox.
  const folders = callerPath().filter((folder) => !folder.includes('/node_modules/'));
  const bwrap = findCommand('bwrap', folders);
  if (bwrap === undefined) throw notInstalled();
  return bwrap;
}

/** Builds each world as a bubblewrap sandbox. */
export function bubblewrapBackend(bwrap: string, host: Host): Backend {
  const toolchains = findToolchains(host.repo);
  const policy = makePolicy(host, toolchains.folders);
  // In a session of its own, a hook's `kill 0` does not reach bubblewrap.
  const setsid = findCommand('setsid', toolchains.path);
  if (setsid === undefined) throw new UserError('setsid is not installed', { hint: 'Install util-linux.' });

  return (world, folders) => {
    const shown = mountPoints(host.repo, folders.project, world.shown ?? []);
    const mounts = policy(folders, shown, world.hidden ?? []).flatMap(mountArguments);
    return {
      invocation(argv, env) {
        checkMountPoints(folders.project, shown);
        const variables = Object.entries({ ...BASE_ENVIRONMENT, PATH: toolchains.path.join(':'), ...env });
        return {
          argv: [
            [bwrap, ...ISOLATION, ...mounts, '--remount-ro', '/', '--chdir', PLACES.project],
            variables.flatMap(([name, value]) => ['--setenv', name, value]),
            launcher([setsid, ...argv]),
          ].flat(),
          // bubblewrap's own environment can be read in /proc/1, and a case's LD_PRELOAD must not load into it.
          env: {},
          cwd: '/',
          confined: true,
        };
      },
      toActual: (text) => text,
      toPlaces: (text) => text,
    };
  };
}

function mountArguments(mount: Mount): string[] {
  return mount.kind === 'empty' ? ['--tmpfs', mount.target] : [FLAGS[mount.kind], mount.source, mount.target];
}
