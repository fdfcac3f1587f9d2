import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../base/user-error.js';
import { neverRead } from './case-folder.js';
import { findCaseLines } from './case-lines.js';
import type { CaseEntry, HookEntry } from './entries.js';
import { byName, CASE_LINES, CASE_TABLE, GOLDEN } from './layout.js';
import { findRows } from './table.js';

interface Listed {
  name: string;
  path: string;
  isFolder: boolean;
}

const CASE_FILE = /^(?:input\.json|input\.txt|expected\.json|steps)$/;
const NEAR_NAMES: [string, RegExp][] = [
  [CASE_TABLE, /^cases?\.ya?ml$/i],
  ['hook.json', /^(?:hooks?|case)\.(?:json[c5]?|ya?ml)$/i],
  [CASE_LINES, /^cases?\.(?:jsonl?|ndjson)$/i],
];

/** Every hook that has cases, sorted. Whatever looks like a case is listed, so that a broken one cannot go unnoticed. */
export function discover(root: string): HookEntry[] {
  return list(root, GOLDEN)
    .map((listed) => ({ name: listed.name, cases: findCases(root, listed) }))
    .filter(({ cases }) => cases.length > 0);
}

function findCases(root: string, hook: Listed): CaseEntry[] {
  const { name, path } = hook;
  if (isStray(root, hook) || name === CASE_LINES || name === CASE_TABLE) return [{ name, path }];
  if (!hook.isFolder) return [];
  // Globs take a backslash for a separator.
  if (name.includes('\\'))
    return [
      { name, path, broken: new UserError('has a backslash in its name', { location: { file: path } }) },
    ];
  const listing = list(root, path);
  const folders = listing
    .filter((entry) => isStray(root, entry) || (entry.isFolder && !isEditorFolder(root, entry)))
    .map((entry) => ({ name: entry.name, path: entry.path }));
  const cases: CaseEntry[][] = [folders];
  for (const [file, find] of [
    [CASE_LINES, findCaseLines],
    [CASE_TABLE, findRows],
  ] as const) {
    const taken = cases.flat().map((entry) => entry.name);
    if (listing.some((entry) => entry.name === file && existsSync(join(root, entry.path))))
      cases.push(find(root, path, taken));
  }
  return [...cases.flat(), ...listing.flatMap(misnamed)].toSorted(byName);
}

// Its cases or settings would count for nothing, and the rest would be green.
function misnamed({ name, path, isFolder }: Listed): CaseEntry[] {
  const [meant] = NEAR_NAMES.find(([, near]) => near.test(name)) ?? [];
  if (isFolder || meant === undefined || meant === name) return [];
  return [{ name, path, broken: neverRead(path, meant) }];
}

// A case's file at the wrong depth, or something that cannot be opened. Emacs locks a file with a dangling link named .#file.
function isStray(root: string, { name, path, isFolder }: Listed): boolean {
  if (isFolder) return name.includes('\uFFFD') && !existsSync(join(root, path));
  return CASE_FILE.test(name) || (!name.startsWith('.#') && !existsSync(join(root, path)));
}

function isEditorFolder(root: string, { path }: Listed): boolean {
  return (
    path.slice(GOLDEN.length).includes('/.') &&
    !readdirSync(join(root, path)).some((file) => CASE_FILE.test(file))
  );
}

function list(root: string, folder: string): Listed[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .map((entry) => {
      const path = `${folder}/${entry.name}`;
      const isFolder = entry.isSymbolicLink() ? existsSync(join(root, path, '/')) : entry.isDirectory();
      return { name: entry.name, path, isFolder };
    })
    .toSorted(byName);
}
