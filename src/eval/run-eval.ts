import { resolve } from 'node:path';
import { firstOfEach } from '../base/lists.js';
import { inPool } from '../base/pool.js';
import { UserError } from '../base/user-error.js';
import { readConfig } from '../corpus/config.js';
import { findRoot } from '../corpus/layout.js';
import { usesMock } from '../harness/client.js';
import type { Driven } from '../harness/driver.js';
import { toTrace } from '../harness/harness.js';
import { requireOptions, ROOT_OPTIONS } from '../play/option-shapes.js';
import type { OnProgress } from '../play/session.js';
import { withJanitor } from '../sandbox/janitor.js';
import { readTrial } from './agent.js';
import { toArmRun, type ArmRun, noteTrial, remarksOn } from './arm-run.js';
import { attemptTrial, cliVersion, mockTrial, scriptOf } from './attempt.js';
import { loadTrial, storeTrial } from './cache.js';
import { compare } from './compare.js';
import { modelChoice, requireCredentials } from './credentials.js';
import { digest } from './fingerprint.js';
import type { EvalOptions, EvalReport, EvalSpec } from './formats.js';
import { requireInterceptable } from './intercept.js';
import { NAMESPACE } from './loose-skills.js';
import { score } from './score.js';
import { withSlot } from './slots.js';
import { readEvalSpec } from './spec.js';
import { sum } from './statistics.js';
import { requireEffort, runTrial } from './trial.js';

/** What is about to be run, before anything is spent. */
export interface Plan {
  name: string;
  toRun: number;
  /** How many of those call a real model. */
  real: number;
  cached: number;
  scripted: boolean;
  warnings: string[];
}

export interface Watched extends EvalOptions {
  onPlan?: (plan: Plan) => void;
  onProgress?: OnProgress;
}

const DEFAULTS = { trials: 10, concurrency: 2 };
const BACK_OFF_MS = { real: 2000, scripted: 10 };

/** Does a change to the set-up move the model's behaviour? It runs each arm's trials, and compares the arms with the first. */
export async function runEval(spec: EvalSpec, options: EvalOptions = {}): Promise<EvalReport> {
  requireOptions('runEval', options, ROOT_OPTIONS);
  return runChecked(readEvalSpec(spec, resolve(options.root ?? '')), options);
}

export function runChecked(spec: EvalSpec, options: Watched): Promise<EvalReport> {
  return withJanitor(({ scratch }) => runIn(scratch, spec, options));
}

