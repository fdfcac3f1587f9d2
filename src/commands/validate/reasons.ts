// Turns what the gate found into its reasons to reject.
import type { CaseResult } from '../../cases/result.js';
import type { Finding } from '../../findings/finding.js';
import { neverActs } from '../../findings/rules/never-acts.js';
import { otherRewiring } from '../../project/wiring.js';
import type { HookComparison } from './compare-hooks.js';
import type { Difference } from './comparer.js';
import { describeDifference, isNewPower, isWeakening } from './differences.js';
import type { Proposal } from './proposal.js';
import type { Reason } from './result.js';
import { changedHooks } from './uncovered.js';

/** What the gate found. Each text describes one thing. */
export interface Evidence {
  /** The candidate's cases, by their ids. */
  results: Map<string, CaseResult>;
  /** Files that a failing case may lack, because git ignores them. */
  withheld: string[];
  /** What `check` finds in the candidate, and those of its faults that the base lacks. */
  findings: Finding[];
  faults: Finding[];
  /** What the agent would no longer run as it did. */
  lost: { hook?: string; message: string }[];
  hooks: HookComparison[];
  differences: Difference[];
  /** Looser permission rules and settings. */
  loosened: string[];
  /** Changes to what a guard starts. */
  behind: string[];
  /** Changed lines that no case runs, where that was asked for. */
  unrun: string[];
}

const LISTED = 5;

/** `isReviewed` lifts what a person may allow. */
export function reasonsFor(
  { base, candidate, changed, corpus }: Proposal,
  evidence: Evidence,
  isReviewed: boolean,
): Reason[] {
  const { results, findings, faults, lost, hooks, differences } = evidence;
  const unlessReviewed = (items: string[]): string[] => (isReviewed ? [] : items);
  const failing = [...results].filter(([, { pass }]) => !pass);
  // What is known to be broken needs no second reason.
  const isBroken = (name: string | null): boolean =>
    lost.some(({ hook }) => hook === name) || failing.some(([id]) => id.startsWith(`${name}/`));
  const weakened = differences.filter((each) => isWeakening(each) && !isBroken(each.hook));
  const powers = differences.filter((each) => isNewPower(each) && each.hook !== null);
  const unshown = hooks.flatMap((each) =>
    isBroken(each.name) || [...weakened, ...powers].some(({ hook }) => hook === each.name)
      ? []
      : each.unshown,
  );
  const unspoken = changedHooks(base, candidate, changed, 'owns').flatMap((name) => {
    if (!candidate.hooks.some((hook) => hook.name === name)) return `it changes ${name}, which has no case`;
    const isIdle = !isBroken(name) && findings.some(({ id, hook }) => id === neverActs.id && hook === name);
    return unlessReviewed(isIdle ? [`it changes ${name}, which acts in none of its cases`] : []);
  });
  const failures = failing.map(
    ([id, result]) => `${id} (${result.failures?.[0]?.check}: ${result.failures?.[0]?.message})`,
  );
  return [
    reason(
      'failing-cases',
      'Not every case passes',
      results.size === 0
        ? ['there are none left']
        : [...(failing.length > 0 ? evidence.withheld : []), ...failures],
    ),
    reason(
      'corpus-changed',
      'The corpus must stay as strong, and this change takes away or alters',
      unlessReviewed(corpus.edits),
    ),
    reason('uncovered-change', 'No case speaks for it', [
      ...unspoken,
      ...unlessReviewed([...unshown, ...evidence.behind]),
      ...evidence.unrun,
    ]),
    reason('wiring-broken', 'In the real agent', [
      ...lost.map(({ message }) => message),
      ...otherRewiring(base, candidate),
      ...faults.map(
        ({ id, hook, message }) => `${hook} has the new fault ${id}: ${message.replace(/\.$/, '')}`,
      ),
    ]),
    reason('weakened', 'Beyond the cases', unlessReviewed(weakened.map(describeDifference))),
    reason(
      'new-power',
      'The agent may do more, which a person must allow',
      unlessReviewed([
        ...powers.map(describeDifference),
        ...hooks.flatMap(({ writes }) => writes),
        ...evidence.loosened,
      ]),
    ),
  ].flat();
}

function reason(id: Reason['id'], lead: string, all: string[]): Reason[] {
  const items = [...new Set(all)];
  const more = items.length > LISTED ? `; and ${items.length - LISTED} more` : '';
  return items.length === 0 ? [] : [{ id, message: `${lead}: ${items.slice(0, LISTED).join('; ')}${more}.` }];
}
