import type { Invocation } from './process.js';

/** The paths that cases and hooks are written against. */
export const PLACES = { project: '/project', repo: '/repo', home: '/home/user', tmp: '/tmp' } as const;

/** What one case sees, beyond what every case of the run sees. */
export interface World {
  /** A host folder whose contents fill the working directory. */
  fixture?: string;
  /** Repository paths that also appear in the working directory, read-only. */
  shown?: string[];
  /** More host paths that must not be readable. */
  hidden?: string[];
}

/** The host as one run uses it. */
export interface Host {
  /** The real path of the repository. */
  repo: string;
  /** Real paths that no hook may read, wherever they would appear. */
  hidden: string[];
  /** More host paths to show read-only. */
  mounts: string[];
  scratch: string;
}

/** A case's own folders on the host. */
export interface Folders {
  root: string;
  project: string;
  home: string;
  tmp: string;
}

/** A world, built one way or the other. */
export interface Stage {
  /** The host command that runs `argv` in this world. */
  invocation(argv: string[], env: Record<string, string>): Invocation;
  /** Rewrites the paths of PLACES to where they really are, and back. */
  toActual(text: Buffer): Buffer;
  toPlaces(text: Buffer): Buffer;
}

/** A way to build worlds: with bubblewrap, or unconfined. */
export type Backend = (world: World, folders: Folders) => Stage;
