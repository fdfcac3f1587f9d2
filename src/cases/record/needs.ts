import { dirname, relative } from 'node:path';
import { isInGit, gitNames } from '../../base/git.js';
import { isWithin } from '../../base/paths.js';
import { shrink } from '../../base/shrink.js';
import { EVALS } from '../../corpus/layout.js';
import type { Observer } from '../../play/call.js';
import { verdictOf } from '../../play/effect.js';
import { play } from '../../play/play.js';
import type { Session } from '../../play/session.js';
import { canTrace, parseTrace, traced, type Trace } from '../../play/trace.js';
import { foldersOf, STATE_FOLDERS } from '../../project/folders.js';
import { canRead, filesOf, repositoryFiles } from '../../project/hook-files.js';
import { isGuest, type Hook } from '../../project/hook.js';
import { namesIn, textOfHook } from '../../project/users.js';
import { PLACES } from '../../sandbox/spec.js';
import { accidentIn } from './accidents.js';
import { withPlayOf, type Draft } from './draft.js';
import { expectationOf, record } from './record.js';

// What of the repository a hook needs in its working directory.

const CONFIG = /^(?:\.(?!git)[^/]*|[^/]*(?:config\.[\w.]+|\.(?:toml|cfg|ini))|biome\.jsonc?)$/;
const MOST = { named: 12, inFolder: 40, rounds: 4 };

/** The files that a clone would have once the user commits. */
export function committedIn(root: string): string[] {
  const files = isInGit(root)
    ? gitNames(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
    : repositoryFiles(root);
  return files.filter((path) => !isWithin(path, EVALS));
}

/** Those of the `committed` files and folders that a hook looked for in vain. A plugin's hook runs in other people's projects. */
export function lookedFor(
  root: string,
  hook: Hook,
  { lacked }: Trace,
  committed: string[],
  names: (name: string) => boolean,
): string[] {
  if (isGuest(hook)) return [];
  const shown = foldersOf(filesOf(root, hook).started);
  // An interpreter or git looks for files of its own, too. A tool's config is known by its name.
  const isMeant = (path: string): boolean =>
    path.split('/').some((part) => !STATE_FOLDERS.includes(part) && names(part)) || CONFIG.test(path);
  const paths = lacked
    .flatMap((path) => (path.startsWith(`${PLACES.project}/`) ? relative(PLACES.project, path) : []))
    .filter((path) => isMeant(path) && !shown.some((folder) => isWithin(path, folder)))
    .filter((path) => {
      const files = committed.filter((file) => isWithin(file, path));
      return (
        files.length > 0 && files.length <= MOST.inFolder && files.every((file) => canRead(root, hook, file))
      );
    });
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

/** The committed files and folders that a project's hook names, and that a case's sandbox would lack. */
export function mentionedFiles(root: string, hook: Hook): string[] {
  if (hook.settings.include || isGuest(hook)) return [];
  const { started, all } = filesOf(root, hook);
  const shown = foldersOf(started);
  const words = new Set(textOfHook(root, hook).match(/[\w.@-]+/g));
  const files = committedIn(root);
  const isNamed = (path: string): boolean =>
    path.split('/').every((part) => words.has(part) || STATE_FOLDERS.includes(part));
  const named = files.flatMap((file) => {
    if (shown.some((folder) => isWithin(file, folder)) || !canRead(root, hook, file)) return [];
    if (all.includes(file) || isNamed(file)) return file;
    // A folder of the agent's, such as that of its rules, may be read whole.
    const folder = file.split('/').slice(0, 2).join('/');
    return STATE_FOLDERS.includes(dirname(folder)) && isNamed(folder) ? folder : [];
  });
  return [...new Set(named)].slice(0, MOST.named);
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

/** The draft with the files that the hook needs to do what it does beside all those that it names or looks for. */
export async function withIncludes(session: Session, hook: Hook, draft: Draft): Promise<Draft> {
  const { root } = session;
  const including = (include: string[]): Draft =>
    include.length > 0 ? { ...draft, settings: { ...draft.settings, include } } : draft;
  const verdictWith = async (include: string[]): Promise<string> => {
    let files: unknown;
    const observe: Observer = (observed, planned) => {
      const recording = record(observed, planned);
      files = expectationOf(recording, recording).files;
    };
    const played = await withPlayOf(hook, including(include), (plan) => play(session, plan, observe));
    return JSON.stringify([
      accidentIn(played) === undefined,
      played.last?.code,
      verdictOf(played.effect),
      files,
    ]);
  };
  const named = mentionedFiles(root, hook);
  if (!hook.settings.include && canTrace(session)) {
    const [committed, names] = [committedIn(root), namesIn(textOfHook(root, hook))];
    for (let round = 0; round < MOST.rounds; round++) {
      const { trace = '' } = await withPlayOf(hook, including(named), (plan) =>
        play(session, traced(session, plan) ?? plan),
      );
      const more = lookedFor(root, hook, parseTrace(trace), committed, names).filter(
        (path) => !named.includes(path),
      );
      if (more.length === 0) break;
      named.push(...more);
    }
  }
  if (named.length === 0) return draft;
  const wanted = await verdictWith(named);
  return including((await shrink(named, async (include) => (await verdictWith(include)) === wanted)).items);
}
