import { defaultJobs, inPool, limited } from '../base/pool.js';
import type { Project } from '../project/project.js';
import { withSandbox, type Sandbox, type SandboxOptions } from '../sandbox/sandbox.js';
import { isConfined, type SessionOptions } from './options.js';

export interface Progress {
  done: number;
  total: number;
  /** Present where a command has several phases. The counts are then those of this phase alone. */
  phase?: string;
  /** The hook that was played last. */
  hook?: string;
}

export type OnProgress = (progress: Progress) => void;

/** A project, and the sandbox in which its hooks are played. */
export interface Session {
  project: Project;
  root: string;
  sandbox: Sandbox;
  /** Maps in parallel, as many at once as the run allows, and reports progress. */
  each: <Item, Result>(
    items: Item[],
    task: (item: Item) => Promise<Result>,
    phase?: string,
  ) => Promise<Result[]>;
  /** Runs a task once fewer than the run allows are running. */
  inTurn: <Result>(task: () => Promise<Result>) => Promise<Result>;
  /** Says which hook is being played. */
  announce(hook: string): void;
}

/** The state before a change, and the state after it. */
export interface Sides {
  base: Session;
  candidate: Session;
}

/** Lends `use` a sandbox over the project. */
export async function withSession<T>(
  project: Project,
  options: SessionOptions & Pick<SandboxOptions, 'grantsNothing'>,
  onProgress: OnProgress | undefined,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const { root, config } = project;
  const { root: repo, origin, secrets } = project.runsIn ?? project;
  const { signal, jobs = config.jobs ?? defaultJobs() } = options;
  let progress: Progress = { done: 0, total: 0 };
  const each: Session['each'] = (items, task, phase) => {
    const own = (progress = { done: 0, total: items.length, phase });
    return inPool(items, jobs, async (item) => {
      const result = await task(item);
      own.done++;
      onProgress?.(own);
      return result;
    });
  };
  const announce = (hook: string): void => onProgress?.(Object.assign(progress, { hook }));
  const result = await withSandbox(
    {
      repo,
      origin,
      secrets,
      confined: isConfined(options),
      mounts: config.mounts,
      grantsNothing: options.grantsNothing,
      signal,
    },
    (sandbox) => use({ project, root, sandbox, each, inTurn: limited(jobs), announce }),
  );
  signal?.throwIfAborted();
  return result;
}

export function withSides<T>(
  projects: Record<keyof Sides, Project>,
  options: SessionOptions,
  onProgress: OnProgress | undefined,
  use: (sides: Sides) => Promise<T>,
): Promise<T> {
  return withSession(projects.base, options, undefined, (base) =>
    withSession(projects.candidate, options, onProgress, (candidate) => use({ base, candidate })),
  );
}
