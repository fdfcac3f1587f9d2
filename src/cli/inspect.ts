import { inspectRoot } from '../commands/inspect/inspect.js';
import type { InspectOptions } from '../commands/inspect/result.js';
import { inspectedLines } from '../report/inspected.js';
import { print, printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { ExitCode } from './exit-code.js';
import type { CommonFlags } from './flags.js';

export async function action(
  { json, ...flags }: CommonFlags & InspectOptions,
  _: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const result = await withProgress('hooks', (onProgress) => inspectRoot({ ...flags, signal }, onProgress));
  if (json) printJson(result);
  else print(inspectedLines(result));
  return ExitCode.green;
}
