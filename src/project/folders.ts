// Where a repository usually keeps its hooks.
import { dirname } from 'node:path';
import { AGENTS } from '../agents/lookup.js';
import { EVALS } from '../corpus/layout.js';

/** Each agent's own folder in a project. Hooks keep their logs and state there. */
export const STATE_FOLDERS = AGENTS.flatMap(({ folders }) => folders.slice(0, 1));
export const AGENT_HOOK_FOLDERS = STATE_FOLDERS.map((folder) => `${folder}/hooks`);

/** The top-level folders in which any change can affect a hook. */
export const HOOK_TOP_FOLDERS = [
  EVALS,
  'hooks',
  'plugins',
  ...AGENTS.flatMap(({ folders, hookFolders = folders }) => hookFolders),
];

const HOOK_FOLDERS = ['hooks', ...AGENT_HOOK_FOLDERS];

/** The folders that scripts find their libraries in. Without a script, the usual ones. */
export function foldersOf(scripts: string[]): string[] {
  if (scripts.length === 0) return HOOK_FOLDERS;
  const folderOf = (script: string): string =>
    HOOK_FOLDERS.find((folder) => script.startsWith(`${folder}/`)) ??
    (script.includes('/') ? dirname(script) : script);
  return [...new Set(scripts.map(folderOf))];
}
