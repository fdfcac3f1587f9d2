import { firstOfEach } from '../../base/lists.js';
import { defaultJobs, inPool } from '../../base/pool.js';
import { TEXT, TEXTS } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import { requireShard } from '../../cases/shard.js';
import { findRoot } from '../../corpus/layout.js';
import { select } from '../../corpus/select.js';
import { CodeReader, type Code, type CodeFile } from '../../coverage/code.js';
import { requireOptions, SESSION_OPTIONS, SHARD } from '../../play/option-shapes.js';
import { altered } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { unstartedIn } from '../../play/result.js';
import { type Session, withSession, type OnProgress } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { loadProject } from '../../project/project.js';
import { baseline, runs, type GreenCase } from './baseline.js';
import { dataFilesOf } from './data-files.js';
import { likeliestFirst, reaching } from './killers.js';
import { mutantsOf, type Mutant } from './mutants.js';
import type { HookMutation, MutantResult, MutateOptions, Mutation } from './result.js';

/** How strong are the cases? It makes small faults in each hook and its libraries, and sees which of them a case catches. */
export async function mutate(options: MutateOptions = {}): Promise<Mutation> {
  requireOptions('mutate', options, { ...SESSION_OPTIONS, hooks: TEXTS, shard: SHARD, only: TEXT });
  return mutateHooks(options);
}

/** With `exhaustive`, every case of a file's hooks is tried, which must give the same outcomes. */
export async function mutateHooks(
  options: MutateOptions & { exhaustive?: boolean },
  onProgress?: OnProgress,
): Promise<Mutation> {
  const { shard = { index: 1, count: 1 }, hooks: names = [], only } = options;
  requireShard(shard);
  if (names.some((name) => name.includes('/')))
    throw new UserError('mutate takes hooks, and runs all of their cases');
  const project = loadProject(findRoot(options.root));
  const reader = new CodeReader(project.root);
  const isWanted = ({ path, parsed }: CodeFile): boolean =>
    parsed !== undefined && (only?.startsWith(`${path}:`) ?? true);
  const selected = await Promise.all(
    select(project.root, project.hooks, names)
      .filter(({ isAll }) => !isAll)
      .map(async (hook) => ({ hook, code: await reader.of(hook) })),
  );
  const mutable = selected.filter(({ code }) => code.possible.some(({ parsed }) => parsed));

  // Nobody has read a mutant, so only an explicit choice runs it unconfined.
  const hooks = await withSession(
    project,
    { ...options, sandbox: options.sandbox ?? true },
    onProgress,
    async (session) => {
      const cases = await baseline(
        session,
        reader,
        mutable.map(({ hook }) => hook),
      );
      // A library is mutated once, under the first hook that uses it, and the cases of all its hooks may catch that.
      const files = firstOfEach(
        mutable.flatMap(({ hook, code }) =>
          code.possible
            .filter((file) => isWanted(file) && cases.some((each) => each.hook === hook && runs(each, file)))
            .map((file) => ({ hook, file })),
        ),
        ({ file }) => file.path,
      ).map(({ hook, file }) => ({
        file,
        hook: selected.find((each) => each.hook.script === file.via)?.hook ?? hook,
      }));
      const data = await rulesFiles(session, cases, isWanted);
      const work = [...files, ...data]
        .flatMap(({ hook, file }) => mutantsOf(file).map((mutant) => ({ hook, mutant })))
        .filter(({ mutant }, index) =>
          only === undefined ? index % shard.count === shard.index - 1 : mutant.name === only,
        );
      if (only !== undefined && work.length === 0)
        throw new UserError(`no mutant is named "${only}"`, {
          hint: 'A name changes with its lines. `hookgold mutate` prints the names.',
        });
      const isData = (code: CodeFile): boolean => data.some(({ file }) => file === code);
      const invalid = await unparsed(work.map(({ mutant }) => mutant));
      const results = await session.each(work, async ({ hook, mutant }) => {
        const { name, file, line, before, after } = mutant;
        const own = cases.filter((each) =>
          isData(mutant.code) ? each.hook === hook : runs(each, mutant.code),
        );
        const outcome = invalid.has(mutant)
          ? 'invalid'
          : await outcomeOf(
              session,
              mutant,
              options.exhaustive ? own : likeliestFirst(reaching(own, mutant), mutant),
            );
        return { hook, result: { name, file, line, before, after, outcome } };
      });
      return selected
        .map(({ hook, code }) =>
          hookMutation(
            hook,
            code,
            results.flatMap((each) => (each.hook === hook ? each.result : [])),
          ),
        )
        .filter(({ mutants }) => only === undefined || mutants.length > 0);
    },
  );
  const untested = (names.length > 0 || only !== undefined ? [] : project.untested).map(
    ({ name, script }) => ({
      hook: name,
      file: script ?? null,
      score: null,
      mutants: [],
      not_mutated: 'it has no cases',
    }),
  );
  return {
    version: 1,
    score: scoreOf(hooks.flatMap(({ mutants }) => mutants)),
    hooks: [...hooks, ...untested],
  };
}

