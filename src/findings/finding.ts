import type { FindingId } from '../corpus/formats.js';

/** Something that is green here, but that would not do what it seems to in the real agent. */
export interface Finding {
  id: string;
  /** Only a fault makes a command red. */
  level: 'fault' | 'advice';
  /** The hook's name; for `config-ignored`, the file's path. */
  hook: string;
  /** The first case that shows it. */
  case?: string;
  message: string;
  fix: string;
}

/** What a rule has to say, before it is tied to a hook. */
export interface Note {
  id: FindingId;
  message: string;
  fix: string;
}

const ADVICE: FindingId[] = [
  'untested-hook',
  'unregistered-hook',
  'one-sided',
  'needs-command',
  'relative-path',
];

/** Ties notes to a hook and perhaps a case, leaving out those that are intended there. */
export function toFindings(
  notes: Note[],
  where: Pick<Finding, 'hook' | 'case'>,
  ignored: FindingId[] = [],
): Finding[] {
  return notes
    .filter(({ id }) => !ignored.includes(id))
    .map(({ id, message, fix }) => ({
      id,
      level: ADVICE.includes(id) ? 'advice' : 'fault',
      ...where,
      message,
      fix,
    }));
}

/** The first finding of each hook and id. */
export function distinct(findings: Finding[]): Finding[] {
  return [
    ...new Map(findings.toReversed().map((finding) => [`${finding.id} ${finding.hook}`, finding])).values(),
  ].toSorted((a, b) => findings.indexOf(a) - findings.indexOf(b));
}

export function hasFault(findings: Finding[]): boolean {
  return findings.some(({ level }) => level === 'fault');
}
