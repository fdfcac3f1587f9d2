// Copies of a repository: its working tree, its index, or a commit. Nothing is written to the repository itself.
import {
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  copyFileSync,
  readlinkSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { execa } from 'execa';
import { git, gitNames, isInGit, isRepositoryTop, gitEnvironment } from '../base/git.js';
import { isWithin, isFile, realPath } from '../base/paths.js';
import { breather } from '../base/pool.js';
import { UserError } from '../base/user-error.js';
import { EVALS, RESULTS } from '../corpus/layout.js';
import { languageOfName } from '../languages/lookup.js';
import { withJanitor } from '../sandbox/janitor.js';
import type { Differences } from '../sandbox/loan.js';
import { findSecrets } from '../sandbox/secrets.js';
import { checkMountPoints, makeMountPoint } from '../sandbox/shown.js';
import { DEPENDENCY_FOLDERS, BIG_FILE_BYTES } from '../sandbox/toolchains.js';
import { filesOf } from './hook-files.js';
import { ignoredInUse, Lender } from './lender.js';
import { allHooks, loadProject, type Project } from './project.js';
import { isRebuilt } from './rebuilt.js';
import { Tracked } from './tracked.js';

const SMALL = { entries: 500, bytes: 32 * 2 ** 20 };

interface Purpose {
  confined: boolean;
  /** The commit that the change is judged against. */
  base?: string;
  /** Of what git ignores, the copies get only what a clone would after an install and a build. */
  asClone?: boolean;
  /** How a patch will make a copy differ. */
  patched?: Differences;
  /** Everything is copied, so that no later change to the working tree can show. */
  lendsNothing?: boolean;
  signal: AbortSignal | undefined;
}

// Hooks use these paths, which are lent. The copies must be made again, with files of their own for them.
class NotToLend extends Error {
  constructor(readonly paths: Differences) {
    super('a lent folder holds a file that a hook uses');
  }
}

/** Lends `use` a maker of copies, and removes them afterwards, also after a kill. */
export async function withSnapshots<T>(
  root: string,
  purpose: Purpose,
  use: (snapshots: Snapshots) => Promise<T>,
): Promise<T> {
  try {
    return await withJanitor(async ({ scratch }) => {
      const snapshots = new Snapshots(root, scratch, purpose);
      await snapshots.survey();
      return use(snapshots);
    });
  } catch (error) {
    if (!(error instanceof NotToLend)) throw error;
    const { modified = [], reshaped = [] } = purpose.patched ?? {};
    return withSnapshots(
      root,
      {
        ...purpose,
        patched: {
          modified: [...modified, ...error.paths.modified],
          reshaped: [...reshaped, ...error.paths.reshaped],
        },
      },
      use,
    );
  }
}

export class Snapshots {
  /** What git ignores and is too big to copy, and submodules. Every copy sees the real ones. */
  readonly borrowed = new Set<string>();
  /** What git ignores, and no copy gets. */
  readonly withheld: string[] = [];
  /** Those of them that the base does not ignore. */
  private newlyIgnored: string[] = [];
  private readonly inGit: boolean;
  /** The commit that the change is judged against, if there is one. */
  private readonly base?: string;
  /** Absent outside git. */
  private lender?: Lender;
  /** All that git ignores, and those of its paths that lie in a lent folder. */
  private allIgnored: string[] = [];
  private readonly lentIgnored: string[] = [];
  private secrets: string[] = [];
  /** What git ignores, such as build output. Every copy gets it. */
  private readonly ignored: string[] = [];
  /** For each copy, which of those it got. */
  private readonly given = new Map<string, Set<string>>();
  private readonly breathe: ReturnType<typeof breather>;
  private made = 0;

  constructor(
    readonly root: string,
    private readonly scratch: string,
    private readonly purpose: Purpose,
  ) {
    this.inGit = isInGit(root);
    const { base } = purpose;
    this.base = this.inGit && base !== undefined ? this.resolve(base) : undefined;
    this.breathe = breather(purpose.signal);
  }

  async survey(): Promise<void> {
    const { root, purpose } = this;
    const { confined, lendsNothing, patched = { modified: [], reshaped: [] } } = purpose;
    const tree = this.inGit ? new Tracked(root) : undefined;
    const [listed = []] = await Promise.all([tree?.differences, this.findIgnored(tree)]);
    this.lender =
      tree && new Lender(tree, listed, this.base, confined && !lendsNothing ? patched : undefined);
    const { submodules = [] } = this.lender ?? {};
    // What the base tracks and the change ignores has been deleted, although it is still on this disk.
    let tracked: Set<string> | undefined;
    const isInBase = (path: string): boolean =>
      (tracked ??= new Set(
        this.base === undefined ? [] : gitNames(root, ['ls-tree', '-rtz', '--name-only', this.base]),
      )).has(path);
    for (const path of [...this.allIgnored, ...submodules]) {
      const isLent = this.lends(path);
      if (isLent) this.lentIgnored.push(path);
      if (isLent || isWithin(path, EVALS)) continue;
      await this.breathe();
      const isLacking = purpose.asClone && !submodules.includes(path) && !isRebuilt(root, path);
      if (isLacking && !this.isSecret(path)) this.withheld.push(path);
      else if (this.isTooBig(path)) this.borrowed.add(path);
      else if (!isInBase(path) || submodules.includes(path)) this.ignored.push(path);
    }
  }

  /** `ignoredCases` also takes what git ignores under .harness-evals, apart from the results. */
  async workingTree({ ignoredCases }: { ignoredCases: boolean }): Promise<string> {
    const copy = this.newFolder();
    const listed = this.lender?.files.filter((path) => !this.lends(path)) ?? this.walk('');
    const paths = new Set([...listed, ...(ignoredCases ? [EVALS] : [])]);
    const folders = new Set<string>();
    for (const path of paths) if (!this.borrowed.has(path)) await this.copy(path, copy, folders);
    return this.complete(copy, this.ignored);
  }

  async index(): Promise<string> {
    return this.complete((await this.checkOut({})).copy, this.ignored);
  }

  /** The commit's own rules say what it ignores, so a change cannot hand it a file by ignoring that. */
  async commit(ref: string): Promise<string> {
    const commit = this.resolve(ref);
    if (commit === undefined) {
      const isShallow = git(this.root, ['rev-parse', '--is-shallow-repository']).trim() === 'true';
      throw new UserError(`${ref} is no commit of the repository at ${this.root}`, {
        hint: isShallow
          ? "This clone is shallow. Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or set `fetch-depth: 0` on GitHub's checkout. A branch is then origin/NAME."
          : undefined,
      });
    }
    const index = { GIT_INDEX_FILE: join(this.newFolder(), 'index') };
    git(this.root, ['-c', 'core.splitIndex=false', '-c', 'core.hooksPath=/dev/null', 'read-tree', commit], {
      env: index,
    });
    const { copy, env } = await this.checkOut(index);
    const own = this.ignoredBy(copy, env, [...this.ignored, ...this.withheld]);
    this.newlyIgnored = this.withheld.filter((path) => !own.has(path));
    const isSubmodule = (path: string): boolean => isRepositoryTop(join(this.root, path));
    // Such as a cache with a .gitignore of its own.
    const ignoresItself = (path: string): boolean =>
      existsSync(join(this.root, path, '.gitignore')) && /cache/i.test(path);
    return this.complete(
      copy,
      this.ignored.filter((path) => own.has(path) || isSubmodule(path) || ignoresItself(path)),
    );
  }

  /** Gives a copy those of the withheld files that only the change ignores, and that `isUsed` picks. They act on this checkout. */
  async addNewlyIgnored(copy: string, isUsed: (path: string) => boolean): Promise<void> {
    const isData = (path: string): boolean =>
      isFile(join(this.root, path)) && languageOfName(path) === undefined;
    const tracked = (path: string): boolean =>
      gitNames(this.root, ['ls-tree', '-z', this.base ?? '', '--', path]).length > 0;
    for (const path of this.newlyIgnored.filter((each) => isData(each) && isUsed(each) && !tracked(each)))
      await this.copy(path, copy, new Set());
  }

  /** Those of these files of a copy that its own rules ignore. */
  ignoredIn(copy: string, paths: string[]): string[] {
    return this.inGit ? [...this.ignoredBy(copy, this.asWorkTree(copy), paths)] : [];
  }

  private ignoredBy(copy: string, env: Record<string, string>, paths: string[]): Set<string> {
    const isFolder = (path: string): boolean => !isFile(join(this.root, path)) && !isFile(join(copy, path));
    const input = Buffer.from(paths.map((path) => `./${path}${isFolder(path) ? '/' : ''}\0`).join(''));
    const names = gitNames(copy, ['check-ignore', '--no-index', '-z', '--stdin'], {
      env,
      input,
      tolerate: [1, 128],
    });
    return new Set(names.map((name) => name.replaceAll(/^\.\/|\/$/g, '')));
  }

  private asWorkTree(copy: string): Record<string, string> {
    return { GIT_DIR: this.gitFolder(), GIT_WORK_TREE: copy, GIT_INDEX_FILE: join(this.scratch, 'no-index') };
  }

  /** The attributes by which git would rewrite these files of a copy when it checks them out. */
  conversions(copy: string, paths: string[]): string[] {
    if (!this.inGit) return [];
    const env = this.asWorkTree(copy);
    const input = Buffer.from(paths.map((path) => `${path}\0`).join(''));
    const said = git(
      copy,
      ['check-attr', '--stdin', '-z', 'eol', 'filter', 'ident', 'working-tree-encoding', 'export-ignore'],
      { env, input },
    );
    return [...said.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].flatMap(([, path, name, value = '']) =>
      /^(?:unspecified|unset|lf)$/.test(value) ? [] : `${name}=${value} for ${path}`,
    );
  }

  resolve(ref: string): string | undefined {
    return (
      git(this.root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], {
        tolerate: [1],
      }).trim() || undefined
    );
  }

  /** A file that the change itself writes is nobody's personal one. */
  load(copy: string, changed: string[] = []): Project {
    const isPlaceholder = (path: string): boolean => this.purpose.confined && isEmpty(join(copy, path));
    const given = this.given.get(copy);
    const isGiven = (path: string): boolean =>
      path !== '.' && (given?.has(path) === true || isGiven(dirname(path)));
    const borrowed = [...this.borrowed].filter(isPlaceholder).map((path) => [path, 'lent'] as const);
    const options = {
      secrets: this.secrets.filter(
        (path) =>
          !this.lender || isGiven(path) || this.lender.nested.some((folder) => isWithin(path, folder)),
      ),
      origin: {
        secrets: this.secrets,
        root: this.root,
        loan: new Map([...(this.lender?.loan ?? []), ...borrowed]),
        ignored: this.inGit ? this.allIgnored : [],
        isIgnored: (path: string) =>
          (!this.inGit && path.startsWith('.env')) || (isGiven(path) && !changed.includes(path)),
      },
    };
    this.lender?.furnish(copy);
    let project = loadProject(copy, options);
    // A file that is added may name more.
    while (this.lender?.fillFor(project)) project = loadProject(copy, options);
    // A checkout may convert a hook's own files, so that they differ from the working tree's although git calls them unchanged.
    const modified = this.lender?.loan.size
      ? allHooks(project)
          .flatMap((hook) => filesOf(copy, hook).all)
          .map((file) => relative(copy, realPath(join(copy, file)) ?? copy))
          .filter((file) => this.lends(file))
      : [];
    const reshaped = ignoredInUse(project, this.lentIgnored);
    if (modified.length + reshaped.length > 0) throw new NotToLend({ modified, reshaped });
    return project;
  }

  /** Whether the copies show this path of the working tree, and hold no file of their own for it. */
  lends(path: string): boolean {
    return this.lender?.lends(path) ?? false;
  }

  /** Names a file of the working tree that has changed since the copies were made, if one has. */
  changedMeanwhile(among: { onlyLent: boolean }): string | undefined {
    return this.lender?.changedMeanwhile(among);
  }

  private async findIgnored(tree: Tracked | undefined): Promise<void> {
    const { root, inGit } = this;
    this.allIgnored =
      (await tree?.ignored) ?? this.walk('').filter((path) => DEPENDENCY_FOLDERS.includes(basename(path)));
    this.secrets = findSecrets(root, inGit ? this.allIgnored : undefined);
  }

  // Each user makes such a file, and hooks see it empty. A script is code that a clone lacks, whatever its name.
  private isSecret(path: string): boolean {
    return this.secrets.includes(path) && languageOfName(path) === undefined;
  }

  private gitFolder(): string {
    return git(this.root, ['rev-parse', '--absolute-git-dir']).replace(/\n$/, '');
  }

  // In a working tree of its own, git finds no .gitattributes but those of what it checks out.
  private async checkOut(
    index: Record<string, string>,
  ): Promise<{ copy: string; env: Record<string, string> }> {
    const top = this.newFolder();
    const copy = join(top, git(this.root, ['rev-parse', '--show-prefix']).replace(/\/?\n$/, ''));
    mkdirSync(copy, { recursive: true });
    const env = { GIT_DIR: this.gitFolder(), GIT_WORK_TREE: top, ...index };
    // The files of a sparse checkout that are left out of the working tree are still in the commit.
    const sparse =
      git(this.root, ['config', '--bool', 'core.sparseCheckout'], { tolerate: [1] }).trim() === 'true';
    const entries = gitNames(copy, ['ls-files', '-sz'], { env }).filter((entry) =>
      /^\S+ \S+ 0\t/.test(entry),
    );
    const paths = entries
      .map((entry) => entry.slice(entry.indexOf('\t') + 1))
      .filter((path) => !this.lends(path));
    const { failed, stderr } = await execa(
      'git',
      ['checkout-index', '--stdin', '-z', ...(sparse ? ['--ignore-skip-worktree-bits'] : [])],
      {
        cwd: copy,
        input: paths.map((path) => `${path}\0`).join(''),
        env: { ...gitEnvironment(this.root), ...env },
        extendEnv: false,
        cancelSignal: this.purpose.signal,
        reject: false,
      },
    );
    this.purpose.signal?.throwIfAborted();
    if (failed) throw new UserError(`git checkout-index: ${stderr.split('\n')[0]}`);
    return { copy, env };
  }

  private async complete(copy: string, ignored: string[]): Promise<string> {
    rmSync(join(copy, RESULTS), { recursive: true, force: true });
    const [folders, given] = [new Set<string>(), new Set<string>()];
    for (const path of [...ignored, ...this.borrowed]) {
      const target = join(copy, path);
      if (!folders.has(dirname(target))) checkMountPoints(copy, [dirname(path)]);
      const existing = lstatSync(target, { throwIfNoEntry: false });
      if (existing && !(existing.isDirectory() && isEmpty(target))) continue;
      if (existing) rmSync(target, { recursive: true });
      given.add(path);
      if (!this.borrowed.has(path)) await this.copy(path, copy, folders);
      else {
        mkdirSync(dirname(target), { recursive: true });
        if (this.purpose.confined) makeMountPoint(join(this.root, path), target);
        else symlinkSync(join(this.root, path), target);
      }
    }
    this.given.set(copy, given);
    this.lender?.furnish(copy);
    return copy;
  }

  // `folders` are those of the copy that are known to exist.
  private async copy(path: string, copy: string, folders: Set<string>): Promise<void> {
    await this.breathe();
    const [source, target] = [join(this.root, path), join(copy, path)];
    const stats = lstatSync(source, { throwIfNoEntry: false });
    if (!stats || path === RESULTS || source === this.scratch) return;
    const folder = stats.isDirectory() ? target : dirname(target);
    if (!folders.has(folder)) mkdirSync(folder, { recursive: true });
    folders.add(folder);
    if (stats.isDirectory())
      for (const name of readdirSync(source)) await this.copy(join(path, name), copy, folders);
    else if (stats.isFile()) copyFileSync(source, target, constants.COPYFILE_FICLONE);
    else if (stats.isSymbolicLink() && !lstatSync(target, { throwIfNoEntry: false }))
      symlinkSync(readlinkSync(source), target);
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
    if (!stats?.isDirectory()) return (stats?.size ?? 0) > BIG_FILE_BYTES;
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

function isEmpty(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() ? readdirSync(path).length === 0 : stats?.size === 0;
}
