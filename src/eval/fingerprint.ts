import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { isFields } from '../base/fields.js';
import { git } from '../base/git.js';
import { realPath } from '../base/paths.js';
import { EVALS } from '../corpus/layout.js';
import type { Arm, EvalSpec } from './formats.js';

/** A hash of a value. The order of keys does not count, and a function or RegExp counts by its source text. */
export function digest(value: unknown): string {
  const canonical = (_: string, item: unknown): unknown => {
    if (typeof item === 'function' || item instanceof RegExp)
      return { source: item.toString().replaceAll('\r\n', '\n') };
    return isFields(item)
      ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  };
  return createHash('sha256')
    .update(JSON.stringify(value, canonical) ?? '')
    .digest('hex');
}

type FolderField = 'fixture' | 'plugin' | 'pluginDir' | 'skillsDir';

/** Everything that an arm's trials depend on. Each folder stands as what `contents` makes of its files' hashes. */
export function armInputs(
  { task, fixture, model, effort, allowedTools, maxTurns, sandbox }: EvalSpec,
  arm: Arm,
  contents: (prints: Prints, folder: string, field: FolderField) => unknown = (prints) => prints,
): Record<string, unknown> {
  const read = (field: FolderField, folder: string | undefined): unknown =>
    folder && contents(folderPrints(folder, field === 'skillsDir'), folder, field);
  return {
    task,
    allowedTools,
    maxTurns,
    confined: sandbox !== false,
    fixture: typeof fixture === 'string' ? read('fixture', fixture) : fixture,
    ...arm,
    model: arm.model ?? model,
    effort: arm.effort ?? effort,
    plugin: read('plugin', arm.plugin),
    pluginDir: read('pluginDir', arm.pluginDir),
    skillsDir: read('skillsDir', arm.skillsDir),
  };
}

/** A fixture's branches, history and index, without the times that differ whenever it is made again. */
export function gitState({ fixture }: EvalSpec): string[] | undefined {
  if (typeof fixture !== 'string' || !existsSync(join(fixture, '.git/HEAD'))) return undefined;
  return [
    readFileSync(join(fixture, '.git/HEAD'), 'utf8').replace(/^[\da-f]+$/m, 'detached'),
    git(fixture, ['log', '--all', '--topo-order', '--format=%T %D %B']),
    git(fixture, ['ls-files', '--stage']),
  ];
}

/** Path to a hash of the file. */
export type Prints = Record<string, string>;

// Only loose skills are copied through links; elsewhere a link leads no further than the sandbox.
function folderPrints(folder: string, followsLinks: boolean, above: string[] = []): Prints {
  const ignore = ['**/.git/**', '**/node_modules/**', `${EVALS}/**`];
  const entries = glob.sync('**', {
    cwd: folder,
    dot: true,
    ignore,
    onlyFiles: false,
    followSymbolicLinks: false,
    objectMode: true,
  });
  const print = (file: string, isLink: boolean): string | undefined => {
    const real = realPath(file);
    const stats = real === undefined ? undefined : statSync(real);
    if (stats?.isFile())
      return `${stats.mode & 0o100} ${createHash('sha256').update(readFileSync(file)).digest('hex')}`;
    if (!isLink) return undefined;
    return followsLinks && real && stats?.isDirectory() && !above.includes(real)
      ? digest(folderPrints(real, true, [...above, real]))
      : readlinkSync(file);
  };
  return Object.fromEntries(
    entries.flatMap(({ path, dirent }) => {
      const value = print(join(folder, path), dirent.isSymbolicLink());
      return value === undefined ? [] : [[path, value]];
    }),
  );
}
