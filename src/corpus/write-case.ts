// Writing cases. Each appears whole or not at all, also on a full disk.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Fields } from '../base/fields.js';
import { realPath } from '../base/paths.js';
import { decode } from '../base/text-file.js';
import { asUserError, UserError } from '../base/user-error.js';
import { CASE_TABLE, CASE_LINES, EVALS, GOLDEN } from './layout.js';
import { withRows } from './table-edit.js';

/** Makes a case's folder, and gives its path from the root. An object is written as JSON, and `fill` may add more. */
export function writeCase(
  root: string,
  id: string,
  files: Record<string, object | string>,
  fill?: (folder: string) => void,
): string {
  const path = `${GOLDEN}/${id}`;
  publish(root, path, (draft) => {
    mkdirSync(draft);
    fill?.(draft);
    for (const [name, value] of Object.entries(files)) {
      mkdirSync(dirname(join(draft, name)), { recursive: true });
      writeFileSync(
        join(draft, name),
        typeof value === 'string' ? value : `${JSON.stringify(value, null, 2)}\n`,
      );
    }
  });
  return path;
}

export function addCaseLines(root: string, hook: string, lines: object[]): void {
  appendWhole(
    root,
    `${GOLDEN}/${hook}/${CASE_LINES}`,
    lines.map((line) => JSON.stringify(line)),
  );
}

/** Adds entries to a hook's table, and gives its path from the root. */
export function addRows(root: string, hook: string, rows: Fields[]): string {
  const path = `${GOLDEN}/${hook}/${CASE_TABLE}`;
  rewrite(root, path, (old) => {
    const text = decode(old, path);
    return Buffer.concat([
      old.subarray(0, old.length - Buffer.byteLength(text)),
      Buffer.from(withRows(text, path, rows)),
    ]);
  });
  return path;
}

/** Adds lines to a file, in its own line endings. */
export function appendWhole(root: string, path: string, lines: string[]): void {
  rewrite(root, path, (old) => {
    const end = old.includes('\r\n') ? '\r\n' : '\n';
    const text =
      (old.length === 0 || old.at(-1) === 10 ? '' : end) + lines.map((line) => line + end).join('');
    return Buffer.concat([old, Buffer.from(text)]);
  });
}

function rewrite(root: string, path: string, change: (old: Buffer) => Buffer): void {
  const file = realPath(join(root, path));
  const bytes = change(file === undefined ? Buffer.alloc(0) : readFileSync(file));
  publish(root, file === undefined ? path : relative(root, file), (draft) =>
    writeFileSync(draft, bytes, { mode: file && statSync(file).mode }),
  );
}

// The draft is made outside the corpus, where no run would take it for a case.
function publish(root: string, path: string, make: (draft: string) => void): void {
  let folder: string | undefined;
  try {
    mkdirSync(join(root, EVALS), { recursive: true });
    folder = mkdtempSync(join(root, EVALS, '.draft-'));
    make(join(folder, 'draft'));
    mkdirSync(dirname(join(root, path)), { recursive: true });
    renameSync(join(folder, 'draft'), join(root, path));
  } catch (error) {
    throw new UserError(`cannot be written: ${asUserError(error).message}`, { location: { file: path } });
  } finally {
    if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
  }
}
