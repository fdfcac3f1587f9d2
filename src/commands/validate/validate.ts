import { FLAG, TEXT } from '../../base/shape.js';
import { asUserError, UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import { filesOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import type { Project } from '../../project/project.js';
import { requireOptions, SESSION_OPTIONS } from '../../runner/option-shapes.js';
import { tally, type CaseResult } from '../../runner/result.js';
import { runSuite } from '../../runner/run-suite.js';
import type { OnProgress } from '../../runner/session.js';
import { changedPaths, readTree, refuseEscapingLinks } from './changes.js';
import { corpusChange, restoreCorpus, restoreMounts } from './corpus-change.js';
import { newFaults } from './new-faults.js';
import { applyPatch } from './patch.js';
import { allHooks, commandsOf, redirected, unregistered } from './registration-change.js';
import type { Reason, ValidateOptions, Validation } from './result.js';
import { withSnapshots, type Snapshots } from './snapshot.js';

const LISTED = 5;

/** G2's gate: judges a proposed change on copies, by the base's cases. It resolves whether or not it accepts. */
export async function validate(options: ValidateOptions): Promise<Validation> {
  requireOptions('validate', options, {
    ...SESSION_OPTIONS,
    patch: TEXT,
    base: TEXT,
    allowCorpusChange: FLAG,
  });
  return validateChange(options);
}

export async function validateChange(given: ValidateOptions, onProgress?: OnProgress): Promise<Validation> {
  if ((given.patch === undefined) === (given.base === undefined))
    throw new UserError('validate needs either --patch FILE or --base REF');
  // Nobody has read this code, so only an explicit choice runs it unconfined.
  const options = { ...given, sandbox: given.sandbox ?? true };
  try {
    return await withSnapshots(
      findRoot(options.root),
      { confined: options.sandbox, base: options.base },
      (snapshots) => judge(snapshots, options, onProgress),
    );
  } catch (error) {
    options.signal?.throwIfAborted();
    throw asUserError(error);
  }
}

async function judge(
  snapshots: Snapshots,
  options: ValidateOptions,
  onProgress?: OnProgress,
): Promise<Validation> {
  const { patch, base: ref, allowCorpusChange, jobs, sandbox, signal } = options;
  const session = { jobs, sandbox, signal };
  const ignoredCases = ref === undefined;
  const baseCopy = ref === undefined ? snapshots.workingTree({ ignoredCases }) : snapshots.commit(ref);
  const copy = snapshots.workingTree({ ignoredCases });
  if (patch !== undefined) applyPatch(patch, copy, snapshots);

  const [baseTree, tree] = [readTree(baseCopy), readTree(copy)];
  const changed = changedPaths(baseTree, tree);
  refuseEscapingLinks(copy, tree, changed);
  const corpus = corpusChange(baseCopy, copy, baseTree, changed);
  if (allowCorpusChange) restoreMounts(baseCopy, copy);
  else if (corpus.edits.length > 0) restoreCorpus(baseCopy, copy, snapshots.newFolder(), corpus);

  const [base, candidate] = [snapshots.load(baseCopy), snapshots.load(copy)];
  const run = async (project: Project): Promise<Map<string, CaseResult>> => {
    // With no cases on either side there is nothing to judge by, and the run says so.
    if (project.hooks.length === 0 && base.hooks.length + candidate.hooks.length > 0) return new Map();
    const { hooks } = (await runSuite(project, session, onProgress)).result;
    return new Map(
      hooks.flatMap(({ hook, cases }) => cases.map((result) => [`${hook}/${result.name}`, result])),
    );
  };
  const [before, after] = [await run(base), await run(candidate)];
  const faults = await newFaults(candidate, () => base, session, onProgress);

  const failing = [...after]
    .filter(([, { pass }]) => !pass)
    .map(([id, { failures }]) => `${id} (${failures?.[0]?.check}: ${failures?.[0]?.message})`);
  const reasons = [
    reason('failing-cases', 'Not every case passes', after.size === 0 ? ['there are none left'] : failing),
    reason(
      'corpus-changed',
      'A change may only add whole cases, and this one changes',
      allowCorpusChange ? [] : corpus.edits,
    ),
    reason('uncovered-change', 'It changes hooks that have no case', uncovered(base, candidate, changed)),
    reason('wiring-broken', 'In the real agent', [
      ...new Set(unregistered(base, candidate)),
      ...faults.map(
        ({ id, hook, message }) => `${hook} has the new fault ${id}: ${message.replace(/\.$/, '')}`,
      ),
      ...(await redirected(base, candidate, changed, session)),
    ]),
  ].flat();
  const turned = (pass: boolean): string[] =>
    [...after.keys()].filter((id) => after.get(id)?.pass === pass && before.get(id)?.pass === !pass);
  return {
    version: 1,
    accepted: reasons.length === 0,
    reasons,
    ...tally([...after.values()]),
    newly_failing: turned(false),
    fixed: turned(true),
    added: corpus.added.map(({ id }) => id),
  };
}

function reason(id: Reason['id'], lead: string, items: string[]): Reason[] {
  const more = items.length > LISTED ? `; and ${items.length - LISTED} more` : '';
  return items.length === 0 ? [] : [{ id, message: `${lead}: ${items.slice(0, LISTED).join('; ')}${more}.` }];
}

function uncovered(base: Project, candidate: Project, changed: string[]): string[] {
  const isChanged = ({ root }: Project, hook: Hook): boolean =>
    filesOf(root, hook).all.some((file) => changed.includes(file));
  const removed = base.untested.filter(({ name }) => !allHooks(candidate).some((hook) => hook.name === name));
  const touched = candidate.untested.filter((hook) => {
    const old = allHooks(base).find(({ name }) => name === hook.name);
    return (
      !old ||
      commandsOf(old) !== commandsOf(hook) ||
      // A library that was deleted is a file of the old hook alone.
      isChanged(candidate, hook) ||
      isChanged(base, old)
    );
  });
  return [
    ...touched,
    ...removed.filter((hook) => filesOf(base.root, hook).started.some((file) => changed.includes(file))),
  ].map(({ name }) => name);
}
