import { basename } from 'node:path';
import type { Unjudged } from '../agents/registration.js';
import type { Location } from '../base/user-error.js';
import { placeOf, type CaseEntry } from '../corpus/entries.js';
import { select } from '../corpus/select.js';
import { distinct } from '../findings/finding.js';
import { unjudgedIn, unreadSettings } from '../findings/unjudged.js';
import { agentSetting, isConfined, type RunOptions } from '../play/options.js';
import { type Session, withSession, type OnProgress } from '../play/session.js';
import { type Hook, scriptHash } from '../project/hook.js';
import type { Project } from '../project/project.js';
import { textOfHook } from '../project/users.js';
import { repeatCase } from './repeat.js';
import { tally, type HookResult, type RunResult } from './result.js';
import { runCase, type CaseRun } from './run-case.js';
import { shardOf } from './shard.js';

/** A finished run, with what reporters need beside its result. */
export interface Suite {
  root: string;
  result: RunResult;
  /** The hooks whose result speaks for all of their cases, and is to be written. */
  complete: string[];
  /** After a full run, the hooks that have no case. */
  untested: string[];
  /** What no case can speak for. */
  unjudged?: Unjudged[];
  /** What a person should know, although it makes nothing red. */
  notes?: string[];
  /** Where a case's expectation is written; without a case, the hook's script. */
  locate: Locator;
}

export type Locator = (hook: string, name?: string) => Location | undefined;

export function runSuite(project: Project, options: RunOptions, onProgress?: OnProgress): Promise<Suite> {
  return runSuiteWith(project, options, (work, { repeat = 1 }) =>
    withSession(project, options, onProgress, (session) =>
      session.each(work, ({ hook, entry }) =>
        repeatCase(session, hook, entry, agentSetting(options), repeat),
      ),
    ),
  );
}

/** Runs the cases as one phase of a session, whose later phases need not repeat their calls. */
export function runSuiteIn(session: Session, project: Project, options: RunOptions): Promise<Suite> {
  const settings = agentSetting(options);
  const run = ({ hook, entry }: Work, repeat = 1): Promise<Omit<CaseRun, 'played'>> =>
    repeat > 1 ? repeatCase(session, hook, entry, settings, repeat) : runCase(session, hook, entry, settings);
  return runSuiteWith(project, options, (work, { repeat }) =>
    session.each(work, (each) => run(each, repeat), 'cases'),
  );
}

interface Work {
  hook: Hook;
  entry: CaseEntry;
}

async function runSuiteWith(
  project: Project,
  options: RunOptions,
  runAll: (work: Work[], options: RunOptions) => Promise<Omit<CaseRun, 'played'>[]>,
): Promise<Suite> {
  const { filters = [], shard } = options;
  const ts = new Date().toISOString();
  const { root } = project;
  const selected = select(project.origin?.root ?? root, project.hooks, filters);
  const hooks = shard ? shardOf(selected, shard) : selected;
  const hashes = hooks.map((hook) => scriptHash(root, hook));

  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const runs = await runAll(work, options);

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
    unjudged: filters.length > 0 ? unreadSettings(project) : unjudgedIn(project),
    locate: locator(project),
    notes: hooks.filter((_, at) => results[at]?.pass_rate !== 1).flatMap((hook) => hiddenFrom(project, hook)),
  };
}

// Says why a hook that works outside the sandbox may fail in it.
function hiddenFrom({ root, secrets }: Project, hook: Hook): string[] {
  const text = secrets.length > 0 ? textOfHook(root, hook) : '';
  return secrets
    .filter((path) => text.includes(basename(path)))
    .map(
      (path) =>
        `${hook.name} names ${path}, which git ignores and which may hold a secret, so hooks see it empty.`,
    );
}

export function locator({ hooks, untested, registry }: Project): Locator {
  return (hookName, caseName) => {
    const hook = [...hooks, ...untested].find(({ name }) => name === hookName);
    const entry = hook?.cases.find(({ name }) => name === caseName);
    const file = hook
      ? (hook.script ?? hook.registrations[0]?.source.file)
      : registry.files.find((name) => name === hookName);
    return entry ? placeOf(entry) : file === undefined ? undefined : { file };
  };
}
