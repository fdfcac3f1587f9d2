// An arm as it is run: checked before any spending, with its tallies.
import { fieldsOf, isFields, tryJson } from '../base/fields.js';
import { capped } from '../base/quoting.js';
import { UserError } from '../base/user-error.js';
import { isNearly } from '../harness/call-test.js';
import type { Driven } from '../harness/driver.js';
import { layer } from '../harness/layers.js';
import type { Trace } from '../harness/trace.js';
import { PLACES } from '../sandbox/spec.js';
import { readTrial, EVAL_AGENT, evalSupport } from './agent.js';
import { armInputs, digest, gitState } from './fingerprint.js';
import type { Arm, ArmReport, EvalSpec, Measures } from './formats.js';
import { isIntercepted } from './intercept.js';
import { wrapSkills } from './loose-skills.js';

export interface ArmRun {
  arm: Arm;
  /** A hash of all that its trials depend on. */
  inputs: string;
  /** Throws if a folder no longer is what `inputs` stands for. */
  requireUnchanged(): void;
  /** By trial number, so that the order in which trials end changes nothing. */
  measures: (Measures | undefined)[];
  tally: Omit<ArmReport, 'metrics' | 'completed'>;
  /** What its trials' traces warn of. */
  remarks: Set<string>;
}

export function toArmRun(spec: EvalSpec, name: string, given: Arm, scratch: string, isMock: boolean): ArmRun {
  const arm =
    given.skillsDir === undefined ? given : { ...given, pluginDir: wrapSkills(given.skillsDir, scratch) };
  const settings = settingsOf(spec, arm);
  const { effortVariable } = evalSupport();
  if (effortVariable in fieldsOf(fieldsOf(settings).env))
    throw new UserError(`the arm ${name}: its settings set ${effortVariable}`, { hint: 'Use `effort`.' });
  const read = (): Record<string, unknown> => ({ ...armInputs(spec, given), 'git state': gitState(spec) });
  const inputs = read();
  const fault = settingsFault(settings);
  if (fault !== undefined)
    throw new UserError(`${EVAL_AGENT.title} drops settings of the arm ${name}: ${fault}`);
  return {
    arm,
    inputs: digest(inputs),
    requireUnchanged() {
      const [changed] =
        Object.entries(read()).find(([key, input]) => digest(input) !== digest(inputs[key])) ?? [];
      if (changed === undefined) return;
      throw new UserError(`the arm ${name}: its ${changed} changed while the eval ran`, {
        hint: 'The trials before the change are cached. Write no log into that folder.',
      });
    },
    measures: [],
    remarks: new Set(),
    tally: {
      name,
      scripted: isMock || arm.script !== undefined,
      cached: 0,
      lost: [],
      skipped: 0,
      denied: {},
      costUsd: 0,
    },
  };
}

function settingsOf({ fixture }: EvalSpec, arm: Arm): unknown {
  const layers = layer(EVAL_AGENT, { ...arm, fixture });
  const text = new TextDecoder().decode(Buffer.from(layers.files.get(EVAL_AGENT.settingsFile) ?? '{}'));
  return layers.settings(PLACES.repo) ?? tryJson(text);
}

// Such an arm behaves like one without settings, and the CLI does not say so.
function settingsFault(settings: unknown): string | undefined {
  return isFields(settings) ? evalSupport().settingsFault(settings) : 'the file is not a JSON object';
}

/** Notes the calls that were denied in a trial, apart from those that the arm intercepts, and what else makes it prove less. */
export function noteTrial(
  { arm: { interceptTools = [] }, tally, remarks }: ArmRun,
  { stream, toolCalls }: Driven,
  trace: Trace,
): void {
  const ids = readTrial({ stream }).deniedCalls;
  for (const call of toolCalls.filter(
    (each) => ids.includes(each.id) && !isIntercepted(interceptTools, each),
  ))
    tally.denied = { ...tally.denied, [call.name]: (tally.denied?.[call.name] ?? 0) + 1 };
  for (const call of toolCalls)
    for (const { tool, when = {} } of interceptTools)
      if (isNearly(call, tool, when))
        remarks.add(
          `the intercept ${tool} ${JSON.stringify(when)} also denied ${capped(JSON.stringify(call.input), 200)}, which holds it. To mean the whole argument, give a RegExp with ^ and $`,
        );
  for (const remark of trace.warnings) remarks.add(remark);
}

export function remarksOn({ tally: { name, denied = {} }, remarks }: ArmRun): string[] {
  const counts = Object.entries(denied)
    .map(([tool, count]) => `${count} of ${tool}`)
    .toSorted();
  const denials =
    counts.length > 0
      ? [`calls were denied (${counts.join(', ')}). If no hook or rule means to, add them to allowedTools`]
      : [];
  return [...denials, ...[...remarks].toSorted().slice(0, 10)].map((remark) => `the arm ${name}: ${remark}`);
}
