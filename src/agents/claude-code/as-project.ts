// A plugin, turned into a project with the same hooks and skills.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join, normalize, relative, resolve, dirname } from 'node:path';
import { fieldsOf, isFields, merged, type Fields, stringsIn } from '../../base/fields.js';
import { readJson } from '../../base/json.js';
import { isWithin, isFile } from '../../base/paths.js';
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

const INSTRUCTIONS = ['CLAUDE.md', 'AGENTS.md', '.claude/CLAUDE.md', '.claude/rules'];
const COPIED = [...INSTRUCTIONS, '.claude/skills', '.claude/agents', '.claude/commands'];

/** The instructions, and all that they import with `@path`. */
function importedFiles(root: string): [string, Buffer][] {
  const own = INSTRUCTIONS.flatMap((path) => filesAt(root, join(root, path)));
  const files = new Set(own);
  // A Set also visits what is added on the way.
  for (const file of files) {
    for (const [, name = ''] of readFileSync(file, 'utf8').matchAll(/(?:^|\s)@((?:\\ |[^\s#])+)/g)) {
      const path = resolve(dirname(file), name.replaceAll('\\ ', ' '));
      if (isWithin(path, root) && isFile(path)) for (const found of filesAt(root, path)) files.add(found);
    }
  }
  return [...files].slice(own.length).map((file) => [relative(root, file), readFileSync(file)]);
}

/** A plugin's subagents or commands as a project's. Without a manifest, a folder of that name may be anything. */
function componentFiles(root: string, manifest: Fields, kind: string): [string, Buffer][] {
  const isPlugin = [MANIFEST, 'hooks/hooks.json', 'skills'].some((path) => existsSync(join(root, path)));
  return (isPlugin ? [kind, ...stringsIn(manifest[kind], 1)] : [])
    .map((path) => resolve(root, path))
    .filter((path) => isWithin(path, root))
    .flatMap((path) =>
      filesAt(root, path)
        .filter((file) => file.endsWith('.md'))
        .map((file): [string, Buffer] => [
          join('.claude', kind, relative(path, file) || basename(file)),
          readFileSync(file),
        ]),
    );
}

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
    files: new Map([
      ...importedFiles(root),
      ...skillFiles(root, manifest),
      ...componentFiles(root, manifest, 'agents'),
      ...componentFiles(root, manifest, 'commands'),
    ]),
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
