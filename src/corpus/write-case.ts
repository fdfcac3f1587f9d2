// Writing cases. Each appears whole or not at all, also on a full disk.
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { realPath } from '../base/paths.js';
import { asUserError, UserError } from '../base/user-error.js';
import { CASE_LINES } from './case-lines.js';
import { EVALS, GOLDEN } from './layout.js';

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

/** Adds lines to a file, in its own line endings. */
export function appendWhole(root: string, path: string, lines: string[]): void {
  const file = realPath(join(root, path));
  const old = file === undefined ? Buffer.alloc(0) : readFileSync(file);
  const end = old.includes('\r\n') ? '\r\n' : '\n';
  const text = (old.length === 0 || old.at(-1) === 10 ? '' : end) + lines.map((line) => line + end).join('');
  publish(root, file === undefined ? path : relative(root, file), (draft) =>
    writeFileSync(draft, Buffer.concat([old, Buffer.from(text)]), { mode: file && statSync(file).mode }),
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
