import type { CaseResult, Coverage } from '../cases/result.js';
import type { CaseEntry } from '../corpus/entries.js';
import type { Settings } from '../corpus/formats.js';
import { byName, GOLDEN } from '../corpus/layout.js';
import { loadCase } from '../corpus/load-case.js';
import { playOfCase } from '../play/plan.js';
import type { Session } from '../play/session.js';
import type { Hook } from '../project/hook.js';
import { CodeReader, type CodeFile } from './code.js';
import { measure } from './measure.js';

// Line coverage of a set of hooks.

export interface FileLines {
  file: string;
  /** For each line on which a statement starts, how many cases ran it. */
  hits: Map<number, number>;
  /** The indexes of the statements that any case ran. */
  ran: Set<number>;
  /** Absent for a command with no script. */
  code?: CodeFile;
  /** Why it was not measured, for all cases or for some. */
  reason?: string;
}

/** Plays each case once more, measured. The verdicts are never those of these plays, so measuring cannot change one. */
export async function coverLines(
  session: Session,
  hooks: Hook[],
  statusOf: (hook: Hook, entry: CaseEntry) => CaseResult['status'] | undefined,
  settings: Settings = {},
): Promise<FileLines[]> {
  const reader = new CodeReader(session.root);
  const files = new Map<CodeFile, FileLines>();
  const linesOf = (file: CodeFile): FileLines => {
    const lines = files.get(file) ?? {
      file: file.path,
      code: file,
      hits: new Map(file.lines.map((line) => [line, 0])),
      ran: new Set(),
      reason: file.reason,
    };
    files.set(file, lines);
    return lines;
  };
  for (const hook of hooks) for (const file of (await reader.of(hook)).certain) linesOf(file);
  const work = hooks.flatMap((hook) =>
    hook.cases.map((entry) => ({ hook, entry, status: statusOf(hook, entry) })),
  );
  await session.each(
    work.filter(({ status }) => status === 'pass' || status === 'fail'),
    async ({ hook, entry, status }) => {
      const code = await reader.of(hook);
      const { played, reached } = await measure(
        session,
        playOfCase(hook, loadCase(session.root, entry), settings),
        code,
      );
      if (played.status !== status) {
        for (const file of code.certain)
          linesOf(file).reason ??=
            `the case ${hook.name}/${entry.name} goes otherwise when it is measured, and does not count`;
        return;
      }
      for (const [file, indexes] of reached) {
        const { hits, ran } = linesOf(file);
        for (const index of indexes) ran.add(index);
        for (const line of new Set([...indexes].flatMap((index) => file.lines[index] ?? [])))
          hits.set(line, (hits.get(line) ?? 0) + 1);
      }
    },
    'cases measured',
  );
  const inline = hooks
    .filter(({ script }) => script === undefined)
    .map(({ name, registrations }) => ({
      file: registrations[0]?.source.file ?? `${GOLDEN}/${name}/hook.json`,
      hits: new Map<number, number>(),
      ran: new Set<number>(),
      reason: `${name} is a command with no script in the repository`,
    }));
  return [...files.values(), ...inline].toSorted((a, b) => byName({ name: a.file }, { name: b.file }));
}

export function summarise(all: FileLines[]): Coverage {
  const files = all
    .filter(({ hits }) => hits.size > 0)
    .map(({ file, hits, ran, code }) => {
      const partly = [
        ...new Set(code?.lines.filter((line, index) => !ran.has(index) && hits.get(line))),
      ].toSorted((a, b) => a - b);
      const missed = [...hits]
        .flatMap(([line, count]) => (count === 0 ? line : []))
        .toSorted((a, b) => a - b);
      return {
        file,
        lines: hits.size,
        covered: hits.size - missed.length,
        missed,
        ...(partly.length > 0 && { partly }),
      };
    });
  const total = (key: 'lines' | 'covered'): number => files.reduce((sum, file) => sum + file[key], 0);
  const unmeasured = all.flatMap(({ file, reason }) => (reason === undefined ? [] : { file, reason }));
  return { ratio: total('covered') / (total('lines') || 1), files, unmeasured };
}

export function asLcov(all: FileLines[]): string {
  return all
    .filter(({ hits }) => hits.size > 0)
    .flatMap(({ file, hits, ran, code }) => [
      'TN:',
      `SF:${file.replaceAll(/[\r\n]/g, '?')}`,
      ...[...hits].toSorted(([a], [b]) => a - b).map(([line, count]) => `DA:${line},${count}`),
      // Statements that share a line are its branches.
      ...(code?.lines ?? []).flatMap((line, index, lines) =>
        lines.indexOf(line) === lines.lastIndexOf(line)
          ? []
          : `BRDA:${line},0,${index},${Number(ran.has(index))}`,
      ),
      `LF:${hits.size}`,
      `LH:${[...hits.values()].filter(Boolean).length}`,
      'end_of_record\n',
    ])
    .join('\n')
    .replaceAll('\n\n', '\n');
}