async function runIn(
  scratch: string,
  spec: EvalSpec,
  { signal, onPlan, onProgress, ...options }: Watched,
): Promise<EvalReport> {
  const { name, trials = DEFAULTS.trials, concurrency = DEFAULTS.concurrency, maxCostUsd = Infinity } = spec;
  const root = findRoot(options.root);
  const { mounts } = readConfig(root);
  const isMock = usesMock();
  const armRuns = Object.entries(spec.arms).map(([armName, arm]) =>
    toArmRun(spec, armName, arm, scratch, isMock),
  );
  const scripted = armRuns.some(({ tally }) => tally.scripted);
  const version = isMock ? 'mock harness' : await cliVersion(spec.sandbox !== false, signal);
  const warnings: string[] = [];

  // Arms take turns, so that a drift in the service hits them all. The arm's name is in the key, or twins would share their trials.
  const work = Array.from({ length: trials }, (_, trial) => armRuns.map((armRun) => ({ armRun, trial })))
    .flat()
    .map(({ armRun, trial }) => {
      const script = scriptOf(armRun.tally.name, armRun.arm, trial, 0);
      return {
        armRun,
        trial,
        key: digest([
          name,
          armRun.tally.name,
          armRun.inputs,
          mounts,
          version,
          trial,
          script ?? modelChoice(),
        ]),
      };
    });
  const count = async (armRun: ArmRun, trial: number, driven: Driven): Promise<void> => {
    const trace = toTrace(driven, false, scriptOf(armRun.tally.name, armRun.arm, trial, 0));
    armRun.measures[trial] = await score(spec, trace);
    noteTrial(armRun, driven, trace);
  };
  const toRun: typeof work = [];
  for (const item of work) {
    const hit = loadTrial(root, item.key);
    if (hit instanceof UserError) warnings.push(`${hit.message}, so its trial was run again`);
    if (!hit || hit instanceof UserError) toRun.push(item);
    else {
      await count(item.armRun, item.trial, hit);
      item.armRun.tally.cached++;
    }
  }
  const real = toRun.filter(({ armRun }) => !armRun.tally.scripted).length;
  if (real > 0) requireCredentials();
  // Which tools an arm has, and whether the CLI takes an integer effort, show only in a run. A scripted one is free.
  for (const { arm, tally } of new Set(isMock ? [] : toRun.map(({ armRun }) => armRun))) {
    const { interceptTools = [], effort = spec.effort } = arm;
    if (typeof effort !== 'number' && interceptTools.length === 0) continue;
    // Its MCP servers may need the network that its trials have.
    const network = tally.scripted ? {} : { credentials: {} };
    const probe = await attemptTrial(spec, arm, {
      script: Array.from({ length: 20 }, () => ({ text: 'done' })),
      signal,
      mounts,
      ...network,
    });
    requireEffort(readTrial(probe));
    warnings.push(...requireInterceptable(tally.name, interceptTools, probe));
  }
  onPlan?.({ name, toRun: toRun.length, real, cached: work.length - toRun.length, scripted, warnings });

  const spent = (): number => sum(armRuns.map(({ tally }) => tally.costUsd));
  // Play money counts only where there is no other.
  const isPaid = armRuns.some(({ tally }) => !tally.scripted);
  let unpriced = 0;
  let done = 0;
  const runOne = async ({ armRun, trial, key }: (typeof work)[number]): Promise<void> => {
    const { arm, tally } = armRun;
    const attempt = (number: number): Promise<Driven | undefined> =>
      withSlot(concurrency, async () => {
        if (spent() >= maxCostUsd || (unpriced > 0 && maxCostUsd < Infinity)) return undefined;
        const driven = await (isMock
          ? mockTrial()
          : attemptTrial(spec, arm, { script: scriptOf(tally.name, arm, trial, number), signal, mounts }));
        if (!isPaid || !tally.scripted) tally.costUsd += readTrial(driven).costUsd;
        if (!tally.scripted && !driven.result) unpriced++;
        return driven;
      });
    const ending = await runTrial({
      arm,
      attempt,
      signal,
      backOffMs: BACK_OFF_MS[arm.script ? 'scripted' : 'real'],
    });
    if (ending.kind === 'skipped') tally.skipped++;
    else if (ending.kind === 'lost') tally.lost.push(ending.why);
    else {
      armRun.requireUnchanged();
      storeTrial(root, key, ending.driven);
      await count(armRun, trial, ending.driven);
    }
    onProgress?.({ done: ++done, total: toRun.length });
  };
  // A bad key or a misspelt model shows in the first trial on that model, so that one runs alone.
  const firsts = firstOfEach(
    toRun.filter(({ armRun }) => !armRun.tally.scripted),
    ({ armRun }) => armRun.arm.model ?? '',
  );
  for (const first of firsts) await runOne(first);
  await inPool(
    toRun.filter((item) => !firsts.includes(item)),
    concurrency,
    runOne,
  );
  warnings.push(...new Set(armRuns.flatMap(remarksOn)));

  if (unpriced > 0)
    warnings.push(
      `${unpriced} of the attempts ended without reporting a cost, so more was spent than is shown. With a budget, no trial starts after one.`,
    );
  const measured = armRuns.map((armRun) => ({
    name: armRun.tally.name,
    measures: armRun.measures.filter((each) => each !== undefined),
  }));
  const { summaries, comparisons } = compare(measured, trials, spec.lowerIsBetter);
  const arms = armRuns.map(({ tally }, index) => ({
    ...tally,
    completed: measured[index]?.measures.length ?? 0,
    metrics: summaries[index] ?? {},
  }));
  const namespace = armRuns.some(({ arm }) => arm.skillsDir) ? { namespace: NAMESPACE } : {};
  return {
    version: 1,
    name,
    scripted,
    cliVersion: version,
    ...namespace,
    trials,
    costUsd: spent(),
    arms,
    comparisons,
    warnings,
  };
}

/** Whether every arm kept at least half of its trials. */
export function isConclusive({ arms, trials }: EvalReport): boolean {
  return arms.every(({ completed }) => completed >= trials / 2);
}
