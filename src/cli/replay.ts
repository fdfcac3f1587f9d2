import { dirname } from 'node:path';
import { replayHistory } from '../commands/replay/replay.js';
import type { ReplayOptions } from '../commands/replay/result.js';
import { printError, printNote, printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { printReplayed } from '../report/replayed.js';
import { ExitCode } from './exit-code.js';
import { warnUnless, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & ReplayOptions,
  files: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, files, signal, sandbox: warnUnless(flags.sandbox) };
  const result = await withProgress('events', (onProgress) => replayHistory(options, onProgress));
  if (files.length === 0)
    for (const folder of new Set(result.files.map((file) => dirname(file))))
      printNote(`Read the sessions in ${folder}`);
  (flags.json ? printJson : printReplayed)(result);
  const hung = result.hooks.flatMap(({ hook, gave_up }) => (gave_up ? hook : []));
  if (hung.length > 0)
    printError({ message: `${hung.join(' and ')} kept timing out, and was not sent every event` });
  if (result.changed?.length) return ExitCode.red;
  return hung.length > 0 ? ExitCode.couldNotRun : ExitCode.green;
}
