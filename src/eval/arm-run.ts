// An arm as it is run: checked before any spending, with its tallies.
import { fieldsOf, isFields, tryJson } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import { layer } from '../harness/layers.js';
import { PLACES } from '../sandbox/spec.js';
import { EVAL_AGENT, evalSupport } from './agent.js';
import { armInputs, digest, gitState } from './fingerprint.js';
import type { Arm, ArmReport, EvalSpec, Measures } from './formats.js';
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
  warnings: string[];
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
    tally: {
      name,
      scripted: isMock || arm.script !== undefined,
      cached: 0,
      lost: [],
      skipped: 0,
      costUsd: 0,
    },
    warnings: fault === undefined ? [] : [`${EVAL_AGENT.title} drops settings of the arm ${name}: ${fault}`],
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
