import { resolve } from 'node:path';
import { inspect } from 'node:util';
import { usesMock } from '../agent/client.js';
import type { Driven } from '../agent/driver.js';
import { toTrace } from '../agent/harness.js';
import { layer } from '../agent/layers.js';
import { readConfig } from '../corpus/config.js';
import { findRoot } from '../corpus/layout.js';
import { isFields } from '../protocol/shape.js';
import { inPool } from '../runner/pool.js';
import type { OnProgress } from '../runner/session.js';
import { withJanitor } from '../sandbox/janitor.js';
import { UserError } from '../user-error.js';
import { attemptTrial, cliVersion, credentials, mockTrial, requireCredentials, scriptOf } from './attempt.js';
import { loadTrial, storeTrial } from './cache.js';
import { compare } from './compare.js';
import { armInputs, digest } from './fingerprint.js';
import type { Arm, ArmReport, EvalOptions, EvalReport, EvalSpec, Measures } from './formats.js';
import { NAMESPACE, wrapSkills } from './loose-skills.js';
import { withSlot } from './slots.js';
import { readEvalSpec } from './spec.js';
import { sum } from './statistics.js';
import { requireEffort, runTrial } from './trial.js';

/** What is about to be run, before anything is spent. */
export interface Plan {
  name: string;
  toRun: number;
  cached: number;
  scripted: boolean;
}

/** @internal */
export interface Watched extends EvalOptions {
  onPlan?: (plan: Plan) => void;
  onProgress?: OnProgress;
}

interface Lane extends Omit<ArmReport, 'metrics' | 'completed'> {
  arm: Arm;
  inputs: string;
  /** By trial number, so that the order in which trials end changes nothing. */
  measures: (Measures | undefined)[];
}

const DEFAULTS = { trials: 10, concurrency: 2 };
const BACK_OFF_MS = { real: 2000, scripted: 10 };

/** Does a change to the set-up move the model's behaviour? It runs each arm's trials, and compares the arms with the first. */
export async function runEval(spec: EvalSpec, options: EvalOptions = {}): Promise<EvalReport> {
  return runChecked(readEvalSpec(spec, resolve(options.root ?? '')), options);
}

/** @internal */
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
  const lanes = Object.entries(spec.arms).map(([armName, arm]) => toLane(spec, armName, arm, scratch));
  const scripted = isMock || lanes.some(({ arm }) => arm.script);
  const version = isMock ? 'mock harness' : await cliVersion(spec.sandbox !== false, signal);
  const warnings: string[] = [];

  // Arms take turns, so that a drift in the service hits them all. The arm's name is in the key, or twins would share their trials.
  const work = Array.from({ length: trials }, (_, trial) => lanes.map((lane) => ({ lane, trial })))
    .flat()
    .map(({ lane, trial }) => {
      const script = scriptOf(lane.name, lane.arm, trial, 0);
      return {
        lane,
        trial,
        key: digest([
          name,
          lane.name,
          lane.inputs,
          version,
          trial,
          script ?? credentials().ANTHROPIC_BASE_URL,
        ]),
      };
    });
  const toRun: typeof work = [];
  for (const item of work) {
    const hit = loadTrial(root, item.key);
    if (hit instanceof UserError) warnings.push(`${hit.message}, so its trial was run again`);
    if (!hit || hit instanceof UserError) toRun.push(item);
    else {
      item.lane.measures[item.trial] = await score(spec, hit);
      item.lane.cached++;
    }
  }
  if (!isMock && toRun.some(({ lane }) => !lane.arm.script)) requireCredentials();
  // Whether a CLI takes an integer effort shows only in a run, and a scripted one is free.
  for (const arm of new Set(isMock ? [] : toRun.map(({ lane }) => lane.arm))) {
    if (typeof (arm.effort ?? spec.effort) === 'number')
      requireEffort(await attemptTrial(spec, arm, { script: [{ text: 'done' }], signal, mounts }));
  }
  onPlan?.({ name, toRun: toRun.length, cached: work.length - toRun.length, scripted });

  const spent = (): number => sum(lanes.map(({ costUsd }) => costUsd));
  let done = 0;
  await inPool(toRun, concurrency, async ({ lane, trial, key }) => {
    const { arm } = lane;
    const attempt = (number: number): Promise<Driven | undefined> =>
      withSlot(concurrency, async () => {
        if (spent() >= maxCostUsd) return undefined;
        const driven = await (isMock
          ? mockTrial()
          : attemptTrial(spec, arm, { script: scriptOf(lane.name, arm, trial, number), signal, mounts }));
        lane.costUsd += Number(driven.result?.total_cost_usd ?? 0);
        return driven;
      });
    const ending = await runTrial({
      arm,
      attempt,
      signal,
      backOffMs: BACK_OFF_MS[arm.script ? 'scripted' : 'real'],
    });
    if (ending.kind === 'skipped') lane.skipped++;
    else if (ending.kind === 'lost') lane.lost.push(ending.why);
    else {
      storeTrial(root, key, ending.driven);
      lane.measures[trial] = await score(spec, ending.driven);
    }
    onProgress?.({ done: ++done, total: toRun.length });
  });

  const measured = lanes.map((lane) => ({
    name: lane.name,
    measures: lane.measures.filter((each) => each !== undefined),
  }));
  const { summaries, comparisons } = compare(measured, trials, spec.lowerIsBetter);
  const arms = lanes.map(({ arm: _arm, inputs: _inputs, measures: _measures, ...counts }, index) => ({
    ...counts,
    completed: measured[index]?.measures.length ?? 0,
    metrics: summaries[index] ?? {},
  }));
  const namespace = lanes.some(({ arm }) => arm.skillsDir) ? { namespace: NAMESPACE } : {};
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

function toLane(spec: EvalSpec, name: string, given: Arm, scratch: string): Lane {
  const arm =
    given.skillsDir === undefined ? given : { ...given, pluginDir: wrapSkills(given.skillsDir, scratch) };
  // What is wrong with a later arm's plugin or settings must not wait until the first has spent.
  layer('claude-code', arm);
  return {
    name,
    arm,
    inputs: digest(armInputs(spec, given, false)),
    measures: [],
    cached: 0,
    lost: [],
    skipped: 0,
    costUsd: 0,
  };
}

async function score({ measure }: EvalSpec, driven: Driven): Promise<Measures> {
  let measures: Measures;
  try {
    measures = await measure(toTrace(driven));
  } catch (error) {
    throw new UserError(`measure threw: ${String(error)}`, {
      hint: 'The trials so far are cached, so running again costs nothing for them.',
    });
  }
  const values = isFields(measures) ? Object.values(measures) : [];
  if (values.length > 0 && values.every((value) => typeof value === 'boolean' || Number.isFinite(value)))
    return measures;
  throw new UserError(`measure must return named numbers or booleans, not ${inspect(measures)}`);
}

/** Whether every arm kept at least half of its trials. */
export function isConclusive({ arms, trials }: EvalReport): boolean {
  return arms.every(({ completed }) => completed >= trials / 2);
}
