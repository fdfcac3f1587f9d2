import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../base/user-error.js';
import { CASE_LINES, CASE_TABLE, EVALS } from './layout.js';

/** A folder of the corpus. A symlink in it may not leave the repository, or a case could carry host files in. */
export class CaseFolder {
  private readonly entries: Map<string, Dirent>;

  constructor(
    readonly root: string,
    readonly path: string,
    /** Real paths that symlinks lead to, and that would show an expectation to the hook unless hidden. */
    readonly linked: string[] = [],
  ) {
    const real = this.resolve(path);
    if (!statSync(real).isDirectory()) {
      throw new UserError('belongs in a case folder: golden/<hook>/<case>/', { location: { file: path } });
    }
    if (real !== join(root, path)) this.linked.push(real);
    this.entries = new Map(readdirSync(real, { withFileTypes: true }).map((entry) => [entry.name, entry]));
  }

  /** The entry's path from the root, if it is there. */
  file(name: string): string | undefined {
    const entry = this.entries.get(name);
    if (!entry) return undefined;
    const file = `${this.path}/${name}`;
    if (entry.isSymbolicLink()) {
      const real = this.resolve(file);
      if (['expected.json', CASE_LINES, CASE_TABLE].includes(name)) this.linked.push(real);
    }
    return file;
  }

  /** A file that is nearly one of these would count for nothing, and the case could be green without it. */
  refuseNearNames(names: string[]): void {
    const absent = names.filter((name) => !this.entries.has(name));
    for (const entry of this.entries.keys()) {
      const meant = names.includes(entry) ? undefined : absent.find((name) => isNearName(entry, name));
      if (meant !== undefined) throw neverRead(`${this.path}/${entry}`, meant);
    }
  }

  /** The sub-folder's absolute path, if it is there. */
  folder(name: string): string | undefined {
    const file = this.file(name);
    if (file === undefined) return undefined;
    if (!statSync(join(this.root, file)).isDirectory())
      throw new UserError('must be a folder', { location: { file } });
    return join(this.root, file);
  }

  enter(name: string): CaseFolder {
    return new CaseFolder(this.root, `${this.path}/${name}`, this.linked);
  }

  /** The names of the folders in it. */
  folders(): string[] {
    return [...this.entries.values()]
      .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
      .map(({ name }) => name);
  }

  private resolve(file: string): string {
    const path = join(this.root, file);
    if (!existsSync(path)) {
      throw new UserError(
        file.includes('\uFFFD') ? 'has a name that is not UTF-8' : 'is a symlink to nothing',
        { location: { file } },
      );
    }
    const real = realpathSync.native(path);
    if (
      !real.startsWith(join(this.root, '/')) &&
      !real.startsWith(`${realpathSync(join(this.root, EVALS))}/`)
    ) {
      throw new UserError('is a symlink that leaves the repository', { location: { file } });
    }
    return real;
  }
}

/** Whether two names differ only in case, a separator, a plural, or a like ending. */
export function isNearName(name: string, meant: string): boolean {
  const stem = (text: string): string =>
    text
      .toLowerCase()
      .replace(/\.(?:json[c5]|ya?ml)$/, '.json')
      .replace(/\.bash$/, '.sh')
      .replaceAll(/[-_ ]|s(?=\.|$)/g, '');
  return stem(name) === stem(meant);
}

export function neverRead(file: string, meant: string): UserError {
  return new UserError('is never read', { location: { file }, hint: `Did you mean "${meant}"?` });
}
