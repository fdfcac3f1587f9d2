// testdata/version-1 is a repository as the first release wrote and read it. It is never edited.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Fields } from '../base/fields.js';
import { project, REPOSITORY, resultFiles } from './project.js';

export const STORED = join(REPOSITORY, 'src/stability/testdata/version-1');

export function read(file: string): Fields {
  return JSON.parse(readFileSync(file, 'utf8'));
}

export function timeless(result: unknown): unknown {
  return JSON.parse(
    JSON.stringify(result, (key, value) => (key === 'ts' || key === 'duration_ms' ? undefined : value)),
  );
}

export function storedResults(tier: string): Fields[] {
  return resultFiles(STORED)
    .map(read)
    .filter((result) => result.tier === tier);
}

/** A copy without its results. */
export function copy(): string {
  const root = project();
  cpSync(STORED, root, { recursive: true });
  rmSync(join(root, '.harness-evals/results'), { recursive: true });
  return root;
}
