import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../base/user-error.js';
import { EVALS } from '../corpus/layout.js';
import type { Driven } from '../harness/driver.js';
import { KeptFiles, type KeptEntry } from '../harness/kept-files.js';
import { readSealed, writeSealed } from './sealed.js';

const CACHE = `${EVALS}/cache`;

interface Entry {
  key: string;
  driven: Omit<Driven, 'files'>;
  files: [string, Omit<KeptEntry, 'content'> & { base64?: string }][];
}

/** A trial is stored as what the agent did, so that a hit is scored again by the current `measure`. */
export function storeTrial(
  root: string,
  key: string,
  { files, model: { requests, used, overran }, ...driven }: Driven,
): void {
  const kept: Entry['files'] = [...files.entries].map(([path, { content, ...entry }]) => [
    path,
    { ...entry, base64: content?.toString('base64') },
  ]);
  writeSealed(root, `${CACHE}/${key}.json`, {
    key,
    driven: { ...driven, model: { requests, used, overran } },
    files: kept,
  } satisfies Entry);
  writeFileSync(join(root, CACHE, '.gitignore'), '*\n');
}

export function loadTrial(root: string, key: string): Driven | UserError | undefined {
  const file = `${CACHE}/${key}.json`;
  const entry = readSealed<Entry>(root, file);
  if (entry === undefined || entry instanceof UserError) return entry;
  if (entry.key !== key) return new UserError("holds another trial's entry", { location: { file } });
  const entries = entry.files.map(([path, { base64, ...rest }]): [string, KeptEntry] => [
    path,
    { ...rest, content: base64 === undefined ? undefined : Buffer.from(base64, 'base64') },
  ]);
  return { ...entry.driven, files: new KeptFiles(new Map(entries)) };
}
