import { firstOfEach } from '../../base/lists.js';
import { quoted } from '../../base/quoting.js';
import { textsIn, type Comparer } from './comparer.js';
import { plainCode } from './novelty.js';
import type { EditedWord } from './words.js';

/** Describes each entry of a guard's list that the change takes away, and for which no call was found that it stops. */
export function unwitnessed(comparer: Comparer, words: EditedWord[]): string[] {
  const { revision, compared } = comparer;
  const shown = compared.flatMap((each) =>
    each.differs || each.base.effect.decision !== 'none'
      ? textsIn(each.plan).slice(0, 2000).toLowerCase()
      : [],
  );
  const isShown = ({ text }: { text: string }): boolean =>
    shown.some((each) =>
      (text.toLowerCase().match(/[a-z\d]{2,}/g) ?? []).every((token) => each.includes(token)),
    );
  const kept = plainCode(revision.candidate.text);
  const open = (comparer.isGuard ? words : []).filter(
    ({ pattern, on, isListed }) =>
      on.side === 'base' &&
      on.isOwn &&
      pattern !== undefined &&
      !kept.includes(plainCode(pattern)) &&
      (isListed || /^\s*(?:r?["'/[({]|re\.compile)/.test(on.text)) &&
      on.neighbours.some((each) => each.pattern && each.pattern !== pattern && isShown(each)) &&
      !on.words.some((each) => each.pattern === pattern && isShown(each)),
  );
  return firstOfEach(open, ({ pattern = '' }) => pattern).map(
    ({ pattern = '', file }) =>
      `no call was found for the entry ${quoted(pattern)} of ${file}, which the change takes away or alters: add a case to ${revision.name} that it stops`,
  );
}
