import type { Layer } from '../base/layers.js';
import type { Bind, Loan } from './loan.js';
import type { Invocation } from './process.js';
import type { Toolchains } from './toolchains.js';

export interface Replacement {
  /** From the root, without symlinks. */
  path: string;
  /** The path by which it is started, which may be a symlink. */
  via?: string;
  /** Default: the same. */
  text?: string;
  isExecutable?: boolean;
}

export interface Installation {
  /** From the root. */
  folder: string;
  /** Installing it fetches its packages. */
  withPackages: boolean;
}

/** The files of a user's own hook, by their paths from `root`, which start with `~/`. */
export interface PersonalFiles {
  root: string;
  copied: string[];
  /** These are read-only. */
  mounted: string[];
}

/** The paths that cases and hooks are written against. */
export const PLACES = { project: '/project', repo: '/repo', home: '/home/user', tmp: '/tmp' } as const;

/** What lets a package manager use the packages that it has fetched before. */
export interface Cache {
  /** Host folders to show read-only, each at its own path. */
  folders: string[];
  /** Symlinks to make under /tmp: their place to their target. */
  links: Record<string, string>;
  env: Record<string, string>;
}

/** What one case sees, beyond what every case of the run sees. */
export interface SandboxSpec {
  /** What fills the working directory. Each layer lies over the one before. */
  fixture?: Layer[];
  /** Host folders whose contents fill HOME. */
  home?: string[];
  /** They appear in HOME, and are the files that `replaced` means. */
  personal?: PersonalFiles;
  /** More read-only mounts. */
  binds?: Bind[];
  /** Folders to make under HOME. */
  folders?: string[];
  /** Repository paths to copy into the working directory, under the fixture. */
  included?: string[];
  /** Repository paths that also appear in the working directory, read-only. */
  shown?: string[];
  /** Those of the shown folders in which a hook may make files of its own. */
  stateFolders?: string[];
  /** More host paths that must not be readable. */
  hidden?: string[];
  /** Commands that come first on PATH: name to contents. */
  stubs?: Map<string, Buffer>;
  /** Commands that are not on PATH. */
  withheld?: string[];
  /** The text of a script that `Workspace.setUp` runs. */
  setup?: string;
  /** The time at which the clock stands still. */
  clock?: Date;
  /** Node, started in the working directory, finds the repository's package.json and node_modules. */
  packages?: boolean;
  caches?: Cache[];
  /** The paths of the project and the repository hold a space. */
  spaced?: boolean;
  /** Files of the repository that have other contents. */
  replaced?: Replacement[];
  /** /repo holds only this folder of the repository, without what git ignores. */
  installed?: Installation;
  /** It has the read-only folder PROGRAMS, which the host may write to at any time. */
  hasPrograms?: boolean;
  /** It has the writable folder PROBES, outside all that a case can expect anything of. */
  hasProbes?: boolean;
  /** It may make user namespaces, as an agent does for a sandbox of its own. */
  nests?: boolean;
  /** It shares the host's network. */
  network?: boolean;
  /** One command runs, and nobody reads its files afterwards. */
  disposable?: boolean;
}

/** Where a sandbox's stubs and other support files appear, each under its own name. */
export const SUPPORT_FOLDER = '/opt/hookgold';

/** What a copy of a repository needs from the real one. */
export interface Origin {
  root: string;
  /** What the copy does not hold, and hooks see in the original. */
  loan: Loan;
  /** What git ignores in the original. */
  ignored: string[];
  /** Whether a file is in the copy only because it lies in the working tree, where git ignores it. */
  isIgnored: (path: string) => boolean;
  /** What `findSecrets` gives for the real one. */
  secrets: string[];
}

/** The host as one run uses it. */
export interface Host {
  /** The real path of the repository. */
  repo: string;
  /** Real paths that no hook may read, wherever they would appear. */
  hidden: string[];
  /** Real paths that are there wherever they would appear, but empty. */
  secrets: string[];
  /** More host paths to show read-only. */
  mounts: string[];
  origin?: Origin;
  scratch: string;
  toolchains: Toolchains;
}

/** A case's own folders on the host. */
export interface Folders {
  root: string;
  project: string;
  home: string;
  tmp: string;
  /** They do not exist: the sandbox makes its own in memory, which is much quicker. */
  inMemory: boolean;
}

/** A sandbox, built one way or the other. */
export interface BuiltSandbox {
  /** The host command that runs `argv` in this sandbox. */
  invocation(argv: string[], env: Record<string, string>): Invocation;
  /** Rewrites the paths of PLACES to where they really are, and back. */
  toActual: (text: Buffer) => Buffer;
  toPlaces: (text: Buffer) => Buffer;
}

/** A way to build sandboxes: with bubblewrap, or unconfined. `supportFiles` are host paths to show under SUPPORT_FOLDER. */
export type Backend = (spec: SandboxSpec, folders: Folders, supportFiles: string[]) => BuiltSandbox;

/** What a shell makes of a `spaced` path that is not quoted. */
export const BEFORE_SPACE = '/my';

/** Where programs of hookgold's own appear. */
export const PROGRAMS = `${SUPPORT_FOLDER}/programs`;

/** The same folder on the host. */
export function programsOf({ root }: Folders): string {
  return `${root}/programs`;
}

/** Where measured code records what ran, as the names of empty files. */
export const PROBES = `${SUPPORT_FOLDER}/probes`;

/** The same folder on the host. It is there even for a sandbox that is otherwise in memory. */
export function probesOf({ root }: Folders): string {
  return `${root}.probes/probes`;
}
