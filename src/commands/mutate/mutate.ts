import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { TEXTS } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import type { Case } from '../../corpus/load-case.js';
import { select } from '../../corpus/select.js';
import type { Mutant, Mutator } from '../../languages/language.js';
import type { Hook } from '../../project/hook.js';
import { loadProject } from '../../project/project.js';
import { DEFAULT_TIMEOUT_MS } from '../../project/variation.js';
import { requireOptions, SESSION_OPTIONS, SHARD } from '../../runner/option-shapes.js';
import { play, type Session } from '../../runner/play.js';
import { runCase } from '../../runner/run-case.js';
import { withSession, type OnProgress, type PooledSession } from '../../runner/session.js';
import { requireShard } from '../../runner/shard.js';
import { mutableSource } from './mutable-source.js';
import type { HookMutation, MutantResult, MutateOptions, Mutation } from './result.js';

interface GreenCase {
  subject: Case;
  /** Its inputs and expectations, to look for a mutant's words in. */
  text: string;
  timeoutMs: number;
  /** The lines on which it has caught a mutant. */
  catches: number[];
}

/** How strong are the cases? It makes small faults in each shell handler, and sees which of them a case catches. */
export async function mutate(options: MutateOptions = {}): Promise<Mutation> {
  requireOptions('mutate', options, { ...SESSION_OPTIONS, hooks: TEXTS, shard: SHARD });
  return mutateHooks(options);
}

export async function mutateHooks(options: MutateOptions, onProgress?: OnProgress): Promise<Mutation> {
  const { shard = { index: 1, count: 1 }, hooks: names = [] } = options;
  requireShard(shard);
  if (names.some((name) => name.includes('/')))
    throw new UserError('mutate takes hooks, and runs all of their cases');
  const project = loadProject(findRoot(options.root));
  const { root } = project;
  let number = 0;
  const planned = select(root, project.hooks, names).map((hook) => {
    const mutable = mutableSource(root, hook);
    if (typeof mutable === 'string') return { hook, mutants: [], limits: { not_mutated: mutable } };
    const { source, mutator } = mutable;
    const all = mutator.mutants(source).map((mutant) => ({ ...mutant, mutator }));
    const limits = {
      ...(all.length === 0 && { not_mutated: 'there is nothing in it to mutate' }),
      ...(mutable.helpers.length > 0 && { helpers: mutable.helpers }),
    };
    return { hook, limits, mutants: all.filter(() => number++ % shard.count === shard.index - 1) };
  });

  // Nobody has read a mutant, so only an explicit choice runs it unconfined.
  const hooks = await withSession(
    project,
    { ...options, sandbox: options.sandbox ?? true },
    onProgress,
    async (session) => {
      const greenCases = await baseline(
        session,
        planned.filter(({ mutants }) => mutants.length > 0).map(({ hook }) => hook),
      );
      const work = planned.flatMap(({ hook, mutants }) => mutants.map((mutant) => ({ hook, mutant })));
      const results = await session.each(work, async ({ hook, mutant }): Promise<MutantResult> => {
        const { line, before, after } = mutant;
        return {
          line,
          before,
          after,
          outcome: await outcomeOf(session, hook, mutant, greenCases.get(hook) ?? []),
        };
      });
      return planned.map(({ hook, limits, mutants: { length } }): HookMutation => {
        const mutants = results.splice(0, length);
        return {
          hook: hook.name,
          file: hook.script ?? null,
          score: scoreOf(mutants),
          mutants,
          ...limits,
        };
      });
    },
  );
  const untested = (names.length > 0 ? [] : project.untested).map(({ name, script }) => ({
    hook: name,
    file: script ?? null,
    score: null,
    mutants: [],
    not_mutated: 'it has no cases',
  }));
  return {
    version: 1,
    score: scoreOf(hooks.flatMap(({ mutants }) => mutants)),
    hooks: [...hooks, ...untested],
  };
}

function scoreOf(mutants: MutantResult[]): number | null {
  const [caught = 0, missed = 0] = ['caught', 'missed'].map(
    (kind) => mutants.filter(({ outcome }) => outcome === kind).length,
  );
  return caught + missed === 0 ? null : caught / (caught + missed);
}

async function baseline(session: PooledSession, hooks: Hook[]): Promise<Map<Hook, GreenCase[]>> {
  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const greenCases = await session.each(work, async ({ hook, entry }): Promise<GreenCase> => {
    const { result, detail } = await runCase(session, hook, entry);
    if (!result.pass || !detail) {
      throw new UserError(`mutate needs a green baseline, and ${hook.name}/${entry.name} does not pass`, {
        hint: '`hookgold run` says why.',
      });
    }
    const { subject, played } = detail;
    const text = JSON.stringify(
      subject.calls.map(({ input, expectation }) => [input, expectation?.expected]),
    );
    // A mutant that loops should not cost the case's whole limit.
    const timeoutMs = Math.min(
      played.settings.timeout_ms ?? DEFAULT_TIMEOUT_MS,
      2000 + 10 * result.duration_ms,
    );
    return { subject, text, timeoutMs, catches: [] };
  });
  return new Map(hooks.map((hook) => [hook, greenCases.splice(0, hook.cases.length)]));
}

async function outcomeOf(
  session: Session,
  hook: Hook,
  mutant: Mutant & { mutator: Mutator },
  greenCases: GreenCase[],
): Promise<MutantResult['outcome']> {
  if (!(await mutant.mutator.parses(mutant))) return 'invalid';
  const replaced = {
    path: relative(session.root, realpathSync(join(session.root, hook.script ?? ''))),
    via: hook.script,
    text: mutant.source,
  };
  for (const greenCase of likeliestFirst(greenCases, mutant)) {
    const { status, failures, calls } = await play(session, hook, greenCase.subject, {
      replaced: [replaced],
      settings: { timeout_ms: greenCase.timeoutMs },
    });
    if (status === 'pass') continue;
    if (status === 'timeout') return 'timeout';
    // A fault of ours is no catch.
    if (failures[0]?.check === 'case')
      throw new UserError(`a mutant of ${hook.name} could not be run: ${failures[0].message}`);
    const cause = calls.at(-1)?.startError?.cause;
    if (cause === 'syntax' || cause === 'embedded-syntax') return 'invalid';
    greenCase.catches.push(mutant.line);
    return 'caught';
  }
  return 'missed';
}

// First the cases that hold the mutated words, the rarer the better; then those that caught a mutant on this line, or any.
function likeliestFirst(greenCases: GreenCase[], { target, before, line }: Mutant): GreenCase[] {
  const rarity = (text: string): [string, number][] =>
    [...new Set(text.match(/[A-Za-z][\w-]+/g))].map((word) => [
      word,
      1 / Math.max(greenCases.filter((greenCase) => greenCase.text.includes(word)).length, 1),
    ]);
  const words = [...rarity(target).map(([word, weight]) => [word, 20 * weight] as const), ...rarity(before)];
  const promise = ({ text, catches }: GreenCase): number =>
    words.reduce((sum, [word, weight]) => sum + (text.includes(word) ? weight : 0), 0) +
    (catches.includes(line) ? 0.5 : 0) +
    catches.length / 100;
  return greenCases
    .map((greenCase) => ({ greenCase, rank: promise(greenCase) }))
    .toSorted((a, b) => b.rank - a.rank)
    .map(({ greenCase }) => greenCase);
}
