import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch } from 'chokidar';
import glob from 'fast-glob';
import { CASE_TABLE, GOLDEN, RESULTS } from '../../corpus/layout.js';
import { affectedHooks } from '../../project/affected.js';
import { HOOK_TOP_FOLDERS } from '../../project/folders.js';
import type { Project } from '../../project/project.js';
import { TABLE_SETTING, canAffectHooks, UNREAD } from '../../project/reach.js';

const UNWATCHED = /(?:^|\/)(?:\.git|node_modules|\.venv|__pycache__)(?:\/|$)|~$|\.sw[a-p]$/;
// An editor's save is several events.
const SETTLE_MS = 100;

/** Yields once at the start, with no paths, and then each batch of changed paths, until it is aborted. */
export async function* changes(
  root: string,
  signal: AbortSignal,
  unwatched: string[],
): AsyncGenerator<string[]> {
  const pending = new Set<string>();
  const ignored = (path: string): boolean =>
    UNWATCHED.test(relative(root, path)) || [join(root, RESULTS), ...unwatched].includes(path);
  const watcher = watch(root, {
    ignored,
    ignoreInitial: true,
    followSymlinks: false,
    ignorePermissionErrors: true,
  });
  let failure: unknown;
  watcher.on('all', (_, path) => pending.add(relative(root, path))).on('error', (error) => (failure = error));
  try {
    await once(watcher, 'ready', { signal });
    yield [];
    for (let seen = 0; !failure; seen = pending.size) {
      await sleep(SETTLE_MS, undefined, { signal });
      if (seen === 0 || pending.size > seen) continue;
      const batch = [...pending];
      pending.clear();
      yield batch;
    }
    throw failure;
  } finally {
    await watcher.close();
  }
}

/** The filters that cover what these paths can affect, within the `chosen` ones. Undefined if that is nothing. */
export function affectedBy(project: Project, paths: string[], chosen: string[]): string[] | undefined {
  const { root, hooks } = project;
  const textOf = (files: string[]): string =>
    files
      .map((file) => (existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : ''))
      .join('\n');
  const under = (names: string[]): string[] =>
    glob.sync(
      names.flatMap((name) => [glob.escapePath(name), `${glob.escapePath(name)}/**`]),
      { cwd: root, dot: true, ignore: [...UNREAD, '**/node_modules/**'], suppressErrors: true },
    );

  const tables = (): string[] =>
    hooks
      .map(({ name }) => textOf([`${GOLDEN}/${name}/${CASE_TABLE}`]))
      .filter((text) => new RegExp(TABLE_SETTING).test(text));

  const affected = paths.flatMap((path): string[] => {
    if (path.startsWith(`${GOLDEN}/`)) {
      const [hookName, caseName] = path.slice(GOLDEN.length + 1).split('/');
      const hook = hooks.find(({ name }) => name === hookName);
      return hook
        ? [hook.cases.some(({ name }) => name === caseName) ? `${hookName}/${caseName}` : hook.name]
        : [];
    }
    const matters =
      hooks.some(({ script }) => script === path) ||
      canAffectHooks(root, [path], HOOK_TOP_FOLDERS, (names) =>
        [textOf(under(names)), ...(names === HOOK_TOP_FOLDERS ? tables() : [])].join('\n'),
      );
    const users = matters ? affectedHooks(project, [path]) : [];
    return users.filter((hook) => hooks.includes(hook)).map(({ name }) => name);
  });
  const narrowed = affected.flatMap((filter) =>
    chosen.length === 0 || chosen.some((other) => `${filter}/`.startsWith(`${other}/`))
      ? filter
      : chosen.filter((other) => other.startsWith(`${filter}/`)),
  );
  return narrowed.length > 0 ? [...new Set(narrowed)] : undefined;
}
