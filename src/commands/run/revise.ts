import { isFields, stringsIn } from '../../base/fields.js';
import { recordDecision, recordJson, recordText, replyOf } from '../../cases/record/record.js';
import type { ExpectedFile } from '../../corpus/formats.js';
import type { Expectation } from '../../corpus/load-case.js';
import { compileExpectations, type Observed } from '../../play/expectations.js';
import type { PlannedCall } from '../../play/step.js';

export const TEXT_KEYS = ['stdout_pattern', 'stderr_pattern', 'model_sees'] as const;

/**
 * The expectation with each part that no longer matches recorded again. What forbids or requires something
 * (`*_not_pattern`, `writes_only`, a file's presence) is a rule and no recording, so it stays, and goes on failing.
 */
export async function revise(
  { expected, locate }: Expectation,
  observed: Observed,
  planned: PlannedCall,
): Promise<ExpectedFile> {
  const holds = async (part: Partial<ExpectedFile>, seen = observed): Promise<boolean> => {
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

  // Of a list, the patterns that still match stay.
  const reviseText = async <Stated>(
    stated: Stated,
    text: Buffer,
    as: (pattern: string) => ExpectedFile,
  ): Promise<Stated | string | string[]> => {
    const [all, kept] = [stringsIn(stated), [] as string[]];
    for (const pattern of all) if (await holds(as(pattern))) kept.push(pattern);
    if (kept.length === all.length) return stated;
    return kept.length === 0
      ? recordText(text)
      : [...new Set(all.map((pattern) => (kept.includes(pattern) ? pattern : recordText(text))))];
  };

  const revised = { ...expected };
  if (!(await holds({ decision: expected.decision }))) revised.decision = recordDecision(observed, planned);
  if (expected.exit_code !== undefined || !revised.decision) revised.exit_code = observed.code;
  const texts = {
    stdout_pattern: observed.stdout,
    stderr_pattern: observed.stderr,
    model_sees: Buffer.from(observed.outcome?.modelSees.join('\n') ?? ''),
  };
  for (const key of TEXT_KEYS) {
    if (key in expected)
      revised[key] = await reviseText(expected[key], texts[key], (pattern) => ({ [key]: pattern }));
  }
  if (!(await holds({ stdout_json: expected.stdout_json }))) {
    revised.stdout_json = await reviseJson(expected.stdout_json, replyOf(observed.stdout));
    if (revised.stdout_json === undefined) revised.stdout_pattern ??= recordText(observed.stdout);
  }
  for (const [path, wanted] of Object.entries(expected.files ?? {})) {
    if (observed.files.stat(path)?.kind !== 'file') continue;
    const now = await reviseText(wanted, observed.files.read(path), (pattern) => ({
      files: { [path]: pattern },
    }));
    revised.files = { ...revised.files, [path]: now };
  }
  return revised;
}
