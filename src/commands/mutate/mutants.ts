import { createHash } from 'node:crypto';
import { firstOfEach } from '../../base/lists.js';
import type { CodeFile } from '../../coverage/code.js';
import { statementsAt } from '../../coverage/measure.js';
import { edited, lineAt } from '../../languages/edits.js';
import type { MutantResult } from './result.js';

export interface Mutant extends Omit<MutantResult, 'outcome'> {
  code: CodeFile;
  /** The text that the fault replaces. */
  target: string;
  /** The whole file, with the fault. */
  source: string;
  /** The statements through which it is reached. None where loading the file may be enough. */
  statements: number[];
  end: number;
}

export function mutantsOf(code: CodeFile): Mutant[] {
  const { source, path: file, parsed } = code;
  if (!parsed) return [];
  const faults = parsed.tree
    .faults()
    .filter(({ start, end, text }) => source.slice(start, end) !== text)
    .toSorted((a, b) => a.start - b.start);
  const names = new Map<string, number>();
  const described = faults.map((fault) => {
    const { start, end, text } = fault;
    const from = source.slice(0, start).lastIndexOf('\n') + 1;
    const to = source.includes('\n', end) ? source.indexOf('\n', end) : source.length;
    return {
      fault,
      line: lineAt(source, start),
      before: source.slice(from, to),
      after: source.slice(from, start) + text + source.slice(end, to),
    };
  });
  return firstOfEach(described, ({ line, before, after }) => JSON.stringify([line, before, after])).map(
    ({ fault, ...lines }) => {
      const hash = createHash('sha256')
        .update(JSON.stringify([lines.before.trim(), lines.after.trim()]))
        .digest('hex')
        .slice(0, 6);
      const name = `${file}:${fault.kind}-${hash}`;
      const nth = (names.get(name) ?? 0) + 1;
      names.set(name, nth);
      return {
        name: nth === 1 ? name : `${name}-${nth}`,
        file,
        ...lines,
        code,
        end: fault.end,
        target: source.slice(fault.start, fault.end),
        statements: statementsAt(parsed.tree, { start: fault.from ?? fault.start, end: fault.end }),
        get source() {
          return edited(source, [fault]);
        },
      };
    },
  );
}
