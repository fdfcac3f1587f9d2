// Makes a copy of each side of a change, and works out how they differ.
import { cached } from '../../base/lists.js';
import { unlessUserError } from '../../base/user-error.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, type Project } from '../../project/project.js';
import type { Snapshots } from '../../project/snapshots.js';
import { useOf } from '../../project/users.js';
import { corpusChange, restoreCorpus, type CorpusChange } from './corpus-change.js';
import { applyPatch, type Patch } from './patch.js';
import type { ValidateOptions } from './result.js';
import { changedPaths, readTree, refuseEscapingLinks } from './tree.js';

export interface Proposal {
  /** A hook that the change renames has its new name here too, and one whose plugin it switches on is absent. */
  base: Project;
  /** Where the change leaves the corpus weaker and nobody has reviewed that, it has the base's cases. */
  candidate: Project;
  changed: string[];
  corpus: CorpusChange;
}

export async function proposalOf(
  snapshots: Snapshots,
  patch: Patch | undefined,
  { base: ref, allowCorpusChange, signal }: ValidateOptions,
): Promise<Proposal> {
  const ignoredCases = ref === undefined;
  const baseCopy = await (ref === undefined
    ? snapshots.workingTree({ ignoredCases })
    : snapshots.commit(ref));
  const copy = await snapshots.workingTree({ ignoredCases });
  if (patch !== undefined) applyPatch(patch, copy, snapshots);
  let old: Project | undefined;
  await snapshots.addNewlyIgnored(copy, (path) =>
    allHooks((old ??= snapshots.load(baseCopy))).some((hook) => useOf(baseCopy, hook).mayRead(path)),
  );

  const [baseTree, tree] = [await readTree(baseCopy, signal), await readTree(copy, signal)];
  const changed = changedPaths(baseTree, tree).filter((path) => !snapshots.lends(path));
  refuseEscapingLinks(copy, tree, changed);
  const projects = new Map<string, Project>();
  const loaded = (root: string): Project => cached(projects, root, () => snapshots.load(root, changed));
  // A table's inputs follow the registrations, so both sides are read by the base's where it has the hook.
  const hookIn = (root: string, name: string): Hook | undefined =>
    [baseCopy, root].flatMap(
      (each) => unlessUserError(() => loaded(each).hooks.find((hook) => hook.name === name)) ?? [],
    )[0];
  const corpus = corpusChange(baseCopy, copy, baseTree, changed, hookIn);
  const isRestored = !allowCorpusChange && corpus.edits.length > 0;
  if (isRestored) restoreCorpus(baseCopy, copy, snapshots.newFolder(), corpus);
  const base = loaded(baseCopy);
  const candidate = isRestored ? snapshots.load(copy, changed) : loaded(copy);
  const wasOn = ({ registrations }: Hook): boolean =>
    !registrations.some(({ source }) => source.plugin && isSwitchedOn(source.plugin.root, base, candidate));
  const hooks = base.hooks.filter(wasOn).map((hook) => {
    const name = isRestored ? undefined : corpus.renamed.get(hook.name);
    return name === undefined ? hook : { ...hook, name };
  });
  return { base: { ...base, hooks, untested: base.untested.filter(wasOn) }, candidate, changed, corpus };
}

function isSwitchedOn(root: string, base: Project, candidate: Project): boolean {
  const isOn = ({ registry }: Project): boolean =>
    registry.switches.some(({ plugin, widens, value }) => plugin === root && widens && value === true);
  return isOn(candidate) && !isOn(base);
}
