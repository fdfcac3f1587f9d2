import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { gitNames, isInGit } from '../corpus/git.js';
import { EVALS } from '../corpus/layout.js';
import { isFields } from '../protocol/shape.js';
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

/**
 * Everything that an arm's trials depend on, with folders by their contents.
 * A lock must hold in a fresh clone, so `forLock` leaves out what git ignores.
 */
export function armInputs(
  { task, fixture, model, effort, allowedTools, maxTurns, sandbox }: EvalSpec,
  arm: Arm,
  forLock: boolean,
): Record<string, unknown> {
  const contents = (folder: string | undefined): string | undefined =>
    folder && folderDigest(folder, forLock);
  return {
    task,
    allowedTools,
    maxTurns,
    confined: sandbox !== false,
    fixture: typeof fixture === 'string' ? contents(fixture) : fixture,
    ...arm,
    model: arm.model ?? model,
    effort: arm.effort ?? effort,
    plugin: contents(arm.plugin),
    pluginDir: contents(arm.pluginDir),
    skillsDir: contents(arm.skillsDir),
  };
}

function folderDigest(folder: string, forLock: boolean): string {
  const ignore = ['**/.git/**', '**/node_modules/**', `${EVALS}/**`];
  const all = glob.sync('**', {
    cwd: folder,
    dot: true,
    ignore,
    onlyFiles: false,
    followSymbolicLinks: false,
  });
  const visible = new Set(
    forLock && isInGit(folder)
      ? gitNames(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
      : [],
  );
  const files = all.filter(
    (path) =>
      (visible.size === 0 || visible.has(path)) &&
      existsSync(join(folder, path)) &&
      statSync(join(folder, path)).isFile(),
  );
  const print = (file: string): string =>
    `${statSync(file).mode & 0o100} ${createHash('sha256').update(readFileSync(file)).digest('hex')}`;
  return digest(Object.fromEntries(files.map((path) => [path, print(join(folder, path))])));
}
