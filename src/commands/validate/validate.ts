import { isWithin } from '../../base/paths.js';
import { FLAG, TEXT } from '../../base/shape.js';
import { asUserError, UserError } from '../../base/user-error.js';
import { newFaults } from '../../cases/check/new-faults.js';
import { tally, type CaseResult } from '../../cases/result.js';
import { runSuiteIn } from '../../cases/run-suite.js';
import { findRoot, EVALS } from '../../corpus/layout.js';
import { neverActs } from '../../findings/rules/never-acts.js';
import { requireOptions, SESSION_OPTIONS } from '../../play/option-shapes.js';
import { type Session, withSides, type OnProgress } from '../../play/session.js';
import { affectedHooks } from '../../project/affected.js';
import { filesOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed, type Project, allHooks } from '../../project/project.js';
import { withSnapshots, type Snapshots } from '../../project/snapshots.js';
import { lostHooks, otherRewiring, wiringOf } from '../../project/wiring.js';
import { withheldFrom } from '../../project/withheld.js';
import { lostInClone } from './clone.js';
import { compareHooks } from './compare-hooks.js';
import {
  asChange,
  describeDifference,
  isNewPower,
  isOfDecision,
  isWeakening,
  smallestOf,
} from './differences.js';
import { lostVerdicts } from './lost-verdicts.js';
import { readPatch, type Patch } from './patch.js';
import { comparePermissions } from './permissions.js';
import { proposalOf } from './proposal.js';
import type { Reason, ValidateOptions, Validation } from './result.js';
import { revisionOf } from './revision.js';
import { changesBehind } from './stand-ins.js';
import { changedHooks, unrunLines } from './uncovered.js';

const LISTED = 5;

/** G2's gate: judges a proposed change on copies, by the base's cases. It resolves whether or not it accepts. */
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
  const { allowCorpusChange, coverChanges, jobs, sandbox, signal } = options;
  const { base, candidate, changed, corpus } = await proposalOf(snapshots, patch, options);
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
  const unlessReviewed = (items: string[]): string[] => (allowCorpusChange ? [] : items);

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
      ({ name, cases }) =>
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
    const revisions = [...suspects].map((name) => revisionOf({ base, candidate }, name, changed));
    const hooks = await compareHooks(sides, revisions, () => snapshots.newFolder());
    const rules = await comparePermissions(sides, changed);
    const differences = smallestOf([...hooks.flatMap((each) => each.differences), ...rules.differences]);

    // What is known to be broken needs no second reason.
    const sound = passing.filter(({ name }) => !lost.some(({ hook }) => hook === name));
    const isSound = (name: string | null): boolean =>
      sound.some((hook) => hook.name === name) ||
      candidate.untested.some((hook) => hook.name === name && !lost.some((each) => each.hook === name));
    const weakened = differences.filter((each) => isWeakening(each) && isSound(each.hook));
    const powers = differences.filter((each) => isNewPower(each) && each.hook !== null);
    const isShown = (name: string): boolean =>
      !isSound(name) || [...weakened, ...powers].some(({ hook }) => hook === name);
    const idle = sound.filter(({ name }) =>
      findings.some(({ id, hook }) => id === neverActs.id && hook === name),
    );
    const failing = [...after]
      .filter(([, { pass }]) => !pass)
      .map(([id, { failures }]) => `${id} (${failures?.[0]?.check}: ${failures?.[0]?.message})`);
    const reasons = [
      reason(
        'failing-cases',
        'Not every case passes',
        after.size === 0
          ? ['there are none left']
          : [...(failing.length > 0 ? withheldFrom(snapshots, allHooks(candidate)) : []), ...failing],
      ),
      reason(
        'corpus-changed',
        'The corpus must stay as strong, and this change takes away or alters',
        unlessReviewed(corpus.edits),
      ),
      reason('uncovered-change', 'No case speaks for it', [
        ...changedHooks(base, candidate, changed, 'owns').flatMap((name) => {
          if (!candidate.hooks.some((hook) => hook.name === name))
            return `it changes ${name}, which has no case`;
          return unlessReviewed(
            idle.some((hook) => hook.name === name)
              ? [`it changes ${name}, which acts in none of its cases`]
              : [],
          );
        }),
        ...unlessReviewed([
          ...new Set(hooks.flatMap(({ name, unshown }) => (isShown(name) ? [] : unshown))),
          ...(await changesBehind(sides)),
        ]),
        ...(coverChanges
          ? await unrunLines(
              sides,
              sound.filter(({ name }) => suspects.has(name)),
              changed,
            )
          : []),
      ]),
      reason('wiring-broken', 'In the real agent', [
        ...new Set([...unwired.map(({ message }) => message), ...otherRewiring(base, candidate)]),
        ...lostInClone(snapshots, { base, candidate, changed }, patch),
        ...faults.map(
          ({ id, hook, message }) => `${hook} has the new fault ${id}: ${message.replace(/\.$/, '')}`,
        ),
        ...inTree.map(({ message }) => message),
      ]),
      reason('weakened', 'Beyond the cases', unlessReviewed(weakened.map(describeDifference))),
      reason(
        'new-power',
        'The agent may do more, which a person must allow',
        unlessReviewed([
          ...powers.map(describeDifference),
          ...hooks.flatMap(({ writes }) => writes),
          ...rules.loosened,
        ]),
      ),
    ].flat();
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

function reason(id: Reason['id'], lead: string, items: string[]): Reason[] {
  const more = items.length > LISTED ? `; and ${items.length - LISTED} more` : '';
  return items.length === 0 ? [] : [{ id, message: `${lead}: ${items.slice(0, LISTED).join('; ')}${more}.` }];
}
