import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { fieldsOf, jsonLines, stringsIn, tryJson } from '../base/fields.js';
import { readBytes } from '../base/text-file.js';
import { CASE_TABLE, EVALS, GOLDEN } from './layout.js';
import { findRows } from './table.js';

/** The repository's paths that any file of settings names, read without judging those files. */
export function pathsInSettings(root: string): string[] {
  const files = glob.sync(`${EVALS}/{config.json,golden/*/{hook.json,cases.jsonl,*/case.json}}`, {
    cwd: root,
  });
  const written = files.flatMap((file) => {
    const text = new TextDecoder().decode(readBytes(root, file));
    return file.endsWith('l') ? jsonLines(text) : [fieldsOf(tryJson(text))];
  });
  const rows = glob
    .sync(`${GOLDEN}/*/${CASE_TABLE}`, { cwd: root })
    .filter((file) => /include|plugin_root/.test(readBytes(root, file).toString()))
    .flatMap((file) => findRows(root, dirname(file), []).map(({ row }) => fieldsOf(row?.document.value)));
  // A plugin at the root is read like any other part of the repository.
  return [...written, ...rows]
    .flatMap(({ include, plugin_root }) => stringsIn([include, plugin_root === '.' ? [] : plugin_root]))
    .map((path) => join(path, '.').replace(/\/$/, ''));
}
