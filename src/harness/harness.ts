import { normalize } from 'node:path';
import { agentNamed } from '../agents/lookup.js';
import { UserError } from '../base/user-error.js';
import { drive, type Drive, type Driven } from './driver.js';
import type { HarnessSpec } from './formats.js';
import type { KeptFiles } from './kept-files.js';
import { withOutputStyle } from './output-style.js';
import { textSent } from './requests.js';
import { requirePlayed } from './script-faults.js';
import { asDocument, readSpec } from './spec.js';
import type { Trace } from './trace.js';
import { withStartErrors } from './unstarted-hooks.js';
import { warningsOf } from './warnings.js';

const DEFAULT_TIMEOUT_MS = 60_000;

/**
 * Runs the real agent CLI, with its real hooks and tools, against a server that plays the model. It needs no key.
 * It rejects if the spec is refused, the script runs out, a scripted tool does not exist, a plugin or style did not
 * load, or a hook that could not start seems to block.
 */
export async function runHarnessTest(spec: HarnessSpec): Promise<Trace> {
  return (await runScripted(readSpec('harness', asDocument(spec, 'runHarnessTest')))).trace;
}

export async function runScripted(
  spec: HarnessSpec,
  more: Pick<Drive, 'signal' | 'mounts'> = {},
): Promise<Pick<Driven, 'files' | 'dropped'> & { trace: Trace }> {
  const {
    model: script,
    prompt = 'go',
    sandbox = 'auto',
    timeoutMs = DEFAULT_TIMEOUT_MS,
    outputStyle,
  } = spec;
  const agent = agentNamed(spec.agent);
  const style = outputStyle === undefined ? undefined : withOutputStyle(agent, outputStyle, spec);
  const confined = isConfinedRun(sandbox, spec);
  const ran = await drive({
    asksWhatLoaded: true,
    ...spec,
    ...style?.setup,
    ...more,
    agent,
    script,
    prompts: [prompt],
    confined,
    timeoutMs,
  });
  if (ran.pluginError) throw new UserError(`pluginDir did not load: ${ran.pluginError}`);
  const driven = { ...ran, hooks: withStartErrors(spec, ran) };
  const trace = toTrace(driven, spec.transcript, script);
  requirePlayed(agent, script, driven);
  if (style && !trace.timedOut && !textSent(trace).includes(style.heading))
    throw new UserError(`the output style "${style.name}" is in no request to the model`);
  return { trace, files: driven.files, dropped: driven.dropped };
}

/** What a test's author wrote inline is trusted; a plugin is not. */
function isConfinedRun(
  sandbox: HarnessSpec['sandbox'],
  { plugin, pluginDir }: Pick<HarnessSpec, 'plugin' | 'pluginDir'>,
): boolean {
  return sandbox === 'strict' || (sandbox !== false && (plugin ?? pluginDir) !== undefined);
}

export function toTrace(driven: Driven, transcript = false, script: HarnessSpec['model'] = []): Trace {
  const { exitCode, stream, result, stderr, output, toolCalls, hooks, model, files } = driven;
  let kept: KeptFiles | undefined = files;
  return {
    exitCode,
    timedOut: exitCode === null,
    stdout: transcript ? stream : (JSON.stringify(result) ?? ''),
    stderr,
    output,
    turns: model.used,
    unusedTurns: script.slice(model.used),
    toolCalls,
    hooks,
    warnings: warningsOf(driven, script),
    modelRequests: model.requests
      .filter(({ kind }) => kind === 'main' || kind === 'subagent')
      .map(({ body }) => body),
    file(path) {
      if (!kept) throw new UserError('the files are gone after cleanup()');
      const name = normalize(path).replace(/^\/project\//, '');
      return kept.stat(name)?.kind === 'file' ? kept.read(name).toString() : null;
    },
    cleanup() {
      kept = undefined;
    },
  };
}
