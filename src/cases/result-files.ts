import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asUserError, UserError } from '../base/user-error.js';
import { RESULTS } from '../corpus/layout.js';
import type { HookResult } from './result.js';
import type { Suite } from './run-suite.js';

/** Writes a file for each hook that was run as a whole. It is synchronous, so that a signal cannot split it. */
export function writeResults({ root, result, complete }: Suite): void {
  const folder = join(root, RESULTS);
  const written: string[] = [];
  try {
    for (const hook of result.hooks.filter(({ hook: name }) => complete.includes(name))) {
      mkdirSync(folder, { recursive: true });
      written.push(writeResult(folder, hook));
    }
  } catch (error) {
    for (const file of written) rmSync(file);
    throw new UserError(`cannot write the results: ${asUserError(error).message}`, {
      location: { file: RESULTS },
      hint: 'Make it a folder that you can write to.',
    });
  }
}

// Where another run has taken the name, this result moves on by a millisecond.
function writeResult(folder: string, result: HookResult): string {
  for (; ; result.ts = new Date(Date.parse(result.ts) + 1).toISOString()) {
    const name = `${result.ts.replaceAll(/[-:.]/g, '')}-${result.hook}-${result.tier}.json`;
    const [file, draft] = [join(folder, name), join(folder, `.${name}.tmp`)];
    if (!claim(draft)) continue;
    try {
      if (existsSync(file)) {
        rmSync(draft);
        continue;
      }
      writeFileSync(draft, `${JSON.stringify(result, null, 2)}\n`);
      renameSync(draft, file);
      return file;
    } catch (error) {
      rmSync(draft);
      throw error;
    }
  }
}

function claim(draft: string): boolean {
  try {
    writeFileSync(draft, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'EEXIST') return false;
    throw error;
  }
}
