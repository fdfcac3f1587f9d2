// Tries what the edited lines look at together with the hook's blocks.
import { firstOfEach } from '../../base/lists.js';
import { hasJob } from '../../play/effect.js';
import {
  amounts,
  branches,
  commands,
  dates,
  fields,
  folders,
  lengths,
  links,
  repeats,
  variables,
  type Circumstance,
} from './circumstances.js';
import type { Compared, Comparer, Witness } from './comparer.js';
import { files } from './named-files.js';
import { otherThan, type Side } from './revision.js';
import { asSeed, seedsIn } from './witnesses.js';

const MOST = { seeds: 3, leaders: 16, ofOthers: 2, names: 6 };
// Whether one of the first changes the way through a hook shows on a few calls. The others matter for one rule and not the next.
const OF_ANY_RULE = [variables, fields, branches, dates, repeats, commands, files];
const OF_EACH_RULE = [lengths, amounts, folders, links];

/** Tries each circumstance on a few calls, and on each way through the hook if it makes any difference to those. */
export async function compareCircumstances(comparer: Comparer, suspect: Side): Promise<void> {
  const { revision, sides, compared, players } = comparer;
  const all = revision.edits.filter(({ side }) => side === suspect);
  if (all.length === 0) return;
  const lines = all.filter(({ isList }) => !isList);
  const words = all.flatMap((line) => line.words.map(({ text }) => text));
  const edited = {
    lines,
    text: lines.map(({ text }) => text).join('\n'),
    withData: all.map(({ text }) => text).join('\n'),
    context: lines.map(({ context }) => context).join('\n'),
    names: [...new Set(words.filter((text) => /^[\w./-]{2,40}$/.test(text)))].slice(0, MOST.names),
    code: revision[suspect].text,
    root: sides[suspect].root,
    otherRoot: sides[otherThan(suspect)].root,
  };
  // What gets furthest passes the most conditions. One call that is let pass shows what is newly stopped.
  const furthest = (some: Compared[]): Compared[] =>
    some.toSorted((a, b) => b[suspect].marks.length - a[suspect].marks.length);
  const leaders = furthest(
    firstOfEach(seedsIn(comparer).leaders, (each) => each[suspect].marks.join()),
  ).slice(0, comparer.isGuard ? MOST.leaders : MOST.ofOthers);
  const idle = furthest(
    compared.filter(
      (each) => !each.seed && !hasJob(each[suspect].effect) && each[suspect].played?.last?.input,
    ),
  ).slice(0, 1);
  const first = firstOfEach(leaders, (each) =>
    each[suspect].marks.filter((mark) => mark.includes('c')).join(),
  ).slice(0, MOST.seeds);
  const varied = (seeds: Compared[], circumstances: Circumstance[]): Witness[] =>
    seeds.flatMap((seed) =>
      circumstances.flatMap((circumstance) =>
        circumstance(asSeed(seed), edited).map(([when, plan, more]) => ({
          plan,
          seed,
          suspect,
          when,
          added: when.replace(/^(after|at|as|in|beside|with \w+) .*/, '$1'),
          ...more,
          // A guard that lacks a command may stop every call, and is held only to those that it means to stop.
          ...(circumstance === commands && idle.includes(seed) && { isOneSided: true }),
        })),
      ),
    );
  const sample = varied([...first, ...idle], OF_ANY_RULE);
  await comparer.all(sample, 'circumstances');
  const telling = new Set<string | undefined>();
  for (const { plan, seed, added, when = '' } of sample) {
    const answer = await players[suspect].known(plan);
    if (answer && answer.marks.join() !== seed?.[suspect].marks.join())
      telling.add(when.endsWith('lists it') ? added : when);
  }
  const rest = varied(
    leaders.filter((each) => !first.includes(each)),
    OF_ANY_RULE,
  );
  await comparer.all(
    [
      ...rest.filter(({ when, added }) => telling.has(when) || telling.has(added)),
      ...varied(leaders, OF_EACH_RULE),
      ...varied(idle, [lengths]),
    ],
    'circumstances',
  );
}
