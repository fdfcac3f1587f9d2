import type { JsonDocument, JsonPath } from '../base/json.js';
import { located, UserError } from '../base/user-error.js';
import { mismatch, type Failure } from '../match/failure.js';
import { insidePath, matchFiles } from '../match/files.js';
import { compileJsonSubset } from '../match/json-subset.js';
import { compilePattern, type Pattern } from '../match/pattern.js';
import { matchText } from '../match/text.js';
import type { Scenario } from './formats.js';
import type { KeptFiles } from './kept-files.js';
import { textSent } from './requests.js';
import type { Trace } from './trace.js';

export type ScenarioCheck = (trace: Trace, files: KeptFiles) => Failure[] | Promise<Failure[]>;

/** The exit code and the turns are always checked, or a run that never got going could pass. */
export async function compileScenario(
  { expect, model }: Scenario,
  document: JsonDocument,
): Promise<ScenarioCheck[]> {
  const at = <T>(path: JsonPath, compile: () => T | Promise<T>): Promise<T> =>
    located(() => document.locate(['expect', ...path]), compile);
  const pattern = (source: string, path: JsonPath): Promise<Pattern> =>
    at(path, () => compilePattern(source));
  const subset = async (
    key: string,
    wanted: unknown,
    path: JsonPath,
  ): Promise<(actual: unknown) => Promise<Failure[]>> => {
    const matches = await compileJsonSubset(wanted, (source, inner) =>
      pattern(source, [key, ...path, ...inner]),
    );
    return async (actual) =>
      (await matches(Buffer.from(JSON.stringify(actual)))).map((failure) => ({ ...failure, check: key }));
  };

  const checks: ScenarioCheck[] = [
    (trace) => mismatch('exit_code', expect.exit_code ?? 0, trace.exitCode),
    (trace) => mismatch('turns', expect.turns ?? model.length, trace.turns),
  ];
  for (const [key, textOf] of [
    ['output', (trace: Trace) => trace.output],
    ['model_sees', textSent],
  ] as const) {
    const source = expect[key];
    if (source === undefined) continue;
    if (key === 'model_sees' && !source.startsWith('~'))
      throw new UserError('model_sees is tried on all that the model is sent, so it must be a ~regex', {
        location: document.locate(['expect', key]),
      });
    const compiled = await pattern(source, [key]);
    checks.push((trace) => matchText(key, compiled, Buffer.from(textOf(trace))));
  }
  for (const [written, value] of Object.entries(expect.files ?? {})) {
    const glob = await at(['files', written], () => insideProjectOnly(written));
    const wanted = typeof value === 'string' ? await pattern(value, ['files', written]) : value;
    checks.push((_, files) => matchFiles(glob, typeof wanted === 'boolean' ? wanted : [wanted], files));
  }
  if (expect.tool_calls) {
    const matches = await subset('tool_calls', expect.tool_calls, []);
    checks.push((trace) => matches(trace.toolCalls));
  }
  for (const [index, wanted] of (expect.hooks ?? []).entries()) {
    const matches = await subset(
      'hooks',
      wanted.decision === 'deny' ? { ...wanted, decision: 'block' } : wanted,
      [index],
    );
    checks.push(async ({ hooks }) => {
      // A hook that never started is meant only where its exit code is.
      for (const hook of hooks)
        if ((!hook.notStarted || 'exitCode' in wanted) && (await matches(hook)).length === 0) return [];
      const seen =
        hooks.map(({ event, exitCode, decision }) => `${event} (exit ${exitCode}, ${decision})`).join(', ') ||
        'none';
      return [{ check: 'hooks', message: `expected a hook with ${JSON.stringify(wanted)}, saw ${seen}` }];
    });
  }
  return checks;
}

function insideProjectOnly(written: string): string {
  if (written.startsWith('~/')) throw new UserError("a scenario's HOME is not kept");
  return insidePath(written);
}
