// Whether recording a case again would turn a hook that has stopped doing its job green.
import { isDeepStrictEqual } from 'node:util';
import { goalOf } from '../../agents/intent.js';
import { stops, type Decision, type Outcome } from '../../agents/reply.js';
import type { ExpectedFile } from '../../corpus/formats.js';
import type { Observed } from '../../play/expectations.js';
import type { PlannedCall } from '../../play/step.js';

/** Says what the case expects and the hook no longer does, if that is a verdict, a rewrite or its text for the model. */
export function weakening(
  expected: ExpectedFile,
  { code, outcome }: Observed,
  planned: PlannedCall,
): string | undefined {
  const stated = statedOutcome(expected, planned);
  const now = outcome?.decision ?? (code === 2 ? 'block' : 'none');
  if (isWeaker(stated.decision, now)) return `its decision went from ${stated.decision} to ${now}`;
  if (stops(now)) return undefined;
  const rewrites =
    outcome?.updatedInput && !isDeepStrictEqual(outcome.updatedInput, planned.input?.tool_input);
  if (stated.updatedInput && !rewrites) return 'it no longer rewrites the call';
  const isSilent = outcome?.modelSees.length === 0;
  return stated.modelSees.length > 0 && isSilent ? 'it no longer tells the model anything' : undefined;
}

/** Names a file whose text would be recorded again although the hook no longer touches it. */
export function lostWrite(
  old: ExpectedFile,
  now: ExpectedFile,
  { before, files }: Observed,
): string | undefined {
  const after = files.fingerprints();
  const path = Object.keys(old.files ?? {}).find(
    (each) =>
      old.files?.[each] !== now.files?.[each] && before.has(each) && before.get(each) === after.get(each),
  );
  return path && `it no longer changes ${path}`;
}

// An approval lets more through than no verdict, and a hook that loses its approval has died.
function isWeaker(before: Decision, now: Decision): boolean {
  if (before === now || now === 'block') return false;
  return before === 'none' ? now === 'allow' : before !== 'allow' || now === 'none';
}

// A case need not state a decision. Then it is that of the reply which the case describes.
function statedOutcome(
  expected: ExpectedFile,
  { agent, event = '', ownEvent }: PlannedCall,
): Pick<Outcome, 'decision' | 'modelSees'> & { updatedInput: boolean } {
  const { exit_code: code = 0, decision, stdout_json, stdout_pattern, model_sees } = expected;
  const stdout =
    stdout_json === undefined ? [stdout_pattern ?? ''].flat().join('\n') : JSON.stringify(stdout_json);
  const judged = agent.judge(event, { code, stdout, stderr: code === 0 ? '' : 'a reason', ownEvent });
  // A subset or a regex describes only a part of the reply.
  const isPart = stdout_json !== undefined || /^~/m.test(stdout);
  const [word] = isPart ? (/\b(?:deny|block|ask|allow)\b/.exec(stdout) ?? []) : [];
  const implied = judged ? judged.decision : code === 2 ? 'block' : 'none';
  const named = decision ?? (implied === 'none' && word ? (word as Decision | 'deny') : implied);
  const context = /additionalContext/.test(stdout) && goalOf(stdout) === 'inform' ? [stdout] : [];
  return {
    decision: named === 'deny' ? 'block' : named,
    modelSees:
      model_sees !== undefined && model_sees !== null
        ? [model_sees].flat().filter(Boolean)
        : [...(judged?.modelSees ?? []), ...context],
    updatedInput: /updatedInput/.test(stdout),
  };
}
