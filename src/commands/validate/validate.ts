import { isWithin } from '../../base/paths.js';
import { FLAG, TEXT } from '../../base/shape.js';
import { asUserError, UserError } from '../../base/user-error.js';
import { newFaults } from '../../cases/check/new-faults.js';
import { tally, type CaseResult } from '../../cases/result.js';
import { runSuiteIn } from '../../cases/run-suite.js';
import { findRoot, EVALS } from '../../corpus/layout.js';
import { requireOptions, SESSION_OPTIONS } from '../../play/option-shapes.js';
import { type Session, withSides, type OnProgress } from '../../play/session.js';
import { affectedHooks } from '../../project/affected.js';
import { filesOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed, type Project, allHooks } from '../../project/project.js';
import { withSnapshots, type Snapshots } from '../../project/snapshots.js';
import { lostHooks, wiringOf } from '../../project/wiring.js';
import { withheldFrom } from '../../project/withheld.js';
import { lostInClone } from './clone.js';
import { compareHooks } from './compare-hooks.js';
import { asChange, isOfDecision, smallestOf } from './differences.js';
import { lostVerdicts } from './lost-verdicts.js';
import { readPatch, type Patch } from './patch.js';
import { comparePermissions } from './permissions.js';
import { proposalOf } from './proposal.js';
import { reasonsFor } from './reasons.js';
import type { ValidateOptions, Validation } from './result.js';
import { revisionOf } from './revision.js';
import { changesBehind } from './stand-ins.js';
import { changedHooks, unrunLines } from './uncovered.js';

/** G2's gate: plays both sides of a proposed change on copies. It resolves whether or not it accepts. */
export async function validate(options: ValidateOptions): Promise<Validation> {
  requireOptions('validate', options, {
    ...SESSION_OPTIONS,
    patch: TEXT,
    base: TEXT,
    allowCorpusChange: FLAG,
    coverChanges: FLAG,
  });
  return validateChange(options);
}

export async function validateChange(given: ValidateOptions, onProgress?: OnProgress): Promise<Validation> {
  if ((given.patch === undefined) === (given.base === undefined))
    throw new UserError('validate needs either --patch FILE or --base REF');
  // Nobody has read this code, so only an explicit choice runs it unconfined.
  const options = { ...given, sandbox: given.sandbox ?? true };
  try {
    const root = findRoot(options.root);
    const patch = options.patch === undefined ? undefined : readPatch(options.patch, root);
    const purpose = {
      confined: options.sandbox,
      base: options.base,
      asClone: true,
      patched: patch,
      signal: options.signal,
    };
    return await withSnapshots(root, purpose, async (snapshots) => {
      const validation = await judge(snapshots, patch, options, onProgress);
      const moved = validation.accepted ? snapshots.changedMeanwhile({ onlyLent: false }) : undefined;
      if (moved === undefined) return validation;
      throw new UserError(`${moved} changed while the change was judged`, {
        hint: 'Run validate again, and leave the working tree alone until it ends.',
      });
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    throw asUserError(error);
  }
}

async function judge(
  snapshots: Snapshots,
  patch: Patch | undefined,
  options: ValidateOptions,
  onProgress?: OnProgress,
): Promise<Validation> {
  const { allowCorpusChange = false, coverChanges, jobs, sandbox, signal } = options;
  const proposal = await proposalOf(snapshots, patch, options);
  const { base, candidate, changed, corpus } = proposal;
  const session = { jobs, sandbox, signal };
  const touchable = new Set(
    [base, candidate].flatMap((side) => affectedHooks(side, changed).map(({ name }) => name)),
  );
  const isTouchable = ({ name }: Hook): boolean => touchable.has(name);
  const run = async (side: Session, hooks: Hook[]): Promise<Map<string, CaseResult>> => {
    // With no cases on either side there is nothing to judge by, and the run says so.
    if (hooks.length === 0 && base.hooks.length + candidate.hooks.length > 0) return new Map();
    const { result } = await runSuiteIn(side, { ...side.project, hooks }, session);
    return new Map(
      result.hooks.flatMap(({ hook, cases }) => cases.map((each) => [`${hook}/${each.name}`, each])),
    );
  };
  const unwired = lostHooks(base, candidate);

  return withSides({ base, candidate }, session, onProgress, async (sides) => {
    // A hook that the change cannot affect only has its cases run, once, since the result counts them all.
    const before = await run(sides.base, base.hooks.filter(isTouchable));
    const after = await run(sides.candidate, candidate.hooks);
    const turned = (pass: boolean): string[] =>
      [...after.keys()].filter((id) => after.get(id)?.pass === pass && before.get(id)?.pass === !pass);
    const { faults, findings } = await newFaults(
      sides.candidate,
      allHooks(candidate).filter(isTouchable),
      (use) => use(sides.base),
    );
    const passing = candidate.hooks.filter(
      ({ name, cases, isAll }) =>
        !isAll &&
        !unwired.some(({ hook }) => hook === name) &&
        cases.every((entry) => after.get(`${name}/${entry.name}`)?.pass),
    );
    const inTree = changed.every((path) => isWithin(path, EVALS))
      ? []
      : await lostVerdicts(sides, isOnlyCode(candidate, changed) ? passing.filter(isTouchable) : passing);
    const lost = [...unwired, ...inTree];
    const suspects = new Set([
      ...changedHooks(base, candidate, changed, 'mayRead'),
      ...lost.flatMap(({ hook }) => hook ?? []),
      ...turned(false).map((id) => id.split('/')[0] ?? ''),
      ...allHooks(base).flatMap((old) =>
        wiringOf(old) === wiringOf(hookNamed(candidate, old.name) ?? old) ? [] : old.name,
      ),
    ]);
    const revisions = [...suspects]
      .filter((name) => hookNamed(base, name) ?? hookNamed(candidate, name))
      .map((name) => revisionOf({ base, candidate }, name, changed));
    const hooks = await compareHooks(sides, revisions, () => snapshots.newFolder());
    const rules = await comparePermissions(sides, changed);
    const differences = smallestOf([...hooks.flatMap((each) => each.differences), ...rules.differences]);

    const measured = passing.filter(({ name }) => suspects.has(name));
    const evidence = {
      results: after,
      withheld: withheldFrom(snapshots, allHooks(candidate)),
      findings,
      faults,
      lost: [...lost, ...lostInClone(snapshots, proposal, patch).map((message) => ({ message }))],
      hooks,
      differences,
      loosened: rules.loosened,
      behind: await changesBehind(sides),
      unrun: coverChanges ? await unrunLines(sides, measured, changed) : [],
    };
    const reasons = reasonsFor(proposal, evidence, allowCorpusChange);
    return {
      version: 1,
      accepted: reasons.length === 0,
      reasons,
      changes: differences.filter(isOfDecision).map(asChange),
      ...tally([...after.values()]),
      newly_failing: turned(false),
      fixed: turned(true),
      added: corpus.added.map(({ id }) => id),
    };
  });
}

// A hook may find any other file by a name that it reads from somewhere, and only a play in the whole tree shows that.
function isOnlyCode(project: Project, changed: string[]): boolean {
  const code = allHooks(project).flatMap((hook) => filesOf(project.root, hook).loaded);
  return changed.every((path) => code.includes(path) || isWithin(path, EVALS));
}
