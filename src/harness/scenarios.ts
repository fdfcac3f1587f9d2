import { join, resolve } from 'node:path';
import glob from 'fast-glob';
import type { HookRun } from '../agents/cli.js';
import { agentNamed } from '../agents/lookup.js';
import { readJson } from '../base/json.js';
import { isWithin, realPath } from '../base/paths.js';
import { inPool } from '../base/pool.js';
import { didYouMean } from '../base/spelling.js';
import { asUserError, UserError } from '../base/user-error.js';
import { toCaseResult, type Verdict } from '../cases/case-result.js';
import { tally, type HookResult } from '../cases/result.js';
import type { Suite } from '../cases/run-suite.js';
import { readConfig } from '../corpus/config.js';
import { EVALS, findRoot } from '../corpus/layout.js';
import type { Failure } from '../match/failure.js';
import { isConfined, type SessionOptions } from '../play/options.js';
import { broken } from '../play/play.js';
import type { OnProgress } from '../play/session.js';
import { withSandbox } from '../sandbox/sandbox.js';
import { findAgent } from './binary.js';
import type { Scenario } from './formats.js';
import { runScripted } from './harness.js';
import { compileScenario, type ScenarioCheck } from './scenario-checks.js';
import { readSpec } from './spec.js';

export interface ScenarioOptions extends SessionOptions {
  /** Default: every scenario. */
  names?: string[];
}

const SCENARIOS = `${EVALS}/scenarios`;
// An agent takes a core and some 150 MB.
const DEFAULT_JOBS = 2;

export async function runScenarioSuite(options: ScenarioOptions, onProgress?: OnProgress): Promise<Suite> {
  const ts = new Date().toISOString();
  const root = findRoot(options.root);
  const { mounts, jobs: configured } = readConfig(root);
  const { signal, jobs = configured ?? DEFAULT_JOBS } = options;
  const names = chosen(root, options.names ?? []);
  const confined = isConfined(options);

  const loaded = await Promise.all(names.map((name) => load(root, name).catch(asUserError)));
  // What is wrong with the machine stops the run, and is no verdict on a scenario.
  for (const entry of loaded) if (!(entry instanceof UserError)) findAgent(agentNamed(entry.scenario.agent));
  await withSandbox({ confined, mounts, signal }, (sandbox) => sandbox.probe());

  let done = 0;
  const notes: string[] = [];
  const hooks = await inPool([...names.entries()], jobs, async ([index, name]): Promise<HookResult> => {
    const started = performance.now();
    const entry = loaded[index] ?? new UserError('was not read');
    const verdict =
      entry instanceof UserError
        ? broken('case', entry)
        : await judge(entry, { confined, mounts, signal }, (warning) =>
            notes.push(`${name}: ${warning}`),
          ).catch((error: unknown) => broken('case', asUserError(error)));
    const cases = [toCaseResult(name, verdict, performance.now() - started)];
    onProgress?.({ done: ++done, total: names.length });
    return {
      version: 1,
      ts,
      hook: name,
      tier: 'scenario',
      ...tally(cases),
      confined,
      handler_sha256: null,
      findings: [],
      cases,
    };
  });
  const result = { version: 1 as const, ...tally(hooks.flatMap(({ cases }) => cases)), hooks, findings: [] };
  return {
    root,
    result,
    complete: names,
    untested: [],
    notes: notes.toSorted(),
    locate: (name) => ({ file: fileOf(name) }),
  };
}

function fileOf(name: string): string {
  return `${SCENARIOS}/${name}/scenario.json`;
}

function chosen(root: string, wanted: string[]): string[] {
  const all = glob.sync('*', { cwd: join(root, SCENARIOS), onlyDirectories: true }).toSorted();
  if (all.length === 0)
    throw new UserError(`no scenarios in ${join(root, SCENARIOS)}`, {
      hint: `Write one in ${fileOf('<name>')}.`,
    });
  const unknown = wanted.find((name) => !all.includes(name));
  if (unknown !== undefined)
    throw new UserError(`no scenario is named "${unknown}"`, { hint: didYouMean(unknown, all) });
  return all.filter((name) => wanted.length === 0 || wanted.includes(name));
}

interface Loaded {
  scenario: Scenario;
  checks: ScenarioCheck[];
}

async function load(root: string, name: string): Promise<Loaded> {
  const document = readJson(root, fileOf(name));
  const scenario = readSpec('scenario', document);
  for (const field of ['plugin', 'pluginDir', 'outputStyle'] as const) {
    const written = scenario[field];
    if (written === undefined) continue;
    const path = realPath(resolve(root, written));
    if (path === undefined || !isWithin(path, root))
      throw new UserError(`${field}: ${written} is not in the repository`, {
        location: document.locate([field]),
      });
    scenario[field] = path;
  }
  return { scenario, checks: await compileScenario(scenario, document) };
}

async function judge(
  { scenario, checks }: Loaded,
  { confined, ...more }: { confined: boolean; mounts?: string[]; signal?: AbortSignal },
  warn: (warning: string) => void,
): Promise<Verdict> {
  const {
    trace,
    files,
    dropped = [],
  } = await runScripted({ ...scenario, sandbox: confined && 'strict' }, more);
  for (const warning of trace.warnings) warn(warning);
  const expected = { exit_code: scenario.expect.exit_code ?? 0 };
  const last = { code: trace.exitCode, stdout: trace.output, stderr: trace.stderr };
  if (trace.exitCode === null) {
    return {
      status: 'timeout',
      failures: [{ check: 'timeout', message: `the agent was still running after ${trace.turns} turns` }],
      expected,
      last,
    };
  }
  // Whatever else holds, it was not shown with these hooks. One that cannot start is meant only where its exit code is expected.
  const isMeant = ({ exitCode }: HookRun): boolean =>
    scenario.expect.hooks?.some((wanted) => wanted.exitCode === exitCode) === true;
  const unstarted = trace.hooks.filter((hook) => hook.notStarted && !isMeant(hook));
  const failures: Failure[] = [
    ...dropped,
    ...new Set(unstarted.map(({ event, notStarted }) => `a ${event} hook did not start: ${notStarted}`)),
  ].map((message) => ({ check: 'handler', message }));
  for (const check of checks) failures.push(...(await check(trace, files)));
  return {
    status: failures.length === 0 ? 'pass' : 'fail',
    failures,
    expected,
    last,
  };
}
