// The copy holds a file as it is on this disk, or as the patch has it, and the next clone may not.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { filesOf } from '../../project/hook-files.js';
import { allHooks } from '../../project/project.js';
import type { Snapshots } from '../../project/snapshots.js';
import type { Patch } from './patch.js';
import type { Proposal } from './proposal.js';

/** Describes each file of a hook that git would convert on the way to a clone, or leave out. */
export function lostInClone(
  snapshots: Snapshots,
  { base, candidate, changed }: Proposal,
  patch: Patch | undefined,
): string[] {
  const own = [...new Set(allHooks(candidate).flatMap((hook) => filesOf(candidate.root, hook).all))];
  const added = own.filter((file) => patch?.modified.includes(file) && !existsSync(join(base.root, file)));
  const ignored = added.length > 0 ? snapshots.ignoredIn(candidate.root, added) : [];
  const registering = allHooks(candidate).flatMap(({ registrations }) =>
    registrations.map(({ source }) => source.file),
  );
  const [before = [], after = []] = changed.some((path) => basename(path) === '.gitattributes')
    ? [base, candidate].map(({ root }) => snapshots.conversions(root, [...new Set([...own, ...registering])]))
    : [];
  return [
    ...ignored.map((file) => `git ignores ${file}, so a clone will lack it`),
    ...after.flatMap((each) => (before.includes(each) ? [] : `.gitattributes sets ${each}`)),
  ];
}
