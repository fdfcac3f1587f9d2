// Copies of a repository: its working tree, its index, or a commit. Nothing is written to the repository itself.
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { git, gitNames, ignoredPaths, isInGit } from '../../base/git.js';
import { isWithin } from '../../base/paths.js';
import { UserError } from '../../base/user-error.js';
import { EVALS, RESULTS } from '../../corpus/layout.js';
import { loadProject, type Project } from '../../project/project.js';
import { withJanitor } from '../../sandbox/janitor.js';
import { checkMountPoints } from '../../sandbox/shown.js';
import { DEPENDENCY_FOLDERS } from '../../sandbox/toolchains.js';

const SMALL = { entries: 500, bytes: 32 * 2 ** 20 };

interface Purpose {
  confined: boolean;
  /** The commit that the change is judged against. */
  base?: string;
}

/** Lends `use` a maker of copies, and removes them afterwards, also after a kill. */
export function withSnapshots<T>(
  root: string,
  purpose: Purpose,
  use: (snapshots: Snapshots) => Promise<T>,
): Promise<T> {
  return withJanitor(({ scratch }) => use(new Snapshots(root, scratch, purpose)));
}

export class Snapshots {
  /** Ignored folders that are too big to copy, and submodules. Every copy sees the real ones. */
  readonly borrowed: string[];
  private readonly inGit: boolean;
  /** What git ignores, such as build output. Every copy gets it. */
  private readonly ignored: string[];
  private made = 0;

  constructor(
    readonly root: string,
    private readonly scratch: string,
    private readonly purpose: Purpose,
  ) {
    this.inGit = isInGit(root);
    const ignored = this.inGit
      ? ignoredPaths(root)
      : this.walk('').filter((path) => DEPENDENCY_FOLDERS.includes(basename(path)));
    const submodules = this.inGit
      ? gitNames(root, ['ls-files', '-sz']).filter((entry) => entry.startsWith('160000'))
      : [];
    const outside = [...ignored, ...submodules.map((entry) => entry.slice(entry.indexOf('\t') + 1))].filter(
      (path) => !`${path}/`.startsWith(`${EVALS}/`),
    );
    this.borrowed = outside.filter((path) => this.isTooBig(path));
    // What the base tracks and the change ignores has been deleted, although it is still on this disk.
    const base = purpose.base === undefined ? undefined : this.resolve(purpose.base);
    const tracked = base === undefined ? [] : gitNames(root, ['ls-tree', '-rz', '--name-only', base]);
    const isUntracked = (path: string): boolean =>
      ignored.includes(path) && tracked.some((file) => isWithin(file, path));
    this.ignored = outside.filter((path) => !this.borrowed.includes(path) && !isUntracked(path));
  }

  /** `ignoredCases` also takes what git ignores under .harness-evals, apart from the results. */
  workingTree({ ignoredCases }: { ignoredCases: boolean }): string {
    const copy = this.newFolder();
    const listed = this.inGit
      ? gitNames(this.root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
      : this.walk('');
    const paths = new Set(
      [...listed, ...(ignoredCases ? [EVALS] : [])].map((path) => path.replace(/\/$/, '')),
    );
    for (const path of paths) if (!this.borrowed.includes(path)) this.copy(path, copy);
    return this.complete(copy);
  }

  index(): string {
    return this.checkOut({});
  }

  commit(ref: string): string {
    const commit = this.resolve(ref);
    if (commit === undefined) throw new UserError(`${ref} is no commit of the repository at ${this.root}`);
    const env = { GIT_INDEX_FILE: join(this.newFolder(), 'index') };
    git(this.root, ['-c', 'core.splitIndex=false', '-c', 'core.hooksPath=/dev/null', 'read-tree', commit], {
      env,
    });
    return this.checkOut(env);
  }

  resolve(ref: string): string | undefined {
    return (
      git(this.root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], {
        tolerate: [1],
      }).trim() || undefined
    );
  }

  load(copy: string): Project {
    const isPlaceholder = (path: string): boolean =>
      lstatSync(join(copy, path), { throwIfNoEntry: false })?.isDirectory() === true &&
      readdirSync(join(copy, path)).length === 0;
    return loadProject(copy, { root: this.root, borrowed: this.borrowed.filter(isPlaceholder) });
  }

  private checkOut(env: Record<string, string>): string {
    const top = this.newFolder();
    // The files of a sparse checkout that are left out of the working tree are still in the commit.
    const sparse =
      git(this.root, ['config', '--bool', 'core.sparseCheckout'], { tolerate: [1] }).trim() === 'true';
    git(
      this.root,
      ['checkout-index', '--all', ...(sparse ? ['--ignore-skip-worktree-bits'] : []), `--prefix=${top}/`],
      { env },
    );
    const copy = join(top, git(this.root, ['rev-parse', '--show-prefix']).replace(/\/?\n$/, ''));
    mkdirSync(copy, { recursive: true });
    return this.complete(copy);
  }

  private complete(copy: string): string {
    rmSync(join(copy, RESULTS), { recursive: true, force: true });
    for (const path of [...this.ignored, ...this.borrowed]) {
      checkMountPoints(copy, [dirname(path)]);
      const target = join(copy, path);
      const existing = lstatSync(target, { throwIfNoEntry: false });
      if (existing && !(existing.isDirectory() && readdirSync(target).length === 0)) continue;
      rmSync(target, { recursive: true, force: true });
      mkdirSync(dirname(target), { recursive: true });
      if (!this.borrowed.includes(path)) this.copy(path, copy);
      else if (this.purpose.confined) mkdirSync(target);
      else symlinkSync(join(this.root, path), target);
    }
    return copy;
  }

  private copy(path: string, copy: string): void {
    const filter = (source: string): boolean => {
      const stats = lstatSync(source, { throwIfNoEntry: false });
      const isCopyable =
        stats !== undefined && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
      return isCopyable && source !== join(this.root, RESULTS) && source !== this.scratch;
    };
    if (filter(join(this.root, path)))
      cpSync(join(this.root, path), join(copy, path), { recursive: true, verbatimSymlinks: true, filter });
  }

  private walk(folder: string): string[] {
    return readdirSync(join(this.root, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() && !DEPENDENCY_FOLDERS.includes(entry.name) ? this.walk(path) : path;
    });
  }

  private isTooBig(path: string): boolean {
    const stats = lstatSync(join(this.root, path), { throwIfNoEntry: false });
    if (DEPENDENCY_FOLDERS.includes(basename(path)))
      return (
        stats?.isDirectory() === true ||
        (stats?.isSymbolicLink() === true && existsSync(join(this.root, path)))
      );
    if (!stats?.isDirectory()) return false;
    const left = { ...SMALL };
    const exceeds = (folder: string): boolean =>
      readdirSync(folder, { withFileTypes: true }).some((entry) => {
        left.bytes -= lstatSync(join(folder, entry.name)).size;
        return (
          --left.entries < 0 || left.bytes < 0 || (entry.isDirectory() && exceeds(join(folder, entry.name)))
        );
      });
    try {
      return exceeds(join(this.root, path));
    } catch {
      // Such as a database's folder that belongs to another user.
      return true;
    }
  }

  newFolder(): string {
    const folder = join(this.scratch, `${++this.made}`);
    mkdirSync(folder);
    return folder;
  }
}
