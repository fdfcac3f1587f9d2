import { isDeepStrictEqual } from 'node:util';
import { shellWord } from '../../base/safe-text.js';
import { UserError } from '../../base/user-error.js';
import { runCase } from '../../cases/run-case.js';
import { shardOf } from '../../cases/shard.js';
import type { CaseEntry } from '../../corpus/entries.js';
import type { ExpectedFile } from '../../corpus/formats.js';
import type { Expectation } from '../../corpus/load-case.js';
import { asFilter, select } from '../../corpus/select.js';
import { crashIn } from '../../play/crash.js';
import { agentSetting, type RunOptions } from '../../play/options.js';
import { withoutExpectations, type Play } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { type Session, withSession, type OnProgress } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import type { Project } from '../../project/project.js';
import { revise } from './revise.js';
import { saveRevisions, type Update } from './save-revisions.js';
import { lostWrite, weakening } from './weaker.js';

/**
 * Rewrites the expectations of the cases that fail. A case with an error or a timeout, or whose recording varies, is
 * left as it is. So is one that would get weaker, unless a filter names it in full.
 */
export async function updateCases(
  project: Project,
  options: RunOptions,
  onProgress?: OnProgress,
): Promise<Update> {
  if (!['', '0', 'false'].includes(process.env.CI?.toLowerCase() ?? '')) {
    throw new UserError('--update does not run under CI, where it would turn any change green', {
      hint: 'Run it on your own machine, and review what it changes.',
    });
  }
  const selected = select(project.root, project.hooks, options.filters ?? []);
  const work = (options.shard ? shardOf(selected, options.shard) : selected).flatMap((hook) =>
    hook.cases.map((entry) => ({ hook, entry })),
  );
  const found = await withSession(project, options, onProgress, (session) =>
    session.each(work, ({ hook, entry }) => revisionsOf(session, hook, entry, options)),
  );
  const { revisions, notes } = saveRevisions(
    project.root,
    found.flatMap((each) => each.revisions),
  );
  return { revisions, notes: [...found.flatMap((each) => each.notes), ...notes] };
}

async function revisionsOf(
  session: Session,
  hook: Hook,
  entry: CaseEntry,
  options: RunOptions,
): Promise<Update> {
  const id = `${hook.name}/${entry.name}`;
  const settings = agentSetting(options);
  const { result, played } = await runCase(session, hook, entry, settings, play);
  if (result.status !== 'fail' || !played || crashIn(played)) return { revisions: [], notes: [] };
  const first = await recordAgain(session, played.plan);
  const weaker = first.find(([, , lost]) => lost)?.[2];
  if (weaker && !options.filters?.map(asFilter).includes(id)) {
    const note = `${id} was not updated, since ${weaker}. If that is right: hookgold run --update ${shellWord(id)}`;
    return { revisions: [], notes: [note] };
  }
  const second = await recordAgain(session, played.plan);
  // A random id would replace a pattern that someone wrote with text that never matches again.
  const isSteady = first.every(([, after], index) => isDeepStrictEqual(after, second[index]?.[1]));
  const revisions = (isSteady ? first : [])
    .filter(([{ expected }, after]) => JSON.stringify(expected) !== JSON.stringify(after))
    .map(([{ expected, locate }, after]) => ({
      id,
      location: { file: locate([]).file, line: entry.line },
      entry,
      before: expected,
      after,
    }));
  return { revisions, notes: [] };
}

type Rerecorded = [old: Expectation, now: ExpectedFile, weakening: string | undefined];

async function recordAgain(session: Session, plan: Play): Promise<Rerecorded[]> {
  const revised: Rerecorded[] = [];
  const played = await play(session, withoutExpectations(plan), async (observed, planned) => {
    const expectation = plan.steps[revised.length]?.expectation;
    if (!expectation) return;
    const now = await revise(expectation, observed, planned);
    const isSame = isDeepStrictEqual(now, expectation.expected);
    revised.push([
      expectation,
      now,
      isSame
        ? undefined
        : (weakening(expectation.expected, observed, planned) ??
          lostWrite(expectation.expected, now, observed)),
    ]);
  });
  return played.status === 'pass' && !crashIn(played) ? revised : [];
}
