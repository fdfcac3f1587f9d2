// A plugin, turned into a project with the same hooks and skills.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, normalize, relative, resolve } from 'node:path';
import { fieldsOf, isFields, merged, type Fields } from '../../base/fields.js';
import { readJson } from '../../base/json.js';
import { isWithin } from '../../base/paths.js';
import { PLACES } from '../../sandbox/spec.js';
import type { ProjectCopy } from '../cli.js';
import { mapCommands } from '../hook-entries.js';
import { filesAt } from '../plugin-files.js';
import { MANIFEST } from './plugins.js';

/** A plugin's skills as a project's, by path in the working directory. Its manifest may name folders beside `skills/`. */
function skillFiles(root: string, manifest: Fields): Map<string, Buffer> {
  const folders = ['skills', ...[manifest.skills].flat()]
    .filter((path) => typeof path === 'string')
    .map((path) => resolve(root, path))
    .filter((folder) => isWithin(folder, root));
  return new Map(
    folders.flatMap((folder) => {
      const skill = existsSync(join(folder, 'SKILL.md')) ? basename(folder) : '';
      return filesAt(root, folder).map(
        (file) => [join('.claude/skills', skill, relative(folder, file)), readFileSync(file)] as const,
      );
    }),
  );
}

const COPIED = ['CLAUDE.md', 'AGENTS.md', '.claude/CLAUDE.md', '.claude/skills'];

export function asProject(root: string): ProjectCopy {
  const read = (file: string): Fields =>
    existsSync(join(root, file)) ? fieldsOf(readJson(root, file, { repeatedKeys: true }).value) : {};
  const manifest = read(MANIFEST);
  const declared = [manifest.hooks ?? []].flat();
  const files = new Set([
    'hooks/hooks.json',
    ...declared.filter((entry) => typeof entry === 'string').map((entry) => normalize(entry)),
  ]);
  const hooks = [
    ...[...files].map((file) => fieldsOf(read(file).hooks)),
    ...declared.filter(isFields),
  ].reduce(merged);
  return {
    copied: COPIED,
    files: skillFiles(root, manifest),
    hooks: (repo) => mapCommands(hooks, (entry) => asProjectHook(entry, repo)),
  };
}

// A project's hooks are not given the plugin's variables, so each command brings them along.
function asProjectHook(entry: Fields & { command: string }, repo: string): Fields {
  const filled = (text: unknown): string =>
    String(text).replaceAll('${CLAUDE_PLUGIN_ROOT}', repo).replaceAll('${CLAUDE_PLUGIN_DATA}', PLACES.tmp);
  const variables = [`CLAUDE_PLUGIN_ROOT=${repo}`, 'CLAUDE_PLUGIN_DATA="$TMPDIR"'];
  if (Array.isArray(entry.args))
    return { ...entry, command: 'env', args: [variables[0], ...[entry.command, ...entry.args].map(filled)] };
  return { ...entry, command: `export ${variables.join(' ')}; ${filled(entry.command)}` };
}
