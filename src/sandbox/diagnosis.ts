import { readFileSync } from 'node:fs';
import { UserError } from '../base/user-error.js';

/** Whether this machine can confine a hook. */
export type Diagnosis =
  | {
      version: 1;
      ok: true;
      /** bubblewrap's version. */
      bubblewrap: string;
      /** For each command that hooks commonly call, whether a confined hook can run it. */
      commands: Record<string, boolean>;
      /** Whether `init` can watch what a hook looks for. */
      strace: boolean;
      /** The commands that start slowly for a reason that can be removed, with the time that each takes to do nothing. */
      slow: { command: string; ms: number; cause: 'old-jq' | 'shim' }[];
      /** Each cap that the kernel cannot enforce here, and why. hookgold watches those itself. */
      unenforced: string[];
    }
  | { version: 1; ok: false; cause: string; fix: string };

const UNCONFINED =
  'To run hooks that you trust without confinement, pass --no-sandbox (in code, `sandbox: false`).';

/** Stands for a machine that cannot confine. */
export class CannotConfine extends UserError {}

export const BY_VARIABLE = 'For this command, HOOKGOLD_NO_SANDBOX=1 does the same.';

export function notInstalled(): UserError {
  const cause = 'cannot confine hooks: bubblewrap runs only on Linux';
  if (process.platform === 'win32')
    return new CannotConfine(cause, {
      hint: 'On Windows, hookgold needs WSL2. Run `wsl --install`, and work in there.',
    });
  if (process.platform !== 'linux') return new CannotConfine(cause, { hint: UNCONFINED });
  return new CannotConfine('cannot confine hooks: bubblewrap (bwrap) is not installed', {
    hint: `Install it: sudo apt-get install bubblewrap (the package has the same name in dnf, pacman, zypper and apk).\n${UNCONFINED}`,
  });
}

/** Turns what bubblewrap said when it could not start into a cause and a fix. */
export function cannotStart(
  said: string,
  setting: (name: string) => string | undefined = readSysctl,
): UserError {
  const [cause, fix] = explain(said, setting);
  return new CannotConfine(`cannot confine hooks: ${cause} (${said})`, { hint: `${fix}\n${UNCONFINED}` });
}

function explain(said: string, setting: (name: string) => string | undefined): [cause: string, fix: string] {
  if (/Unknown option/.test(said))
    return ['this bubblewrap is too old', 'Install bubblewrap 0.6.1 or later.'];
  if (/source path|Can't open source|bind mount/i.test(said)) {
    return [
      'a folder cannot be mounted',
      "Check that it exists. Root cannot mount what lies below another user's private folder: run as that user.",
    ];
  }
  if (setting('kernel.unprivileged_userns_clone') === '0') {
    return ['user namespaces are off', 'Turn them on: sudo sysctl -w kernel.unprivileged_userns_clone=1'];
  }
  if (setting('user.max_user_namespaces') === '0' || /ENOSPC|No space left/.test(said)) {
    return ['user namespaces are off', 'Turn them on: sudo sysctl -w user.max_user_namespaces=15000'];
  }
  if (
    setting('kernel.apparmor_restrict_unprivileged_userns') === '1' ||
    /RTM_NEWADDR|uid map: Permission denied/.test(said)
  ) {
    return [
      "AppArmor restricts user namespaces, as Ubuntu's does from 23.10",
      'Give bwrap an AppArmor profile that allows `userns`, or run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0',
    ];
  }
  if (/namespace|mount proc|pivot_root|make \/ slave/i.test(said)) {
    return [
      'user namespaces are off, or this container forbids them',
      'Run: sudo sysctl -w kernel.unprivileged_userns_clone=1. In Docker, pass --security-opt seccomp=unconfined ' +
        '--security-opt apparmor=unconfined --security-opt systempaths=unconfined.',
    ];
  }
  return ['bubblewrap did not start', 'See what it says by itself: bwrap --unshare-all --ro-bind / / true'];
}

function readSysctl(name: string): string | undefined {
  const file = `/proc/sys/${name.replaceAll('.', '/')}`;
  try {
    return readFileSync(file, 'utf8').trim();
  } catch {
    // This kernel lacks the setting, or only root may read it.
    return undefined;
  }
}
