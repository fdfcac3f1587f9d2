import { isWithin } from '../base/paths.js';
import { filesOf } from './hook-files.js';
import type { Hook } from './hook.js';
import type { Snapshots } from './snapshots.js';

/** Says why a hook that works in the working tree may fail in a copy. */
export function withheldFrom({ root, withheld }: Snapshots, hooks: Hook[]): string[] {
  return hooks.flatMap((hook) =>
    filesOf(root, hook)
      .all.filter((file) => withheld.some((path) => isWithin(file, path)))
      .map((file) => `git ignores ${file}, which ${hook.name} uses, so a clone will lack it`),
  );
}
