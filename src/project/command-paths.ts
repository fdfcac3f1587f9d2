// Registered and configured command lines, seen from inside a case's sandbox.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Registration } from '../agents/hook-entries.js';
import {
  findScripts,
  withoutRootLookups,
  type CommandLine,
  type Script,
} from '../languages/shell/scripts.js';
import { PLACES } from '../sandbox/spec.js';

const HOOK_FOLDERS = ['hooks', '.claude/hooks', '.codex/hooks'];

/** The path from the root of a file under /repo or /project. */
export function repositoryPath(path: string): string | undefined {
  const place = [PLACES.repo, PLACES.project].find((folder) => path.startsWith(`${folder}/`));
  return place && path.slice(place.length + 1);
}

/** A registered command as a case runs it: the repository's own absolute path means the project. */
export function localised(root: string, { command, args }: CommandLine): CommandLine {
  const inProject = (text: string): string =>
    text.replaceAll(
      new RegExp(`(?<![\\w}./-])${root.replaceAll(/[^\w/]/g, '\\$&')}/`, 'g'),
      `${PLACES.project}/`,
    );
  return { command: inProject(args ? command : withoutRootLookups(command)), args: args?.map(inProject) };
}

/** The variables that name a registration's folders. */
export function folderVariables({
  source: { agent, plugin },
}: Pick<Registration, 'source'>): Record<string, string> {
  if (agent === 'codex') return {};
  return {
    CLAUDE_PROJECT_DIR: PLACES.project,
    ...(plugin && { CLAUDE_PLUGIN_ROOT: join(PLACES.repo, plugin.root) }),
  };
}

export function scriptsOf(line: CommandLine, variables: Record<string, string>): Script[] {
  return findScripts(line, { PWD: PLACES.project, HOME: PLACES.home, ...variables });
}

export function registeredScripts(root: string, registration: Registration): Script[] {
  return scriptsOf(localised(root, registration), { ...registration.env, ...folderVariables(registration) });
}

/** Those of the scripts that are in the repository, as paths from the root. */
export function existingScripts(root: string, scripts: Pick<Script, 'path'>[]): string[] {
  return scripts
    .flatMap(({ path }) => repositoryPath(path) ?? [])
    .filter((path) => existsSync(join(root, path)));
}

/** The folders that scripts find their libraries in. Without a script, the usual ones. */
export function foldersOf(scripts: string[]): string[] {
  if (scripts.length === 0) return HOOK_FOLDERS;
  const folderOf = (script: string): string =>
    HOOK_FOLDERS.find((folder) => script.startsWith(`${folder}/`)) ??
    (script.includes('/') ? dirname(script) : script);
  return [...new Set(scripts.map(folderOf))];
}
