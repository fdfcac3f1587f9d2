import { isFields } from '../../base/fields.js';
import { recordDecision, recordJson, recordText, replyOf } from '../../cases/record/record.js';
import type { Expected } from '../../corpus/formats.js';
import type { Expectation } from '../../corpus/load-case.js';
import { compileExpectations, type Observed } from '../../play/expectations.js';
import type { PlannedCall } from '../../play/step.js';

/**
 * The expectation with each part that no longer matches recorded again. What forbids or requires something
 * (`*_not_pattern`, `writes_only`, a file's presence) is a rule and no recording, so it stays, and goes on failing.
 */
export async function revise(
  { expected, locate }: Expectation,
  observed: Observed,
  planned: PlannedCall,
): Promise<Expected> {
  const holds = async (part: Partial<Expected>, seen = observed): Promise<boolean> => {
    const checks = await compileExpectations(
      { expected: { ...part, exit_code: seen.code }, locate },
      planned.agent,
      planned.event,
    );
    for (const check of checks) if ((await check(seen)).length > 0) return false;
    return true;
  };
  const reviseJson = async (wanted: unknown, actual: unknown): Promise<unknown> => {
    if (actual === undefined) return undefined;
    if (await holds({ stdout_json: wanted }, { ...observed, stdout: Buffer.from(JSON.stringify(actual)) }))
      return wanted;
    if (Array.isArray(wanted) && Array.isArray(actual) && wanted.length === actual.length) {
      return Promise.all(wanted.map((item, index) => reviseJson(item, actual[index])));
    }
    // If a key has gone, what is left of the subset might prove nothing.
    if (!isFields(wanted) || !isFields(actual) || Object.keys(wanted).some((key) => !(key in actual)))
      return recordJson(actual);
    return Object.fromEntries(
      await Promise.all(
        Object.keys(wanted).map(async (key) => [key, await reviseJson(wanted[key], actual[key])]),
      ),
    );
  };

  const revised = { ...expected, exit_code: observed.code };
  if (!(await holds({ decision: expected.decision }))) revised.decision = recordDecision(observed, planned);
  const texts = {
    stdout_pattern: observed.stdout,
    stderr_pattern: observed.stderr,
    model_sees: Buffer.from(observed.outcome?.modelSees.join('\n') ?? ''),
  };
  for (const key of ['stdout_pattern', 'stderr_pattern', 'model_sees'] as const) {
    if (!(await holds({ [key]: expected[key] }))) revised[key] = recordText(texts[key]);
  }
  if (!(await holds({ stdout_json: expected.stdout_json }))) {
    revised.stdout_json = await reviseJson(expected.stdout_json, replyOf(observed.stdout));
    if (revised.stdout_json === undefined) revised.stdout_pattern ??= recordText(observed.stdout);
  }
  for (const [path, wanted] of Object.entries(expected.files ?? {})) {
    if (
      typeof wanted !== 'string' ||
      observed.files.stat(path)?.kind !== 'file' ||
      (await holds({ files: { [path]: wanted } }))
    )
      continue;
    revised.files = { ...revised.files, [path]: recordText(observed.files.read(path)) };
  }
  return revised;
}
