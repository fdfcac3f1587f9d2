import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SUPPORT_FOLDER, type Folders, type Host, type SandboxSpec } from './spec.js';

export interface SearchPath {
  /** Host folders that the entries below refer to. */
  supportFiles: string[];
  /** A PATH, with the stubs put first and the withheld commands taken out. */
  apply(path: string): string;
}

export function searchPath(host: Host, { stubs, withheld = [] }: SandboxSpec, folders: Folders): SearchPath {
  const first: string[] = [];
  if (stubs) {
    const bin = join(folders.root, 'bin');
    mkdirSync(bin);
    for (const [name, content] of stubs)
      if (!withheld.includes(name)) writeFileSync(join(bin, name), content, { mode: 0o755 });
    first.push(bin);
  }
  const replaced = new Map<string, string>();
  for (const [index, folder] of host.toolchains.path.entries()) {
    const names = withheld.filter((name) => lstatSync(join(folder, name), { throwIfNoEntry: false }));
    if (names.length > 0) replaced.set(folder, linksWithout(folder, names, host.scratch, `path-${index}`));
  }
  const shown = (supportFile: string): string => join(SUPPORT_FOLDER, basename(supportFile));
  const entry = (folder: string): string => {
    const links = replaced.get(folder) ?? replaced.get(`/usr${folder}`);
    return links === undefined ? folder : shown(links);
  };
  return {
    supportFiles: [...first, ...replaced.values()],
    apply: (path) => [...first.map(shown), ...path.split(':').map(entry)].join(':'),
  };
}

// Covering a command with a mount leaves `command -v` true, so its folder is replaced by links to all the others.
function linksWithout(folder: string, names: string[], scratch: string, title: string): string {
  const links = join(scratch, `without-${createHash('sha256').update(names.join('/')).digest('hex')}`, title);
  if (existsSync(links)) return links;
  mkdirSync(links, { recursive: true });
  for (const name of readdirSync(folder))
    if (!names.includes(name)) symlinkSync(join(folder, name), join(links, name));
  return links;
}
