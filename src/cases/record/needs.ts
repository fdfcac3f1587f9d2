import { dirname } from 'node:path';
import { isInGit, gitNames } from '../../base/git.js';
import { isWithin } from '../../base/paths.js';
import { shrink } from '../../base/shrink.js';
import { EVALS } from '../../corpus/layout.js';
import { verdictOf } from '../../play/effect.js';
import { play } from '../../play/play.js';
import type { Session } from '../../play/session.js';
import { foldersOf, STATE_FOLDERS } from '../../project/folders.js';
import { canRead, filesOf, repositoryFiles } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { textOfHook } from '../../project/users.js';
import { accidentIn } from './accidents.js';
import { withPlayOf, type Draft } from './draft.js';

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

/** The draft without each part of its state that it does not need for `holds`. */
export async function pared(
  draft: Draft,
  holds: (draft: Draft) => Promise<boolean>,
  keptFiles: string[] = [],
): Promise<Draft> {
  const files = Object.entries(draft.files ?? {});
  const parts = [
    ...(draft.setup === undefined ? [] : ['setup']),
    ...(draft.conversation ? ['conversation'] : []),
    ...files.flatMap(([path]) => (keptFiles.includes(path) ? [] : `file ${path}`)),
  ];
  const having = (kept: string[]): Draft => {
    const has = (part: string): boolean => kept.includes(part) || !parts.includes(part);
    return {
      ...draft,
      setup: has('setup') ? draft.setup : undefined,
      conversation: has('conversation') ? draft.conversation : undefined,
      files: Object.fromEntries(files.filter(([path]) => has(`file ${path}`))),
    };
  };
  return having((await shrink(parts, (kept) => holds(having(kept)))).items);
}

/** The draft with the files that the hook needs to do what it does beside all those that it names. */
export async function withIncludes(session: Session, hook: Hook, draft: Draft): Promise<Draft> {
  const including = (include: string[]): Draft =>
    include.length > 0 ? { ...draft, settings: { ...draft.settings, include } } : draft;
  const verdictWith = async (include: string[]): Promise<string> => {
    const played = await withPlayOf(hook, including(include), (plan) => play(session, plan));
    return JSON.stringify([accidentIn(played) === undefined, played.last?.code, verdictOf(played.effect)]);
  };
  const named = mentionedFiles(session.root, hook);
  if (named.length === 0) return draft;
  const wanted = await verdictWith(named);
  return including((await shrink(named, async (include) => (await verdictWith(include)) === wanted)).items);
}
