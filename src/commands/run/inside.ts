// Plays a case once more, and notes what happens inside the hook. No verdict depends on this.
import { posix } from 'node:path';
import type { CodeFile, CodeReader } from '../../coverage/code.js';
import { measure, type Reached } from '../../coverage/measure.js';
import type { Play } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import { accessesIn, traced, type Access } from '../../play/trace.js';
import { PROBES } from '../../sandbox/spec.js';

/** A statement that ran, with what it looked for and started. The first stands for the hook's start, and has no file. */
export interface Moment {
  file?: CodeFile;
  index: number;
  accesses: Access[];
}

export interface Inside {
  played: Played;
  files: CodeFile[];
  reached: Reached;
  /** In the order in which they first ran; without strace, in that of the text. */
  moments: Moment[];
}

export async function lookInside(session: Session, reader: CodeReader, plan: Play): Promise<Inside> {
  const code = await reader.of(plan.hook);
  const { played, reached } = await measure(session, traced(session, plan) ?? plan, code);
  const files = [...new Set([...code.certain, ...reached.keys()])];
  const start: Moment = { index: 0, accesses: [] };
  const moments = new Map<string, Moment>(
    [...reached].flatMap(([file, indexes]) =>
      [...indexes]
        .toSorted((a, b) => (file.lines[a] ?? 0) - (file.lines[b] ?? 0))
        .map((index) => [`${file.id}.${index}`, { file, index, accesses: [] }]),
    ),
  );
  if (played.trace === undefined) return { played, files, reached, moments: [...moments.values()] };

  // A process belongs to the statement whose probe it passed last, and a new one to the latest of all.
  const [ordered, owners] = [new Set([start]), new Map<string, Moment>()];
  let latest = start;
  for (const access of accessesIn(played.trace)) {
    const probed =
      posix.dirname(access.path) === PROBES ? moments.get(posix.basename(access.path)) : undefined;
    if (probed) ordered.add((latest = probed));
    else (owners.get(access.process) ?? latest).accesses.push(access);
    if (probed || !owners.has(access.process)) owners.set(access.process, latest);
  }
  return { played, files, reached, moments: [...ordered] };
}

/** A file's text, without its comments and the statements that did not run. Its lines stay in place. */
export function textThatRan({ reached }: Inside, file: CodeFile): string {
  const characters = file.source.split('');
  for (const [index, { start, end }] of file.parsed?.tree.statements.entries() ?? [])
    if (!reached.get(file)?.has(index))
      for (let at = start; at < end; at++) if (characters[at] !== '\n') characters[at] = ' ';
  return characters.join('').replaceAll(/^[ \t]*(?:#|\/\/).*/gm, '');
}
