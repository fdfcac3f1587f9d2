import { dirname } from 'node:path';
import { only } from '../../base/fields.js';
import { isInGit, gitNames } from '../../base/git.js';
import { isWithin } from '../../base/paths.js';
import { EVALS } from '../../corpus/layout.js';
import { foldersOf, STATE_FOLDERS } from '../../project/folders.js';
import { canRead, filesOf, repositoryFiles } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { textOfHook } from '../../project/users.js';
import { play, type Session, type Played } from '../../runner/play.js';
import { accidentIn } from './accidents.js';
import { withSubjectOf, type Draft } from './draft.js';

// What of the repository a hook needs in its working directory.

const MOST = 12;

/** The committed files and folders that a project's hook names, and that a case's sandbox would lack. */
export function mentionedFiles(root: string, hook: Hook): string[] {
  if (hook.settings.include || hook.registrations.some(({ source }) => source.plugin)) return [];
  const { started, all } = filesOf(root, hook);
  const shown = foldersOf(started);
  const words = new Set(textOfHook(root, hook).match(/[\w.@-]+/g));
  const files = isInGit(root)
    ? gitNames(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    : repositoryFiles(root);
  const isNamed = (path: string): boolean =>
    path.split('/').every((part) => words.has(part) || STATE_FOLDERS.includes(part));
  const named = files.flatMap((file) => {
    if (shown.some((folder) => isWithin(file, folder)) || isWithin(file, EVALS) || !canRead(root, hook, file))
      return [];
    if (all.includes(file) || isNamed(file)) return file;
    // A folder of the agent's, such as that of its rules, may be read whole.
    const folder = file.split('/').slice(0, 2).join('/');
    return STATE_FOLDERS.includes(dirname(folder)) && isNamed(folder) ? folder : [];
  });
  return [...new Set(named)].slice(0, MOST);
}

/** The draft with each of its optional parts left out, if it `holds` without that. */
export async function pared(
  draft: Draft,
  holds: (draft: Draft) => Promise<boolean>,
  keptFiles: string[] = [],
): Promise<Draft> {
  const including = (each: Draft, include: string[]): Draft => {
    const { include: _, ...settings } = each.settings;
    return { ...each, settings: include.length > 0 ? { ...settings, include } : settings };
  };
  const keeping = (each: Draft, keeps: (path: string) => boolean): Draft => ({
    ...each,
    files: only(each.files ?? {}, Object.keys(each.files ?? {}).filter(keeps)) as Draft['files'],
  });
  const cuts: ((each: Draft) => Draft)[] = [
    ...(draft.setup === undefined ? [] : [(each: Draft) => ({ ...each, setup: undefined })]),
    ...(draft.conversation ? [(each: Draft) => ({ ...each, conversation: undefined })] : []),
    ...Object.keys(draft.files ?? {})
      .filter((path) => !keptFiles.includes(path))
      .map((path) => (each: Draft) => keeping(each, (other) => other !== path)),
    ...(draft.settings.include ?? []).map(
      (path) => (each: Draft) =>
        including(each, each.settings.include?.filter((other) => other !== path) ?? []),
    ),
  ];
  const bare = cuts.reduce((each, cut) => cut(each), draft);
  if (cuts.length === 0 || (await holds(bare))) return bare;
  let least = draft;
  for (const cut of cuts.length > 1 ? cuts : []) if (await holds(cut(least))) least = cut(least);
  return least;
}

/** The draft with the files that the hook needs to do what it does beside them all. */
export async function withIncludes(session: Session, hook: Hook, draft: Draft): Promise<Draft> {
  const including = (include: string[]): Draft =>
    include.length > 0 ? { ...draft, settings: { ...draft.settings, include } } : draft;
  const run = (each: Draft): Promise<Played> =>
    withSubjectOf(each, (subject) => play(session, hook, subject));
  let include = mentionedFiles(session.root, hook);
  if (include.length === 0) return draft;
  const shape = (played: Played): string => {
    const { code, outcome } = played.calls[0]?.finished ?? {};
    return JSON.stringify([
      accidentIn(played) === undefined,
      code,
      outcome?.decision,
      outcome?.modelSees.length,
    ]);
  };
  const wanted = shape(await run(including(include)));
  if (shape(await run(draft)) === wanted) return draft;
  for (const path of include.length > 1 ? include : []) {
    const rest = include.filter((other) => other !== path);
    if (shape(await run(including(rest))) === wanted) include = rest;
  }
  return including(include);
}