// A hook may only mention a file. It reads its rules from one if a case in which it stops something fails without the entries.
async function rulesFiles(
  session: Session,
  cases: GreenCase[],
  isWanted: (file: CodeFile) => boolean,
): Promise<{ hook: Hook; file: CodeFile }[]> {
  const named = [...new Set(cases.map(({ hook }) => hook))].flatMap((hook) => {
    const stopping = cases.filter((each) => each.hook === hook && each.blocks);
    return dataFilesOf(session.root, stopping)
      .filter(isWanted)
      .map((file) => ({ hook, file, stopping }));
  });
  const read = await session.each(
    named,
    async ({ hook, file, stopping }) => {
      const [mutant] = mutantsOf(file);
      const probes = stopping.map((each) => ({ ...each, catches: [] }));
      return mutant && (await outcomeOf(session, { ...mutant, source: '' }, probes)) !== 'missed'
        ? { hook, file }
        : [];
    },
    'data files',
  );
  return firstOfEach(read.flat(), ({ file }) => file.path);
}

function hookMutation({ name, script }: Hook, { certain }: Code, mutants: MutantResult[]): HookMutation {
  const unmutated = certain.filter(({ parsed }) => !parsed);
  const own = unmutated.find(({ via }) => via === script);
  const helpers = unmutated.flatMap((file) => (file === own ? [] : file.path));
  const isEmpty = mutants.length === 0 && certain.every((file) => mutantsOf(file).length === 0);
  const not_mutated =
    script === undefined ? 'it has no script file' : (own?.reason ?? 'there is nothing in it to mutate');
  return {
    hook: name,
    file: script ?? null,
    score: scoreOf(mutants),
    mutants,
    ...(isEmpty && { not_mutated }),
    ...(helpers.length > 0 && { helpers }),
  };
}

function scoreOf(mutants: MutantResult[]): number | null {
  const [caught = 0, missed = 0] = ['caught', 'missed'].map(
    (kind) => mutants.filter(({ outcome }) => outcome === kind).length,
  );
  return caught + missed === 0 ? null : caught / (caught + missed);
}

async function unparsed(mutants: Mutant[]): Promise<Set<Mutant>> {
  const ofFile = async (file: CodeFile): Promise<Mutant[]> => {
    const own = mutants.filter(({ code }) => code === file);
    const parses = await file.parsed?.syntax.parse(own, file.path);
    return own.filter((_, index) => !parses?.[index]);
  };
  return new Set((await inPool([...new Set(mutants.map(({ code }) => code))], defaultJobs(), ofFile)).flat());
}

async function outcomeOf(
  session: Session,
  mutant: Mutant,
  cases: GreenCase[],
): Promise<MutantResult['outcome']> {
  const text = mutant.source;
  for (const { hook, code, plan, timeoutMs, catches } of cases) {
    // Unconfined, a file that is not replaced is a link, from which Node would find the real library.
    const files = new Set([
      mutant.code,
      ...(session.sandbox.confined ? [] : code.possible.filter(({ parsed }) => parsed)),
    ]);
    const replaced = [...files].map((file) => ({
      path: file.path,
      via: file.via,
      text: file === mutant.code ? text : file.source,
    }));
    const played = await play(
      session,
      altered(plan, { sees: { replaced }, settings: { timeout_ms: timeoutMs } }),
    );
    const { status, failures } = played;
    if (status === 'pass') continue;
    if (status === 'timeout') return 'timeout';
    // A fault of ours is no catch.
    if (failures[0]?.check === 'case')
      throw new UserError(`a mutant of ${hook.name} could not be run: ${failures[0].message}`);
    const cause = unstartedIn(played)?.cause;
    if (cause === 'syntax' || cause === 'embedded-syntax') return 'invalid';
    catches.push(mutant);
    return 'caught';
  }
  return 'missed';
}
