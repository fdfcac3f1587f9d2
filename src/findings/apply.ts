import type { Agent } from '../agents/agent.js';
import type { ConfigFault } from '../agents/registration.js';
import { firstOfEach } from '../base/lists.js';
import type { Location } from '../base/user-error.js';
import type { Settings } from '../corpus/formats.js';
import type { Played, Replied } from '../play/result.js';
import { sentInputOf } from '../play/step.js';
import type { Hook } from '../project/hook.js';
import type { Project } from '../project/project.js';
import { RULES } from './catalog.js';
import type { Finding } from './finding.js';
import { piecesOf, type Piece } from './pieces.js';
import type { Example } from './rule.js';
import { lineNamedIn, lineWith, type Evidence } from './script-line.js';
import type { Subjects } from './subjects.js';

/** Where findings are about, and which are intended there. */
export interface Place extends Pick<Finding, 'hook' | 'case'> {
  ignored: string[] | undefined;
  at?: () => Location;
  /** The hook's code. */
  code?: () => Piece[];
}

/** The place of a hook's findings, or of those of one of its cases. */
export function placeIn(
  root: string,
  hook: Hook,
  name?: string,
  { ignore_findings }: Settings = hook.settings,
): Place {
  return {
    hook: hook.name,
    ...(name !== undefined && { case: name }),
    ignored: ignore_findings,
    code: () => piecesOf(root, hook),
  };
}

/** Shows the subject to each rule that looks at its kind. */
export async function applyRules<Kind extends keyof Subjects>(
  kind: Kind,
  subject: Subjects[Kind],
  { ignored = [], at: usual, code, ...place }: Place,
  rules = RULES,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { id, level, fix, sign: usualSign, on } of rules) {
    const check = on[kind];
    if (!check || ignored.includes(id)) continue;
    for (const problem of [await check(subject)].flat()) {
      if (!problem || problem.call?.settings.ignore_findings?.includes(id)) continue;
      const examples =
        problem.examples &&
        chosenExamples(problem.examples, id, [...ignored, ...(problem.call?.settings.ignore_findings ?? [])]);
      if (examples?.length === 0) continue;
      const { message, file, call = examples?.[0]?.call, sign = usualSign } = problem;
      const inScript =
        sign && code && !problem.at ? lineOf(sign, code(), message, [call, subject]) : undefined;
      const at = problem.at ?? inScript ?? usual?.();
      findings.push({
        id,
        level: problem.level ?? level,
        ...place,
        ...(file && { hook: file }),
        ...(call && { case: call.name }),
        ...(at && { file: at.file, line: at.line }),
        message: message + listOf(examples ?? []),
        fix: problem.fix ?? fix,
        ...(examples && {
          examples: examples.map(({ variation, plan }) => ({ variation, input: sentInputOf(plan) })),
        }),
      });
    }
  }
  return findings;
}

// An error's own place comes first. The call that shows a problem is its own, the subject, or the subject's last.
function lineOf(
  sign: RegExp | RegExp[],
  pieces: Piece[],
  message: string,
  holders: (object | undefined)[],
): Location | undefined {
  const [evidence = {}] = holders.flatMap((holder = {}): Evidence[] => {
    const own = 'played' in holder ? (holder.played as Played).results.at(-1) : holder;
    return own && 'stderr' in own ? [own as Evidence] : [];
  });
  return (
    lineNamedIn(pieces, `${message}\n${evidence.stderr}`) ??
    lineWith([sign].flat(), pieces, message, evidence)
  );
}

// One for each variation that is not ignored, the shortest first.
function chosenExamples(examples: Example[], id: string, ignored: string[]): Example[] {
  const sorted = examples.toSorted((a, b) => (a.text?.length ?? 0) - (b.text?.length ?? 0));
  const names = sorted.map(({ variation }) => `${variation}-untested`);
  return firstOfEach(
    sorted.filter(({ variation }) => !names.includes(variation)),
    ({ variation }) => variation,
  ).filter(({ variation }) => !ignored.includes(`${id}:${variation}`));
}

const LISTED = 3;

function listOf(examples: Example[]): string {
  const texts = examples.flatMap(({ text, variation }) => (text ? `${text} (${variation})` : []));
  const rest = texts.length - LISTED;
  return texts.length === 0
    ? ''
    : ` ${texts.slice(0, LISTED).join(', ')}${rest > 0 ? `, and ${rest} more` : ''}.`;
}

/** The findings that these calls show by themselves. */
export async function findingsOfCalls(calls: Replied[], place: Place): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const call of calls) findings.push(...(await applyRules('call', call, place)));
  return findings;
}

/** One finding for each settings file from which the agent drops hooks. */
export function findingsOfProject(
  project: Project,
  chosen?: Agent,
  reported?: ConfigFault[],
): Promise<Finding[]> {
  return applyRules(
    'project',
    { project, chosen, reported },
    { hook: '', ignored: project.config.ignore_findings },
  );
}

export function preventsStart(id: string): boolean {
  return RULES.some((rule) => rule.id === id && rule.preventsStart);
}
