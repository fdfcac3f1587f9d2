import type { Settings } from '../corpus/formats.js';
import { findRoot } from '../corpus/layout.js';
import { select } from '../corpus/select.js';
import { distinct } from '../findings/finding.js';
import { AGENTS } from '../protocol/agents.js';
import { UserError } from '../user-error.js';
import type { CheckOptions, RunOptions } from './options.js';
import { loadProject, scriptHash } from './project.js';
import { tally, type HookResult, type RunResult } from './result.js';
import { runCase } from './run-case.js';
import { isConfined, withSession, type OnProgress } from './session.js';

/** A finished run, with what reporters need beside its result. */
export interface Suite {
  root: string;
  result: RunResult;
  /** The hooks that were run as a whole. */
  complete: string[];
  /** After a full run, the hooks that have no case. */
  untested: string[];
}

export async function runSuite(options: RunOptions, onProgress?: OnProgress): Promise<Suite> {
  const { filters = [] } = options;
  const ts = new Date().toISOString();
  const project = loadProject(findRoot(options.root));
  const { root } = project;
  const hooks = select(root, project.hooks, filters);
  const hashes = hooks.map((hook) => scriptHash(root, hook));
  const settings = agentSetting(options);

  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const runs = await withSession(project, options, onProgress, (session) =>
    session.each(work, async ({ hook, entry }) => {
      const { result, findings } = await runCase(session, hook, entry, settings);
      return { result, findings };
    }),
  );

  const total = tally(runs.map(({ result }) => result));
  const results = hooks.map((hook, index): HookResult => {
    const own = runs.splice(0, hook.cases.length);
    const cases = own.map(({ result }) => result);
    return {
      version: 1,
      ts,
      hook: hook.name,
      tier: 'smoke',
      ...tally(cases),
      confined: isConfined(options),
      handler_sha256: hashes[index] ?? null,
      findings: distinct(own.flatMap(({ findings }) => findings)),
      cases,
    };
  });
  return {
    root,
    result: { version: 1, ...total, hooks: results, findings: results.flatMap(({ findings }) => findings) },
    complete: hooks.filter(({ whole }) => whole).map(({ name }) => name),
    untested: filters.length > 0 ? [] : project.untested.map(({ name }) => name),
  };
}

export function agentSetting({ agent }: CheckOptions): Settings {
  if (agent === undefined) return {};
  if (!Object.hasOwn(AGENTS, agent))
    throw new UserError(`agent must be one of ${Object.keys(AGENTS).join(', ')}, got ${agent}`);
  return { agent };
}
