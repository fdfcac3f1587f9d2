// One attempt at a trial: a real CLI with a real or scripted model, or the mock harness in place of both.
import { mockOf } from '../agents/lookup.js';
import type { Turn } from '../agents/script.js';
import { textOf, type Fields } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import { findAgent } from '../harness/binary.js';
import { drive, type Drive, type Driven } from '../harness/driver.js';
import { KeptFiles } from '../harness/kept-files.js';
import { requirePlayed } from '../harness/script-faults.js';
import { checkTurns } from '../harness/spec.js';
import { playMock } from '../mock/player.js';
import { loadScenario } from '../mock/scenarios.js';
import { withSandbox } from '../sandbox/sandbox.js';
import { EVAL_AGENT, evalSupport } from './agent.js';
import { credentials, credentialFiles, redacted } from './credentials.js';
import type { Arm, EvalSpec } from './formats.js';
import { interception, isInterceptor } from './intercept.js';
import { calling } from './spec.js';

const TIMEOUT_MS = 15 * 60_000;

export function scriptOf(name: string, { script }: Arm, trial: number, attempt: number): Turn[] | undefined {
  const turns =
    typeof script === 'function' ? calling(`the arm ${name}: script`, () => script(trial, attempt)) : script;
  if (script !== undefined && !Array.isArray(turns))
    throw new UserError(`the arm ${name}: script must give an array of turns`);
  if (turns) checkTurns(turns, () => ({ file: `the arm ${name}` }));
  return turns;
}

export async function attemptTrial(
  spec: EvalSpec,
  arm: Arm,
  more: Pick<Drive, 'script' | 'signal' | 'mounts' | 'credentials'>,
): Promise<Driven> {
  const { task, fixture, allowedTools, maxTurns, sandbox } = spec;
  const { args = [], servers } = interception(arm.interceptTools ?? []);
  const flags = evalSupport().args({
    model: arm.model ?? spec.model,
    effort: arm.effort ?? spec.effort,
    maxTurns,
  });
  const { files, settings, plugin, pluginDir } = arm;
  const driven = await drive({
    ...more,
    agent: EVAL_AGENT,
    prompts: [task],
    fixture,
    files,
    settings,
    plugin,
    pluginDir,
    allowedTools,
    servers,
    args: [...args, ...flags],
    env: evalSupport().env,
    ...(!more.script && {
      credentials: credentials(),
      mounts: [...(more.mounts ?? []), ...credentialFiles()],
    }),
    confined: sandbox !== false,
    timeoutMs: TIMEOUT_MS,
  });
  if (more.script) requirePlayed(EVAL_AGENT, more.script, driven);
  const own = { ...driven, hooks: driven.hooks.filter((run) => !isInterceptor(run)) };
  return more.script ? own : redacted(own);
}

export async function mockTrial(): Promise<Driven> {
  const lines: Fields[] = [];
  await playMock(mockOf(EVAL_AGENT), loadScenario('text'), {
    emit: (line) => lines.push(line),
    ask: async () => undefined,
  });
  const result = lines.at(-1);
  const stream = lines.map((line) => JSON.stringify(line)).join('\n');
  const nothing = { stderr: '', toolCalls: [], hooks: [], missingTools: [], files: new KeptFiles(new Map()) };
  return {
    ...nothing,
    exitCode: 0,
    stream,
    result,
    output: textOf(result?.result),
    model: { requests: [], used: 1, overran: false },
  };
}

export function cliVersion(confined: boolean, signal: AbortSignal | undefined): Promise<string> {
  const { path, mount } = findAgent(EVAL_AGENT);
  return withSandbox({ confined, signal, mounts: [mount] }, async (sandbox) => {
    await sandbox.probe();
    const exit = await sandbox.withWorkspace({}, (workspace) =>
      workspace.run({ argv: [path, '--version'], env: {}, input: Buffer.alloc(0), timeoutMs: 30_000 }),
    );
    if (exit.kind === 'exited' && exit.code === 0) return exit.stdout.toString().trim();
    throw new UserError(`${path} --version failed: ${exit.stderr.toString().trim()}`);
  });
}
